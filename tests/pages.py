"""Running a page of the manual as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.repo import PROJECT

# Printed after each command, to tell one's output from the next one's.
_MARK = "@@ next @@"
# A `$` line, which a backslash continues, and all that follows it up to the next one.
_STEP = re.compile(r"(?ms)^\$ (.*?[^\\])\n(.*?)(?=^\$ |\Z)")


def blocks(page, language):
    """Return the text of each code block in this language."""
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (PROJECT / page).read_text("utf-8"))


def run_page(page, folder):
    """Run the `$` lines of a page's console blocks in one shell.

    Each must print what follows it on the page, where `...` stands for anything.
    """
    steps = _STEP.findall("".join(blocks(page, "console")))
    assert steps
    outputs = _run_in_one_shell([command for command, _ in steps], folder)
    for (command, shown), printed in zip(steps, outputs, strict=True):
        literal_parts = re.split(r"\s*\.\.\.\s*", shown.strip())
        pattern = ".*".join(map(re.escape, literal_parts))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"$ {command}\n{printed}"
        # Otherwise `...` could hide an error.
        assert ("error:" in printed) == ("error:" in shown), f"$ {command}\n{printed}"


def _run_in_one_shell(commands, folder):
    """Return what each command printed on stdout and stderr together."""
    bash = shutil.which("bash")
    if not bash:
        pytest.skip("the manual's commands need bash")
    script = "exec 2>&1\n" + "".join(f"{command}\necho '{_MARK}'\n" for command in commands)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [bash, "-c", script], cwd=folder, env=env, capture_output=True, encoding="utf-8"
    )
    return done.stdout.split(_MARK)[:-1]
