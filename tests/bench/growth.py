#!/usr/bin/python3
"""Times each job at one size and at ten times that, in CPU seconds of the whole process."""
import argparse
import os
import re
import shutil
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]


def picture(path, seed):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (16, 16), (seed % 256, seed // 256 % 256, seed // 65536)).save(path)


def folders(pairs):
    names = [f"page{pair}.png" for pair in range(pairs)]
    for pair, name in enumerate(names):
        picture(f"a/{name}", pair)
        picture(f"b/{name}", pair + 1)
    return names


def playwright(pairs):
    Path("package.json").write_text("{}")
    for pair in range(pairs):
        attempt = f"test-results/site-shows-page-{pair}-chromium/page-{pair}"
        picture(f"tests/site.spec.js-snapshots/page-{pair}-chromium-linux.png", pair)
        picture(f"{attempt}-expected.png", pair)
        picture(f"{attempt}-actual.png", pair + 1)
    return 0, ["approve", "test-results", "--all"]


def approve_by_name(pairs):
    return 0, ["approve", "a", "b", *folders(pairs)]


def rule_for_each_pair(pairs):
    Path("deltascope.toml").write_text("format = 1\n" + "".join(
        f'[[rule]]\nfiles = "/a/{name}"\ninherit = false\nabs = 255\n' for name in folders(pairs)))
    return 0, ["compare", "a", "b"]


def animation(frames):
    for name, step in (("a.png", 0), ("b.png", 1)):
        first, *rest = (Image.new("RGB", (16, 16), (frame % 256, frame // 256, step))
                        for frame in range(frames))
        first.save(name, save_all=True, append_images=rest)
    return 1, ["compare", "a.png", "b.png"]


def rule_for_each_channel(channels):
    """The files are uncompressed OpenEXR, 64 pixels square."""
    names = [f"c{channel:04}" for channel in range(channels)]
    window = struct.pack("<4i", 0, 0, 63, 63)
    attributes = [
        ("channels", "chlist", b"".join(
            name.encode() + struct.pack("<xi4x2i", 2, 1, 1) for name in names) + b"\0"),
        ("compression", "compression", b"\0"), ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window), ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1))]
    head = b"v/1\1\2\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in attributes) + b"\0"
    for file, level in (("a.exr", 1), ("b.exr", 1.5)):
        row = numpy.full(64 * channels, level, "<f4").tobytes()
        offsets = [len(head) + 64 * 8 + y * (8 + len(row)) for y in range(64)]
        Path(file).write_bytes(head + struct.pack("<64Q", *offsets) + b"".join(
            struct.pack("<2i", y, len(row)) + row for y in range(64)))
    return 0, ["compare", "a.exr", "b.exr",
               *(f"--per-channel={name}:abs={1 + i}" for i, name in enumerate(names))]


def page(kind, options=()):
    """A page of so many rows gains a banner of 48."""
    def make(rows):
        random = numpy.random.default_rng(1)
        pixels = numpy.full((rows, 1280, 3), 255, numpy.uint8)
        for y in range(8, rows - 16, 24) if kind != "blank" else [8]:
            random = numpy.random.default_rng(1) if kind == "repeating" else random
            ink = random.random((12, 900, 1)) < 0.3
            pixels[y:y + 12, 100:1000] = numpy.where(ink, random.integers(0, 255, ink.shape), 255)
        banner = numpy.full((48, 1280, 3), (255, 240, 200), numpy.uint8)
        Image.fromarray(pixels).save("a.png", compress_level=1)
        Image.fromarray(numpy.vstack([pixels[:52], banner, pixels[52:]])).save(
            "b.png", compress_level=1)
        return 1, ["compare", "a.png", "b.png", *options]
    return make


JOBS = [
    ("Playwright's approve --all, pairs", 100, playwright),
    ("approve by name, pairs", 500, approve_by_name),
    ("a rule for each pair, pairs", 300, rule_for_each_pair),
    ("APNG, frames", 1000, animation),
    ("OpenEXR with a rule for each, channels", 100, rule_for_each_channel),
    ("changes on a page of text, rows", 1783, page("text")),
    ("changes on a blank page, rows", 1783, page("blank")),
    ("changes on a repeating page, rows", 1783, page("repeating")),
    ("--shift 48, rows", 1783, page("text", ["--shift", "48"])),
]


def cpu_seconds(program, make, size):
    """The least of three runs, each on a fresh copy of the inputs."""
    # On a disk, ext4's search past the files that the last job deleted can take most of the time.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        os.mkdir(f"{folder}/inputs")
        os.chdir(f"{folder}/inputs")
        status, words = make(size)
        times = []
        for run in range(3):
            copy = shutil.copytree(".", f"../{run}")
            process = subprocess.Popen([*program, *words], cwd=copy, stdout=subprocess.DEVNULL)
            _, ended, usage = os.wait4(process.pid, 0)
            if os.waitstatus_to_exitcode(ended) != status:
                raise SystemExit(f"{words[:3]} did not exit with {status}")
            times.append(usage.ru_utime + usage.ru_stime)
        os.chdir("/")
        return min(times)


def settled_megabytes(process):
    """Its resident memory, once it has been idle for a second."""
    def ticks():
        return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))
    before = -10
    while ticks() - before > 2:
        before = ticks()
        time.sleep(1)
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 1e6


def rewrites(window):
    """The window's memory with a 100-megapixel pair open, and after each rewrite of the test."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        pixels = numpy.zeros((10000, 10000, 3), numpy.uint8)
        pixels[:, :, 0] = numpy.arange(10000)[:, None] % 256
        for name in ("a.png", "0.png", "1.png"):
            Image.fromarray(pixels).save(name, compress_level=1)
            pixels[100:300, 100:300, 1] += 50
        shutil.copy("1.png", "b.png")
        process = subprocess.Popen(
            [window, "a.png", "b.png"], stderr=subprocess.DEVNULL,
            env={**os.environ, "QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": folder})
        sizes = [settled_megabytes(process)]
        for rewrite in range(12):
            shutil.copy(f"{rewrite % 2}.png", "b.png")
            sizes.append(settled_megabytes(process))
        process.terminate()
        os.chdir("/")
        return sizes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", nargs="+", default=[ROOT / "build/bin/deltascope"],
                        help="by its absolute path, after a profiler if you like")
    parser.add_argument("--only", default="", help="matched against the jobs' names")
    options = parser.parse_args()
    print(f"{'':42}{'size':>6}{'CPU s':>8}{'x10':>8}{'growth':>8}")
    for name, size, make in JOBS:
        if re.search(options.only, name):
            small, large = (cpu_seconds(options.program, make, n) for n in (size, 10 * size))
            print(f"{name:42}{size:6}{small:8.3f}{large:8.3f}{large / small:8.1f}", flush=True)
    if re.search(options.only, "rewrites"):
        sizes = rewrites(f"{options.program[-1]}-gui")
        print("The window over 12 rewrites, MB:", *(round(size) for size in sizes))


main()
