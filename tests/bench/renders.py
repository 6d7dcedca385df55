#!/usr/bin/python3
"""Times whole runs of FLIP on noisy 1080p renders, on each back end and beside NVIDIA's tool.

    renders.py FOLDER DELTASCOPE [NVIDIA_FLIP...]

The renders are written to FOLDER. Run it under taskset to time fewer cores.
"""

import shutil
import statistics
import struct
import subprocess
import sys
import time
import zlib
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 1920, 1080
SUITE = 32


def render(seed: int) -> np.ndarray:
    """Coloured waves, and a lamp that makes HDR-FLIP take 13 exposures."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    light = np.dstack([0.3 + 0.2 * np.sin(x / 90 + c) * np.cos(y / 70) for c in range(3)])
    light[40:80, 900:1000] = 1300
    return light * np.random.default_rng(seed).gamma(100, 0.01, light.shape)


def png(light: np.ndarray) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    rows = (255 * light.clip(0, 1) ** (1 / 2.2)).astype(np.uint8).reshape(HEIGHT, -1)
    from_above = np.diff(rows, axis=0, prepend=np.uint8(0))
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(np.insert(from_above, 0, 2, axis=1).tobytes()))
            + chunk(b"IEND", b""))


def exr(light: np.ndarray) -> bytes:
    """Halves, with ZIP compression."""
    window = struct.pack("<4i", 0, 0, WIDTH - 1, HEIGHT - 1)
    channels = b"".join(name + struct.pack("<x4i", 1, 0, 1, 1) for name in (b"B", b"G", b"R"))
    head = b"v/1\x01\x02\0\0\0"
    for name, kind, value in [
            ("channels", "chlist", channels + b"\0"), ("compression", "compression", b"\3"),
            ("dataWindow", "box2i", window), ("displayWindow", "box2i", window),
            ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", struct.pack("<f", 1)),
            ("screenWindowCenter", "v2f", bytes(8)),
            ("screenWindowWidth", "float", struct.pack("<f", 1))]:
        head += f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
    blocks = []
    for top in range(0, HEIGHT, 16):
        planes = light[top:top + 16, :, ::-1].transpose(0, 2, 1).astype("<f2").tobytes()
        split = np.frombuffer(planes[::2] + planes[1::2], np.uint8)
        packed = zlib.compress((np.diff(split, prepend=np.uint8(128)) + np.uint8(128)).tobytes())
        blocks.append(struct.pack("<2i", top, len(packed)) + packed)
    starts = np.cumsum([len(head) + 1 + 8 * len(blocks), *map(len, blocks[:-1])])
    return head + b"\0" + starts.astype("<u8").tobytes() + b"".join(blocks)


def report(title: str, command: list[str], folder: Path) -> None:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
    said = [line.strip() for line in done.stdout.splitlines()
            if "FLIP is" in line or "Mean" in line]
    print(f"{title:32}{1000 * statistics.median(times):8.0f} ms  {''.join(said)[:24]}"
          f"{done.stderr.strip()[:80]}", flush=True)


def main() -> None:
    folder = Path(sys.argv[1])
    ours, *peers = (str(Path(program).resolve()) for program in sys.argv[2:])
    for kind, encode in (("png", png), ("exr", exr)):
        pair = [f"reference.{kind}", f"test.{kind}"]
        if not (folder / kind).exists():
            (folder / kind).mkdir(parents=True)
            for seed, name in enumerate(pair):
                (folder / name).write_bytes(encode(render(seed)))
            for number in range(SUITE):
                shutil.copy(folder / pair[1], folder / kind / f"{number}.{kind}")
        for peer in peers:
            report(f"{kind}, {Path(peer).name}",
                   [peer, "-r", pair[0], "-t", pair[1], "-nerm", "-nexm"], folder)
        for title, tests in (("", pair[1]), (f", {SUITE} tests", kind)):
            for backend in ("cpu", "cuda", "auto"):
                report(f"{kind}, {backend}{title}",
                       [ours, "compare", pair[0], tests, "--max-flip", "1", "--backend", backend],
                       folder)


if __name__ == "__main__":
    main()
