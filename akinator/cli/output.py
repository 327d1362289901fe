"""Printing. Control characters are made visible here, so that users' text stays text."""

import os
import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, TextIO

import msgspec

from akinator.cli.styles import Printable, Stretch, Style, Styled, joined, paint, stretches_of
from akinator.model.results import Recorded

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_ANSI_CODES: dict[Style, int] = {
    "bold": 1,
    "dim": 2,
    "red": 31,
    "green": 32,
    "yellow": 33,
    "blue": 34,
    "magenta": 35,
    "cyan": 36,
}

# Control characters other than tab and newline, Unicode's line separators, the marks that turn
# text round, and the surrogates that stand for bytes which are not UTF-8.
_UNSAFE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_HEADING = re.compile(r"#{1,6} ")
_WIDEST_PROSE = 110
_USUAL_COLUMNS = 80
# A character for private use, one column wide.
_GLUE = "\uf8fe"


def is_terminal(stream: TextIO) -> bool:
    """Tell whether a stream is a screen, whose width the output should fit."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _takes_colour(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")


def visible(text: str) -> str:
    r"""Return text with each character that a terminal would obey written out, as in `\x1b`."""
    return _UNSAFE.sub(_python_escape, text.replace("\r\n", "\n"))


def _python_escape(character: re.Match[str]) -> str:
    return ascii(character[0]).strip("'")


def _json_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def columns_of(stream: TextIO) -> int:
    """Return the width of a stream's terminal. `shutil` would ask stdout, which may be a pipe."""
    with suppress(KeyError, ValueError):
        return int(os.environ["COLUMNS"]) or _USUAL_COLUMNS
    with suppress(OSError):
        return os.get_terminal_size(stream.fileno()).columns or _USUAL_COLUMNS
    return _USUAL_COLUMNS


def echo(*lines: Printable, stream: TextIO | None = None, wraps: bool = True) -> None:
    """Print lines, in colour if the stream takes it. The default stream is stdout.

    :param wraps: Cut long lines at words, if the stream is a terminal.
    """
    stream = stream or sys.stdout
    if is_terminal(stream):
        text = _for_terminal(joined("\n", lines), stream, wraps=wraps)
    else:
        text = visible("\n".join(map(str, lines)))
    if os.environ.get("GITHUB_ACTIONS"):
        text = _without_workflow_commands(text)
    stream.write(text + "\n")


def _for_terminal(text: Styled, stream: TextIO, *, wraps: bool) -> str:
    # An escape such as `\x1b` takes room too, so it is written out before lines are measured.
    text = Styled([Stretch(visible(part.text), part.style) for part in text.stretches])
    if wraps:
        from akinator.cli.wrapping import wrapped

        text = wrapped(text, columns_of(stream))
    if not _takes_colour(stream):
        return str(text)
    return "".join(map(_with_ansi_codes, text.stretches))


def _with_ansi_codes(stretch: Stretch) -> str:
    if stretch.style and stretch.text:
        return f"\x1b[{_ANSI_CODES[stretch.style]}m{stretch.text}\x1b[0m"
    return stretch.text


def _without_workflow_commands(text: str) -> str:
    """Disarm what GitHub's runner would obey: `::` at the start of a line, and `##[` anywhere."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1\\:", text).replace("##[", "##\\[")


def note(*lines: Printable) -> None:
    """Print words for people, on stderr."""
    if lines:
        # Where both streams reach one screen, this keeps the lines in order.
        sys.stdout.flush()
        echo(*lines, stream=sys.stderr)


def warn(text: str) -> None:
    """Print a warning on stderr."""
    note(paint("warning:", "yellow") + f" {text}")


def echo_json(data: object) -> None:
    """Print data as indented JSON."""
    try:
        text = msgspec.json.format(msgspec.json.encode(data)).decode()
    except UnicodeEncodeError:
        import json

        # A file's name need not be UTF-8. Only the slower encoder writes its bytes as escapes.
        text = json.dumps(msgspec.to_builtins(data), indent=2)
    sys.stdout.write(visible_json(text) + "\n")


def visible_json(text: str) -> str:
    """Escape the control characters that JSON leaves alone: it escapes only the first 32."""
    if text.isascii():
        return text
    return _UNSAFE.sub(_json_escape, text)


def echo_recorded(recorded: Recorded) -> None:
    """Print a record's id alone on stdout, for scripts, and its notes on stderr."""
    echo(recorded.id)
    note(*recorded.notes)


def echo_typed(text: str) -> None:
    """Print Markdown that holds people's words, with its headings in bold.

    It is not rendered: that would take the stars out of `src/**/tests/**`.
    """
    lines = text.rstrip("\n").replace("\r\n", "\n").split("\n")
    echo(*map(_bold_if_heading, lines))


def _bold_if_heading(line: str) -> Printable:
    if _HEADING.match(line):
        return paint(line, "bold")
    return line


def echo_markdown(text: str) -> None:
    """Print Markdown, which is rendered on a terminal that takes colour."""
    if not _takes_colour(sys.stdout):
        echo(text.rstrip("\n"))
        return
    from rich.markdown import Markdown

    from akinator.formats.markdown import code

    # Rich drops whatever looks like an HTML tag.
    without_tags = code.replace_outside_spans(r"(?<!\\)<", r"\\<", visible(text))
    # Rich would break a command's line at any space, even at one that forbids a break.
    glued = re.sub("`akinator [^`\n]*`", lambda span: span[0].replace(" ", _GLUE), without_tags)
    console = rich_console()
    with console.capture() as page:
        console.print(Markdown(glued, hyperlinks=False), width=min(console.width, _WIDEST_PROSE))
    sys.stdout.write(page.get().replace(_GLUE, " "))


def rich_console() -> "Console":
    """Return a Rich console on stdout, which uses colour exactly when `echo` does."""
    from rich.console import Console

    if _takes_colour(sys.stdout):
        return Console(color_system="standard")
    return Console(color_system=None)


def rich_text(text: Printable) -> "Text":
    """Return text for Rich to lay out. Rich would read markup and emoji codes in a string."""
    from rich.text import Text

    converted = Text()
    for stretch in stretches_of(text):
        converted.append(visible(stretch.text), stretch.style)
    return converted
