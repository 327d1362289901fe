"""Printing. Everything passes through `echo`, which makes control characters visible, so users' text stays text.

Styles travel in strings as lone surrogates, which no decoded text can hold, and become escape codes only here.
"""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TextIO

import msgspec

from akinator.model.results import Recorded

if TYPE_CHECKING:
    from rich.text import Text

Style = Literal["bold", "dim", "red", "green", "yellow", "blue", "magenta", "cyan"]
_CODES = {
    "reset": 0,
    "bold": 1,
    "dim": 2,
    "red": 31,
    "green": 32,
    "yellow": 33,
    "blue": 34,
    "magenta": 35,
    "cyan": 36,
}
_MARKS = {name: chr(0xD800 + code) for name, code in _CODES.items()}
_CONTROLS = (
    *range(9),
    *range(11, 32),
    *range(127, 160),
    0x2028,
    0x2029,
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
)
_VISIBLE = {code: ascii(chr(code))[1:-1] for code in (*_CONTROLS, *range(0xDC80, 0xDD00))}
_PLAIN = _VISIBLE | {ord(mark): "" for mark in _MARKS.values()}
_COLOURED = _VISIBLE | {ord(mark): f"\x1b[{_CODES[name]}m" for name, mark in _MARKS.items()}
_SPECIAL = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STATUS_STYLES: dict[str, Style] = {
    **dict.fromkeys(("active", "accepted", "resolved", "confirmed"), "green"),
    **dict.fromkeys(
        ("draft", "proposed", "candidate", "shadow", "mitigating", "verifying"), "yellow"
    ),
    **dict.fromkeys(("open", "failed", "corrected", "missing"), "red"),
}


def paint(text: str, style: Style) -> str:
    return f"{_MARKS[style]}{text}{_MARKS['reset']}" if text else ""


def status(word: str) -> str:
    return paint(word, _STATUS_STYLES.get(word, "dim"))


def is_styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _translated(text: str, table: dict[int, str]) -> str:
    return _SPECIAL.sub(lambda match: table.get(ord(match[0]), "?"), text.replace("\r\n", "\n"))


def echo(*lines: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    text = _translated("\n".join(lines), _COLOURED if is_styled(stream) else _PLAIN)
    if os.environ.get("GITHUB_ACTIONS"):  # a line that starts with `::` is a command to the runner
        text = re.sub(r"(?m)^(\s*):(?=:)", r"\1\\:", text).replace("##[", "##\\[")
    stream.write(text + "\n")


def rich_text(painted: str) -> "Text":
    """Return a painted line for Rich to lay out, with its control characters made visible."""
    from rich.text import Text

    return Text.from_ansi(_translated(painted, _COLOURED))


def note(*lines: str) -> None:
    """Words for people, which go to stderr."""
    if lines:
        sys.stdout.flush()
        echo(*lines, stream=sys.stderr)


def echo_json(data: object) -> None:
    """JSON escapes only the first 32 control characters by itself."""
    text = msgspec.json.format(msgspec.json.encode(data)).decode()
    sys.stdout.write(
        (text if text.isascii() else _SPECIAL.sub(lambda it: f"\\u{ord(it[0]):04x}", text)) + "\n"
    )


def echo_recorded(recorded: Recorded) -> None:
    """The id alone on stdout, for scripts."""
    echo(recorded.id)
    note(*recorded.notes)


def echo_markdown(text: str) -> None:
    """Rendered on a terminal, and as it is in a pipe."""
    if not is_styled(sys.stdout):
        return echo(text.rstrip("\n"))
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console()
    visible = re.sub(
        r"(`+).*?\1|(<)", lambda it: "\\<" if it[2] else it[0], _translated(text, _PLAIN)
    )
    return console.print(Markdown(visible, hyperlinks=False), width=min(console.width, 110))


def echo_typed(text: str) -> None:
    """Print Markdown that holds people's words, with its headings in bold.

    It is not rendered: that would take the stars out of `src/**/tests/**`.
    """
    echo(re.sub(r"(?m)^#{1,6} .*", lambda heading: paint(heading[0], "bold"), text.rstrip("\n")))


def echo_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns, a line a row. The last column may be long."""
    cells = [
        [paint(name, "dim") for name in header],
        *([cell.replace("\n", " ") for cell in row] for row in rows),
    ]
    lengths = [[len(_translated(cell, _PLAIN)) for cell in row[:-1]] for row in cells]
    widths = [min(max(column), 48) for column in zip(*lengths, strict=True)]
    lines = []
    for row, sizes in zip(cells, lengths, strict=True):
        padded = [
            cell + " " * (width - size)
            for cell, width, size in zip(row, widths, sizes, strict=False)
        ]
        lines.append("  ".join([*padded, row[-1]]).rstrip())
    echo(*lines)
