"""Running a page of the manual as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.repo import PROJECT

_MARK = "@@ next @@"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (PROJECT / page).read_text("utf-8"))


def run_page(page, folder):
    """Run the `$` lines of its console blocks in one shell. Each must print what follows it; `...` is anything."""
    if not (bash := shutil.which("bash")):
        pytest.skip("the manual's commands need bash")
    steps = re.findall(r"(?ms)^\$ (.*?[^\\])\n(.*?)(?=^\$ |\Z)", "".join(blocks(page, "console")))
    assert steps
    script = "exec 2>&1\n" + "".join(f"{command}\necho '{_MARK}'\n" for command, _ in steps)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [bash, "-c", script], cwd=folder, env=env, capture_output=True, encoding="utf-8"
    )
    for (command, shown), printed in zip(steps, done.stdout.split(_MARK)[:-1], strict=True):
        pattern = ".*".join(map(re.escape, re.split(r"\s*\.\.\.\s*", shown.strip())))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"$ {command}\n{printed}"
        assert ("error:" in printed) == ("error:" in shown), f"$ {command}\n{printed}"
