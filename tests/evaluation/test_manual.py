import re
import shlex
import sys

from tests.repo import PROJECT

PAGE = (PROJECT / "docs" / "evaluation.md").read_text(encoding="utf-8")


def test_the_manuals_candidate_passes_the_manuals_dataset(repo):
    plain, valves, code = re.findall(r"(?s)```(?:json|python)\n(.*?)```", PAGE)
    for name, text in (("plain.json", plain), ("valves.json", valves), ("mine.py", code)):
        repo.write(name, text)
    receipt = repo.json(
        "eval", "run", "valves.json", "--candidate", f"mine={shlex.quote(sys.executable)} mine.py"
    )
    assert [it["passed"] for it in receipt["candidates"]] == [1, 1]
    assert (
        repo.json("eval", "run", "plain.json", "--candidate", "fake")["candidates"][0]["total"] == 1
    )
