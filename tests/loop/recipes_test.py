"""Runs the GitHub and GitLab recipes of docs/ci.md on a suite with one failure.

Each job starts from a fresh checkout, and gets only the artifacts that the recipe hands it.
"""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import yaml

MANUAL = Path(__file__).resolve().parents[2] / "docs/ci.md"
GITHUB, GITLAB = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(), re.S))


def copy(source, patterns, target):
    for pattern in patterns:
        for found in source.glob(pattern.rstrip("/")):
            place = target / found.relative_to(source)
            place.parent.mkdir(parents=True, exist_ok=True)
            if found.is_dir():
                shutil.copytree(found, place, dirs_exist_ok=True)
            else:
                shutil.copy(found, place)


class Recipes(unittest.TestCase):
    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def checkout(self):
        folder = self.folder()
        (folder / "references").mkdir()
        for number in range(6):
            (folder / f"references/{number}.pgm").write_bytes(b"P5 2 2 255 abcd")
        script = folder / "make-screenshots"
        script.write_text('#!/bin/sh\ncp -r references "$1"; printf "P5 2 2 255 abcz" >"$1/4.pgm"')
        script.chmod(0o755)
        return folder

    def passes(self, line, folder, **variables):
        path = os.environ["DELTASCOPE_BIN"] + ":" + os.environ["PATH"]
        done = subprocess.run(["bash", "-ec", line], cwd=folder, capture_output=True, text=True,
                              env={"PATH": path, "CI": "true", **variables})
        self.assertIn(done.returncode, (0, 1), line + done.stderr)
        return done.returncode == 0

    def check_review(self, artifact):
        self.assertIn("data:image/png", (artifact / "report.html").read_text())
        folder = self.checkout()
        copy(artifact, ["*"], folder)
        self.assertTrue(self.passes("deltascope approve result.json --all", folder))
        self.assertTrue((folder / "references/4.pgm").read_bytes().endswith(b"abcz"))

    def run_github_job(self, job, shard, artifacts):
        folder, passed = self.checkout(), True
        for step in yaml.safe_load(yaml.dump(job["steps"], width=999).replace(
                "${{ matrix.shard }}", str(shard))):
            action, given = step.get("uses", ""), step.get("with", {})
            if not passed and step.get("if") != "always()":
                continue
            if "run" in step:
                passed &= self.passes(step["run"], folder, GITHUB_STEP_SUMMARY="step-summary")
            elif "upload-artifact" in action:
                # One folder alone is uploaded without its own name.
                paths = given["path"].split()
                source = folder / paths[0] if paths == ["results"] else folder
                copy(source, ["*"] if source != folder else paths, artifacts / given["name"])
            elif "download-artifact" in action:
                for found in artifacts.glob(given.get("name") or given["pattern"]):
                    copy(found, ["*"], folder / given.get("path", "."))
        return passed

    def test_github(self):
        artifacts, outcomes = self.folder(), {}
        for name, job in GITHUB["jobs"].items():
            self.assertTrue(all(outcomes.values()) or job.get("if") == "always()")
            shards = job.get("strategy", {}).get("matrix", {}).get("shard", [1])
            outcomes[name] = all([self.run_github_job(job, each, artifacts) for each in shards])
        self.assertEqual(outcomes, {"render": True, "compare": False, "report": False})
        self.check_review(artifacts / "review")

    def test_gitlab(self):
        artifacts, outcomes = self.folder(), {}
        for name in GITLAB["stages"]:
            job, kept, outcomes[name] = GITLAB[name], self.folder(), True
            self.assertTrue(all(outcomes.values()) or job.get("when") == "always")
            total = job.get("parallel", 1)
            for index in range(1, total + 1):
                folder = self.checkout()
                copy(artifacts, ["*"], folder)
                passed = self.passes("\n".join(job["script"]), folder,
                                     CI_NODE_INDEX=str(index), CI_NODE_TOTAL=str(total))
                if passed or job["artifacts"].get("when") == "always":
                    copy(folder, job["artifacts"]["paths"], kept)
                outcomes[name] &= passed
            copy(kept, ["*"], artifacts)
        self.assertEqual(outcomes, {"render": True, "compare": False, "report": False})
        self.check_review(kept)


unittest.main()
