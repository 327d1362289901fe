"""How often an error finds the note that quotes it, and how often another project's does.

Usage: python -m benchmarks.quoted_errors CLONES benchmarks/lessons/held-out-repos.jsonl

The errors are the lines of the notes' own code blocks, with their numbers and folders changed.
"""

import random
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from akinator.formats.error_lines import error_lines
from akinator.search.quoted_errors import quoting
from akinator.store.context import Context
from benchmarks.lessons.samples import repositories

_MOST_ERRORS = 40  # of one repository, so that the largest does not decide the figure
_GIVEN = 2  # as many lessons as the hook gives for one error
_OUTPUT_BLOCK = re.compile(r"```(?:text|console|)\n(.*?)```", re.DOTALL)
_STATES_AN_ERROR = re.compile(r"(?i)(?:error|exception|fatal|panic)(?:\[\w+\])?: \w")
_FOLDERS = re.compile(r"(?<![\w/:])/[\w.-]+/[\w.-]+/")


class QuotedError(NamedTuple):
    """An error as it might be met again, and the note that quotes it."""

    line: str
    note: str


def errors_of(ctx: Context) -> list[QuotedError]:
    """Return the first error of each block of output in a ledger's notes."""
    chance = random.Random(0)
    found = []
    for note in ctx.docs.knowledge():
        for block in _OUTPUT_BLOCK.findall(ctx.docs.text(note)):
            for line in filter(_STATES_AN_ERROR.search, error_lines(block)[:1]):
                renumbered = re.sub(r"\b\d+\b", lambda _: str(chance.randint(1, 999)), line)
                found.append(QuotedError(_FOLDERS.sub("/srv/app/", renumbered), note.id))
    return chance.sample(found, min(_MOST_ERRORS, len(found)))


def measure(ledgers: list[Context]) -> None:
    """Put every ledger's errors to every ledger, and print the counts."""
    errors = {ctx: errors_of(ctx) for ctx in ledgers}
    own = []
    foreign = []
    for ctx in ledgers:
        for source, lines in errors.items():
            for error in lines:
                given = quoting(ctx.index, [error.line])[:_GIVEN]
                if source is ctx:
                    own.append(error.note in given)
                else:
                    foreign.append(not given)
    print(f"The quoting note was given for {sum(own)} of {len(own)} errors.")
    print(f"Nothing was given for {sum(foreign)} of {len(foreign)} errors of other projects.")


def main() -> None:
    """Measure on the repositories that a file points to."""
    clones, pointers = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        ledgers = []
        for repository in repositories(clones, pointers):
            root = Path(scratch, repository.name)
            root.mkdir(parents=True)
            repository.copy_notes(root)
            ledgers.append(Context(root))
        measure(ledgers)


if __name__ == "__main__":
    main()
