#!/usr/bin/env python3
"""Times deltascope against odiff, BlazeDiff, reg-cli and idiff as whole processes, interleaved.

Installs the peers with npm and apt-get, and keeps them and the inputs in the work folder.
Screenshots are cut from odiff's 37-megapixel fixture, which must be in ../shared/cases.
"""
import argparse
import json
import mmap
import os
import re
import shutil
import statistics
import struct
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGE = [ROOT.parent / "shared/cases/screenshots/odiff" / name
         for name in ("www.cypress.io.png", "www.cypress.io-1.png")]
ODIFF = "node_modules/@odiff/linux-x64/odiff"
REG_CLI = "node_modules/.bin/reg-cli"
BLAZEDIFF = "node_modules/@blazediff/bin-linux-x64/blazediff"


def call(*words):
    subprocess.run([str(word) for word in words], check=True, stdout=subprocess.DEVNULL)


def install_peers():
    if not shutil.which("idiff") or not shutil.which("npm"):
        sudo = ["sudo"] if os.geteuid() else []
        call(*sudo, "apt-get", "install", "-y", "--no-install-recommends", "openimageio-tools",
             *([] if shutil.which("npm") else ["npm"]))
    if not Path(BLAZEDIFF).exists():
        call("npm", "install", "--prefix", ".", "odiff-bin@4.5", "reg-cli@0.18",
             "@blazediff/bin@3.5")


def make_inputs():
    """In the screenshots a box of 240 by 60 pixels changes."""
    change = ["--fill:color=0.8,0.2,0.2,1", "240x60+100+100"]
    jobs = []
    for name, geometry in (("small", "512x256+1400+300"), ("hd", "1920x1080+700+0"),
                           ("tenth", "3446x1000+0+0"), ("whole", "3446x10000+0+0")):
        jobs += ["page", "--cut", geometry, "-o", f"{name}-a.png", *change, "-o", f"{name}-b.png"]
    for page in range(20):
        jobs += ["page", "--cut", f"1920x1080+700+{page * 480}", "-o", f"page{page}.png"]
        jobs += change if page < 10 else ["--attrib", "png:compressionLevel", "3"]
        jobs += ["-o", f"other{page}.png"]
    call("oiiotool", "--iconfig", "oiio:UnassociatedAlpha", "1", LARGE[0], "--label", "page", *jobs)
    call("oiiotool", "whole-a.png", "--mulc", "0.9,0.9,0.9,1", "-o", "whole-darker.png")
    for name, seed in (("a", 1), ("b", 2)):
        call("oiiotool", "hd-a.png", "--resize", "3840x2160", "-d", "half",
             f"--noise:type=gaussian:stddev=0.01:seed={seed}", "-o", f"render-{name}.exr")
        call("oiiotool", f"render-{name}.exr", "--ch", "R,G,B,A=1", "-o", f"opaque-{name}.exr")


def make_suite(pairs):
    """Of every 20 pairs, one has changed and one is encoded anew."""
    folder = Path(f"suite{pairs}")
    if not folder.exists():
        for side in ("a", "b"):
            (folder / side).mkdir(parents=True)
        for pair in range(pairs):
            block, place = divmod(pair, 20)
            page = [block % 10, 10 + block % 10][place] if place < 2 else place
            shutil.copy(f"page{page}.png", folder / f"a/{pair}.png")
            shutil.copy(f"{'other' if place < 2 else 'page'}{page}.png", folder / f"b/{pair}.png")
    return [folder / "a", folder / "b"]


def timed(command, status, request=b""):
    """Returns a function that gives wall seconds, CPU seconds and peak megabytes of one run."""
    def run():
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
        process.stdin.write(request)
        process.stdin.close()
        _, ended, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(ended) != status:
            raise SystemExit(f"{command} did not exit with {status}")
        return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 976.6
    return run


def first_picture(command, shows):
    """The same, until the pixel (150, 400) of a virtual screen satisfies `shows`."""
    def run():
        server = subprocess.Popen("Xvfb -displayfd 1 -screen 0 1400x900x24 -fbdir .".split(),
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        display = ":" + server.stdout.readline().decode().strip()
        with open("Xvfb_screen0", "rb") as file:
            screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        pixel = len(screen) - (500 * 1400 - 150) * 4
        start = time.perf_counter()
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL,
                                   env={**os.environ, "DISPLAY": display,
                                        "XDG_CONFIG_HOME": os.getcwd()})
        seconds, patience = 0, 10
        while seconds < patience and not shows(struct.unpack_from("3B", screen, pixel)):
            time.sleep(0.001)
            seconds = time.perf_counter() - start
        process.terminate()
        usage = os.wait4(process.pid, 0)[2]
        server.terminate()
        server.wait()
        if seconds >= patience:
            raise SystemExit(f"{command} showed no picture")
        return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 976.6
    return run


def rows(programs):
    """Yields a name, the number of runs, and a function that makes our run and the rival's."""
    def ours(*words, cores=None):
        pinned = ["taskset", "-c", f"0-{cores - 1}"] if cores else []
        return timed([*pinned, programs / "deltascope", "compare", *words], 1)

    def odiff(*words):
        return timed([ODIFF, *words], 22)

    def odiff_server():
        a, b = make_suite(200)
        requests = [json.dumps({"requestId": pair, "base": f"{a}/{pair}.png", "options": {},
                                "compare": f"{b}/{pair}.png", "output": f"diff{pair}.png"})
                    for pair in range(200)]
        return timed([ODIFF, "--server"], 0, "\n".join(requests + [""]).encode())

    def suite(pairs, **pinning):
        return ours(*make_suite(pairs), "--report", "report.html", **pinning)

    small, hd, tenth, whole = ([f"{name}-a.png", f"{name}-b.png"]
                               for name in ("small", "hd", "tenth", "whole"))
    yield "odiff: 512x256", 101, lambda: (ours(*small), odiff(*small))
    for name, pair, runs in (("1080p", hd, 41), ("37 MP", LARGE, 15)):
        yield f"odiff: {name}", runs, lambda: (ours(*pair), odiff(*pair))
        yield f"odiff: {name}, picture", runs, lambda: (
            ours(*pair, "--diff", "diff.png"), odiff(*pair, "theirs.png"))
        yield f"odiff: {name}, one core", runs, lambda: (
            ours(*pair, cores=1), timed(["taskset", "-c", "0", ODIFF, *pair], 22))
        yield f"blazediff: {name}", runs, lambda: (ours(*pair), timed([BLAZEDIFF, *pair], 1))
        yield f"blazediff: {name}, picture", runs, lambda: (
            ours(*pair, "--diff", "diff.png"), timed([BLAZEDIFF, *pair, "theirs.png"], 1))
    yield "odiff: 37 MP, anti-aliasing", 15, lambda: (
        ours(*LARGE, "--yiq", "0.1", "--ignore-antialiasing"), odiff(*LARGE, "--aa"))
    for name in ("render", "opaque"):
        pair = [f"{name}-a.exr", f"{name}-b.exr"]
        yield f"idiff: 4K half EXR, {name}", 5, lambda: (ours(*pair), timed(["idiff", *pair], 2))
    yield "odiff --server: 200 pairs", 5, lambda: (suite(200), odiff_server())
    yield "reg-cli: 200 pairs", 5, lambda: (
        suite(200), timed([REG_CLI, *reversed(make_suite(200)), "diffs", "-R", "reg.html"], 1))
    yield "empty window: first picture", 7, lambda: (
        first_picture([programs / "deltascope-gui", *hd], lambda rgb: 0 < max(rgb) < 128),
        first_picture([programs / "empty-window"], lambda rgb: max(rgb) > 0))
    yield "scaling: a tenth of the pixels", 7, lambda: (ours(*tenth), ours(*whole))
    yield "scaling: a tenth of the pairs", 3, lambda: (suite(200), suite(2000))
    for cores in (count for count in (2, 4, 8, 16) if count <= os.cpu_count()):
        for pairs, runs in ((200, 5), (2000, 3)):
            yield f"cores: {cores} against 1, {pairs} pairs", runs, lambda: (
                suite(pairs, cores=cores), suite(pairs, cores=1))
        yield f"cores: {cores} against 1, 34 MP", 5, lambda: (
            ours(*whole, cores=cores), ours(*whole, cores=1))
    darker = ["whole-a.png", "whole-darker.png", "--ssim"]
    for name, words, cores in [("exact", whole, None), ("SSIM of a box", [*whole, "--ssim"], 1)] + [
            (f"SSIM of all, {count} cores", darker, count) for count in (1, 2, 4, 8)]:
        yield f"cuda: the CPU, {name}", 3, lambda: tuple(
            ours(*words, "--backend", backend, cores=cores) for backend in ("cuda", "cpu"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--work", type=Path, default=ROOT / "build/peers")
    parser.add_argument("--only", default="^(?!cuda)", help="matched against the rows' names")
    options = parser.parse_args()
    programs = options.programs.resolve()
    options.work.mkdir(parents=True, exist_ok=True)
    os.chdir(options.work)
    install_peers()
    if not Path("opaque-b.exr").exists():
        make_inputs()

    print(f"{'':40}{'ms':>8}{'rival':>9}{'MB':>6}   the rival's over ours: wall   CPU  memory")
    for name, runs, make in rows(programs):
        if re.search(options.only, name):
            mine, theirs = make()
            figures = [statistics.median(values)
                       for values in zip(*(mine() + theirs() for _ in range(runs)))]
            wall, cpu, memory = (rival / own for own, rival in zip(figures[:3], figures[3:]))
            print(f"{name:40}{figures[0] * 1e3:8.1f}{figures[3] * 1e3:9.1f}{figures[2]:6.0f}"
                  f"{wall:31.2f}{cpu:6.2f}{memory:8.2f}", flush=True)


main()
