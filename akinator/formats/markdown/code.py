"""Code spans and code blocks: writing them, and telling what lies inside one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# A run of backticks, up to the next run of the same length.
SPAN = r"(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)"

_SHORTEST_FENCE = 3


def span(text: str) -> str:
    """Return one line of text as a code span, whatever backticks it holds."""
    ticks = "`" * (_longest_run(text) + 1)
    if "`" in text or not text.strip():
        # Markdown drops one space at each end, which keeps the text's backticks from the span's.
        return f"{ticks} {text} {ticks}"
    return f"{ticks}{text}{ticks}"


def single_spaced(text: str) -> str:
    """Return text on one line, with one space for each run of white space outside code spans."""
    collapsed = " ".join(text.split())
    # Nearly every line is single-spaced already, and telling spans apart took 8% of a first look.
    if "`" not in text or collapsed == text.strip():
        return collapsed
    line = " ".join(filter(None, map(str.strip, text.splitlines())))
    return replace_outside_spans(r"\s+", " ", line)


def fence(text: str) -> str:
    """Return a fence that no line of the text can close."""
    return "`" * max(_SHORTEST_FENCE, _longest_run(text) + 1)


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def replace_outside_spans(pattern: str, replacement: str, text: str) -> str:
    r"""Return a line with each match outside code spans replaced.

    The replacement may name the whole match as `\g<0>`.
    """

    def replace(match: re.Match[str]) -> str:
        if match["ticks"]:
            return match[0]
        return match.expand(replacement)

    return re.sub(f"{SPAN}|{pattern}", replace, text)


class MatchAtLine(NamedTuple):
    """A match, and the line on which it starts."""

    match: re.Match[str]
    line: int


def outside_code(text: str, matches: Iterable[re.Match[str]]) -> Iterator[MatchAtLine]:
    """Yield those of a text's matches, given in order, whose line does not begin inside code."""
    # Imported on use: a briefing only writes code spans, and this is 1.5 ms of each.
    from akinator.formats.markdown.frontmatter import unix

    in_code = lines_in_code(unix(text))
    line = 1
    counted_to = 0
    for match in matches:
        line += unix(text[counted_to : match.start()]).count("\n")
        counted_to = match.start()
        if line not in in_code:
            yield MatchAtLine(match, line)


def lines_in_code(text: str) -> set[int]:
    """Return the numbers of the lines that begin inside a code block or a code span.

    :param text: Markdown with `\\n` line ends.
    """
    import pyromark

    source = text.encode(errors="replace")
    numbers: set[int] = set()
    line = 1
    counted_to = 0
    for event, place in pyromark.events_with_range(source.decode()):
        match event:
            case {"Start": {"CodeBlock": _}}:
                first_line_counts = True
            case {"Code": _}:
                first_line_counts = False
            case _:
                continue
        line += source.count(b"\n", counted_to, place["start"])
        counted_to = place["start"]
        last = line + source.count(b"\n", place["start"], place["end"] - 1)
        numbers.update(range(line + 1, last + 1))
        if first_line_counts:
            numbers.add(line)
    return numbers
