"""Makes pairs of pictures, and compares them with the program that DELTASCOPE names."""
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

PROGRAM = os.environ["DELTASCOPE"]
HEIGHT, WIDTH = 16, 20


def compare(pairs, *options, limit="unlimited"):
    """Compares {name: (reference, test)} as two folders, since some readers are slow to load."""
    with tempfile.TemporaryDirectory() as folder:
        for side, name in enumerate(["reference", "test"]):
            Path(folder, name).mkdir()
            # The content decides the format. The extension only makes a suite take the file.
            for number, files in enumerate(pairs.values()):
                Path(folder, name, f"{number}.png").write_bytes(files[side])
        command = [
            "sh",
            "-c",
            f'ulimit -v {limit}; MALLOC_ARENA_MAX=1 exec "$@"',
            "sh",
            PROGRAM,
            "compare",
        ]
        run = subprocess.run(
            [*command, "reference", "test", "--json", "-", *options],
            cwd=folder,
            stdout=subprocess.PIPE,
        )
    results = {pair["name"]: pair for pair in json.loads(run.stdout)["pairs"]}
    return {name: results[f"{number}.png"] for number, name in enumerate(pairs)}


def noise(channels, pages=1, kind="u1", top=255):
    return (
        np.random.default_rng(1).integers(0, top + 1, (pages, HEIGHT, WIDTH, channels)).astype(kind)
    )


def flipped(samples, place):
    changed = samples.copy()
    changed.view(f"u{samples.itemsize}")[place] ^= np.uint8(1)
    return changed
