"""An everyday pull request on a made ledger, and the state in which a first review meets it."""

import random
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from akinator import Ledger
from benchmarks.ledgers import SHAPES, sentence, write

EDITED_RULES = ("0001", "0007", "0013")
SUPERSEDED_RULES = ("0002", "0016")
ADDED_RULES = 3
CHANGED_FOLDERS = 4
DECISIONS = 20


@contextmanager
def in_work_tree(root: Path) -> Iterator[None]:
    """Change rules, a lesson, code and the log for one block, and then put every file back."""
    before = _contents(root)
    try:
        propose(root)
        yield
    finally:
        for path, content in _contents(root).items():
            if path not in before:
                path.unlink()
            elif content != before[path]:
                path.write_bytes(before[path])


def propose(root: Path) -> None:
    """Make the changes of the pull request, and leave them uncommitted."""
    rng = random.Random(5)
    for number in EDITED_RULES:
        with (root / f"rules/{number}-rule.md").open("a", encoding="utf-8") as file:
            file.write(f"- {sentence(rng)}\n")
    for folder in range(CHANGED_FOLDERS):
        lines = [f"step_{number} = run({number})\n" for number in range(100)]
        write(root / f"src/m{folder}/main.py", "".join(lines))
    with Ledger(root) as ledger:
        added = [_add_rule(ledger, rng, folder) for folder in range(ADDED_RULES)]
        for old, new in zip(SUPERSEDED_RULES, added, strict=False):
            ledger.supersede(old, by=new)
        ledger.add_knowledge(sentence(rng), scope="src/m1/**", accept=True)
        for _ in range(DECISIONS):
            ledger.decide(sentence(rng), on=added)


def forget_all_but_the_index(root: Path) -> None:
    """Remove what earlier commands worked out from the index, and their copy of a commit."""
    state = root / ".git/akinator"
    shutil.rmtree(state / "past", ignore_errors=True)
    with closing(sqlite3.connect(state / "index.sqlite")) as index, index:
        index.execute("DELETE FROM cache")


def _add_rule(ledger: Ledger, rng: random.Random, folder: int) -> str:
    mandates = [sentence(rng, shape) for shape in SHAPES]
    return ledger.add_rule(sentence(rng), mandates=mandates, scope=f"src/m{folder}/**").id


def _contents(root: Path) -> dict[Path, bytes]:
    files = (
        path
        for folder in ("rules", "knowledge", "src", "log")
        for path in (root / folder).rglob("*")
    )
    return {path: path.read_bytes() for path in files if path.is_file()}
