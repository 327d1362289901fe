"""The manual's workflow, with its shell steps run as a runner would run them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.repo import PROJECT, Repo

WORKFLOW = (PROJECT / "docs/examples/agent-workflow.yml").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="the workflow runs on Linux")
def test_a_failed_jobs_records_reach_the_default_branch(repo, tmp_path):
    repo.write("ci/agent", "#!/bin/sh\nexit 3\n").chmod(0o755)
    repo.write("ci/test", "#!/bin/sh\necho 2 failed\nexit 1\n").chmod(0o755)
    repo.write(".gitignore", "log/\n")
    repo.ok("init")
    repo.commit()
    repo.git("config", "receive.denyCurrentBranch", "updateInstead")
    temp = tmp_path / "temp"
    temp.mkdir()
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "LOG": "akinator-log",
        "WORK": "fix-backfill",
        "RUNNER_TEMP": str(temp),
        "GITHUB_SHA": repo.git("rev-parse", "HEAD"),
        "GITHUB_RUN_ID": "41",
        "GITHUB_RUN_ATTEMPT": "1",
    }
    for name, job in yaml.safe_load(WORKFLOW)["jobs"].items():
        repo.git("clone", "-q", ".", tmp_path / name)
        runner, failed = Repo(tmp_path / name), []
        for step in job["steps"]:
            if "download-artifact" in step.get("uses", ""):
                folder = step["with"]["path"].replace("${{ env.LOG }}", env["LOG"])
                runner.write(f"{folder}/41-1.jsonl", (temp / "41-1.jsonl").read_bytes())
            elif "name" in step and ("if" in step or not failed):
                done = subprocess.run(["bash", "-ec", step["run"]], cwd=runner.path, env=env)
                failed += [step["name"]] if done.returncode else []
        assert failed == (["Run the agent", "Let the tests decide"] if name == "work" else [])

    start, outcome = repo.json("log")
    assert (start["what"], start["run"]) == ("fix-backfill", "41")
    assert (outcome["result"], outcome["refs"]) == ("failed", [start["id"]])
    assert outcome["detail"].endswith("2 failed")
