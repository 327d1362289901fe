"""Measure redaction in both directions.

    python -m benchmarks.redaction [--rules FOLDER...] [--repositories FOLDER...] [--show]

The credential lines are templates that are filled with made-up values. Rule files and commit
messages should stay as they are, so read each change that `--show` prints: some may be right.

The manual's figures are from the first run on 199 templates, and on repositories, that played no
part in tuning: 2anki/server, cloudflare/workers-sdk, Wikid82/Charon, pydantic/pydantic-ai,
basicmachines-co/basic-memory, github/github-mcp-server, maybe-finance/maybe and vitejs/vite. Two of
the mistakes have been mended since, so a run today gives slightly better figures.
"""

import argparse
import random
import re
import string
import subprocess
import time
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from akinator.formats import secrets

HERE = Path(__file__).parent
LINE_SETS = ("tuning", "held-out")
FLOOR = 0.95
FILLINGS = 5
# A secret counts as kept when a piece of it this long is still there.
TELLING_PIECE = 6
LETTERS_AND_DIGITS = string.ascii_letters + string.digits
ALPHABETS = {
    "alnum": LETTERS_AND_DIGITS,
    "hex": "0123456789abcdef",
    "digits": string.digits,
    "upper": string.ascii_uppercase + string.digits,
    "lower": string.ascii_lowercase + string.digits,
    "base": LETTERS_AND_DIGITS + "+/",
    "urlsafe": LETTERS_AND_DIGITS + "_-",
    "symbols": LETTERS_AND_DIGITS + "!#%^*_+-",
}
WORDS = ("marmot", "juniper", "velvet", "glacier", "trombone", "pickle", "saffron", "walrus")


class Line(NamedTuple):
    """A filled template, and the made-up values in it."""

    text: str
    values: list[str]


def made_up(kind: str, chance: random.Random) -> str:
    """Return a value of a kind such as `hex32`, `uuid`, `word`, `chosen` or `password`."""
    if kind == "password":
        kind = chance.choice(("chosen", "chosen", "alnum12", "alnum20", "symbols16"))
    if kind == "key":
        kind = chance.choice(("alnum24", "alnum40", "hex32", "urlsafe43", "lower32"))
    if kind == "uuid":
        return str(uuid.UUID(int=chance.getrandbits(128)))
    if kind == "word":
        return chance.choice(WORDS) + chance.choice(WORDS)
    if kind == "chosen":
        word = chance.choice((str.lower, str.title))(chance.choice(WORDS))
        return word + str(chance.randrange(1, 2030)) + chance.choice(("", "!", "#"))
    alphabet = kind.rstrip(string.digits)
    return "".join(chance.choices(ALPHABETS[alphabet], k=int(kind.removeprefix(alphabet))))


def filled(template: str, chance: random.Random) -> Line:
    """Put a made-up value in the place of each `«kind»`, and a line break in that of `⏎`."""
    values = []

    def fill(slot: re.Match[str]) -> str:
        values.append(made_up(slot[1], chance))
        return values[-1]

    return Line(re.sub(r"«(\w+)»", fill, template).replace("⏎", "\n"), values)


def is_kept(line: Line) -> bool:
    """Tell whether a telling piece of any value outlives redaction."""
    redacted = secrets.redact(line.text)
    for value in line.values:
        starts = range(max(1, len(value) - TELLING_PIECE + 1))
        if any(value[start : start + TELLING_PIECE] in redacted for start in starts):
            return True
    return False


def measure_lines(name: str, show: bool) -> float:
    """Print and return the share of one set's lines that are redacted."""
    chance = random.Random(name)
    templates = (HERE / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    lines = [filled(template, chance) for template in templates for _ in range(FILLINGS)]
    kept = [line for line in lines if is_kept(line)]
    share = 1 - len(kept) / len(lines)
    print(f"{name}: {share:.1%} of {len(lines):,} lines from {len(templates)} templates redacted")
    if show:
        for line in kept:
            print(f"    kept: {secrets.redact(line.text)!r}")
    return share


def measure_texts(label: str, texts: list[str], show: bool) -> None:
    """Print how many of these ordinary texts redaction changes."""
    began = time.process_time()
    changed = [text for text in texts if secrets.locate(text)]
    seconds = time.process_time() - began
    megabytes = sum(map(len, texts)) / 1e6
    print(
        f"{label}: {len(changed)} of {len(texts):,} changed ({megabytes:.1f} MB, {seconds:.1f} s)"
    )
    if show:
        for excerpt in sorted(set(excerpts(changed))):
            print(f"    {excerpt!r}")


def excerpts(texts: list[str]) -> Iterable[str]:
    """Yield what would be redacted, marked, with the words before it."""
    for text in texts:
        for start, end, _ in secrets.locate(text):
            yield f"{text[max(0, start - 50) : start]}«{text[start:end][:60]}»"


def rule_files(folder: Path) -> list[str]:
    """Return the text of every Markdown file under a folder."""
    files = [file for file in sorted(folder.rglob("*")) if file.suffix in (".md", ".mdc")]
    return [file.read_text(encoding="utf-8", errors="replace") for file in files]


def commit_messages(repository: Path, most: int) -> list[str]:
    """Return a repository's latest commit messages."""
    command = ["git", "-C", str(repository), "log", "-z", "--format=%B", f"-{most}"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return output.decode(errors="replace").split("\0")[:-1]


def main() -> None:
    """Measure, and fail if too few of the credential lines are redacted."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", nargs="*", choices=LINE_SETS, default=LINE_SETS)
    parser.add_argument("--rules", nargs="*", type=Path, default=[])
    parser.add_argument("--repositories", nargs="*", type=Path, default=[])
    parser.add_argument("--commits", type=int, default=5000, help="the most from each repository")
    parser.add_argument("--show", action="store_true", help="print each miss and each change")
    options = parser.parse_args()
    shares = [measure_lines(name, options.show) for name in options.lines]
    for folder in options.rules:
        measure_texts(str(folder), rule_files(folder), options.show)
    for repository in options.repositories:
        measure_texts(str(repository), commit_messages(repository, options.commits), options.show)
    if any(share < FLOOR for share in shares):
        raise SystemExit(f"Less than {FLOOR:.0%} of the credential lines were redacted.")


if __name__ == "__main__":
    main()
