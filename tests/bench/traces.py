#!/usr/bin/python3
"""Times deltascope against numpy on large traces, as whole processes.

usage: traces.py PROGRAM [FOLDER]

The files, 2 GB in all, are made in FOLDER and kept there, or in a temporary folder.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MAKE = """
import numpy as np
random = np.random.default_rng(1)
rows = 400_000
table = np.column_stack([np.arange(rows) * 1e-6, random.normal(size=(rows, 3))])
np.savetxt("part.csv", table, fmt="%.6f", delimiter=",")
part = open("part.csv").read()
open("table.csv", "w").write("time,a,b,c\\n" + part * round(200e6 / len(part)))
signal = random.standard_normal(100_000_000, dtype="f4")
np.save("reference.npy", signal)
np.save("noisy.npy", signal + random.standard_normal(len(signal), dtype="f4") / 1000)
signal[70_000_000:70_001_000] += 1
np.save("glitch.npy", signal)
""".lstrip()
MAKE_DELAYED = """
import numpy as np
wave = np.convolve(np.random.default_rng(1).normal(size=10_000_100), np.hanning(20), "same")
time = np.arange(10_000_000) * 1e-6
for name, late in (("golden", 0), ("late", 37), ("between", 37.4)):
    values = np.interp(np.arange(len(time)) + 50 - late, np.arange(len(wave)), wave)
    np.save(name, np.rec.fromarrays([time, values], names="time,v"))
    np.save(name + "-bare", values.astype("f4"))
""".lstrip()
LOADTXT = "import numpy as np; np.loadtxt('table.csv', delimiter=',', skiprows=1)"
MAXIMUM = "import numpy as np; a = np.load('reference.npy'); b = np.load('{}'); abs(a - b).max()"


def run(command, expected):
    """Returns the seconds and the peak megabytes of one process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != expected:
        sys.exit(f"unexpected exit of {command}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def report(name, ours, expected, script):
    runs = [run(ours, expected) + run([sys.executable, "-c", script], 0) for _ in range(3)]
    seconds, peak, rival, rival_peak = map(statistics.median, zip(*runs))
    print(f"{name}: {seconds:.3f} s, {peak:.0f} MB; numpy {rival:.3f} s, {rival_peak:.0f} MB; "
          f"{rival / seconds:.1f} times as fast")


def report_delay(program, reference, test, most):
    # Both pass, since explaining a failure would make the plain run look slow.
    plain = [program, "compare", reference, test, "--abs", "100"]
    runs = [(run(plain, 0)[0], run(plain + ["--max-delay", most], 0)[0]) for _ in range(3)]
    without, delayed = map(statistics.median, zip(*runs))
    print(f"10M rows, {test}: {delayed:.3f} s with --max-delay, {without:.3f} s without; "
          f"{delayed / without:.1f} times as long")


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(sys.argv[2] if len(sys.argv) > 2 else scratch)
        if not Path("glitch.npy").exists():
            subprocess.run([sys.executable, "-c", MAKE], check=True)
        report("200 MB of text", [program, "stats", "table.csv"], 0, LOADTXT)
        for test in ("glitch.npy", "noisy.npy"):
            report(f"100M float32, {test}", [program, "compare", "reference.npy", test], 1,
                   MAXIMUM.format(test))
        if not Path("between-bare.npy").exists():
            subprocess.run([sys.executable, "-c", MAKE_DELAYED], check=True)
        report_delay(program, "golden-bare.npy", "late-bare.npy", "1000")
        for test in ("late.npy", "between.npy"):
            report_delay(program, "golden.npy", test, "1ms")


main()
