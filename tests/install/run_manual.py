#!/usr/bin/env python3
"""usage: run_manual.py BUILD

Runs each deltascope command that the README and docs/ show, on the samples under the names that the
command uses. None may end in an error.
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()
SAMPLES = BUILD / "share/deltascope/samples"
COMMAND = re.compile(r"^\s*(?:\$ )?((?:parallel )?deltascope .*?)(?:\s+#.*)?$", re.MULTILINE)
SYNOPSIS = re.compile(r"\b(FILE|PATH|REFERENCE|FOLDER|RESULT)\b")
SUBCOMMANDS = {"compare", "stats", "composite", "approve", "reject", "merge", "info"}
OUTPUT_OPTIONS = {"-o", "--json", "--report", "--diff"}


def provide(name, side):
    path = Path(name)
    if name.endswith("/"):
        (path / "login").mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLES / f"{side}.png", path / "login/dark.png")
        shutil.copy(SAMPLES / f"{side}.csv", path / "motor.csv")
    elif path.suffix == ".bin":
        path.write_bytes(bytes(range(200)) if side == "reference" else bytes(200))
    elif path.suffix == ".raw":  # The content decides the format.
        shutil.copy(SAMPLES / f"{side}.csv", path)
    elif path.suffix in (".png", ".csv") and len(path.parts) == 1:
        shutil.copy(SAMPLES / (side + path.suffix), path)


def provide_playwright():
    for folder, name, side in (("snapshots", "home", "reference"),
                               ("test-results/home", "home-expected", "reference"),
                               ("test-results/home", "home-actual", "test")):
        os.makedirs(folder, exist_ok=True)
        shutil.copy(SAMPLES / f"{side}.png", f"{folder}/{name}.png")


def provide_decisions(operands):
    result = subprocess.run(["deltascope", "compare", *operands, "--json", "-"],
                            capture_output=True)
    Path("decisions.json").write_text(json.dumps({"format": 2, "decisions": [
        {**pair, "decision": "approved"} for pair in json.loads(result.stdout)["pairs"]]}))


def prepare(words):
    if "--undo" in words:
        return
    if "test-results" in words:
        provide_playwright()
    if words[1:3] == ["approve", "result.json"]:
        prepare(["references/", "results/"])
        subprocess.run("deltascope compare references results --json result.json".split(),
                       capture_output=True)
    inputs = [word for before, word in zip([""] + words, words)
              if before not in OUTPUT_OPTIONS and re.search(r"/$|\.[a-z]+$", word)]
    for place, name in enumerate(inputs):
        provide(name, "test" if place else "reference")
    if "--decisions" in words:
        provide_decisions(words[2:words.index("--decisions")])


def fault_of(command):
    words = shlex.split(command)
    prepare(words)
    if not SUBCOMMANDS.intersection(words):
        command += " --screenshot window.png"
    if words[0] == "parallel":  # Its exit code counts the jobs that found a difference.
        command += " || ls shard-1.json"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=120)
    return None if done.returncode in (0, 1) else f"exit {done.returncode}: {done.stderr}"


def main():
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"
    faults = []
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["XDG_CONFIG_HOME"] = folder
            for command in COMMAND.findall(page.read_text()):
                if not SYNOPSIS.search(command):
                    faults.append(fault_of(command))
                    print(f"{page.name}: {command}: {faults[-1] or 'works'}")
    return 0 if len(faults) >= 10 and not any(faults) else 1


sys.exit(main())
