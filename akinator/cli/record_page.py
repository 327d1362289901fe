"""One record as a page: its details, its text, and the records around it."""

from collections.abc import Iterator

import msgspec

from akinator.cli.labels import label
from akinator.cli.output import echo, echo_typed
from akinator.cli.styles import Printable, Styled, paint
from akinator.lineage.phrases import comes_from, leads_to
from akinator.lineage.show import CAME_OF_IT, Section, Shown
from akinator.model import limits
from akinator.model.patterns import Forbidden
from akinator.model.results import clipped

_DETAILS = (
    "file",
    "date",
    "commits",
    "paths",
    "class",
    "why",
    "key",
    "keys",
    "severity",
    "category",
    "env",
    "run",
    "cost",
    "expires",
    "trial",
    "data",
)
_NAME_WIDTH = len("severity ")
_LONGEST_DETAIL = 2000
_LONGEST_TITLE_ABOVE_TEXT = 200


def echo_record(shown: Shown) -> None:
    """Print the page."""
    if shown.text:
        echo(label(shown.node, _LONGEST_TITLE_ABOVE_TEXT), *_details(shown), "")
        echo_typed(shown.text)
    else:
        # The title is all that the record says, so it is shown whole.
        echo(label(shown.node, limits.LOG_LINE_BYTES), *_details(shown))
    for section in shown.sections:
        echo("", *_section(section))


def _details(shown: Shown) -> Iterator[Printable]:
    """Yield a line for each detail that the record has."""
    record = shown.record
    if "at" in record:
        author = f"by {record.get('by', '?')} as {record.get('role', '?')}"
        yield _detail("written", f"{record['at']} {author}")
    for name in _DETAILS:
        # A failure that names no commit still has `commits`, with both of them empty.
        if (value := record.get(name)) and _words(value):
            yield _detail(name, value)
    for pattern in msgspec.convert(record.get("forbid", ()), list[Forbidden]):
        yield _detail("forbids", f"{pattern.label}: {pattern.on_one_line}")
    if exceptions := record.get("except"):
        yield _detail("except", exceptions)
    if waivers := record.get("waivers"):
        yield _detail("waivers", waivers)
    if record.get("came_back"):
        yield _detail("returned", "the reverted change came back")
    if shown.result:
        yield _detail("result", shown.result)


def _detail(name: str, value: object) -> Styled:
    return "  " + paint(name.ljust(_NAME_WIDTH), "dim") + clipped(_words(value), _LONGEST_DETAIL)


def _words(value: object) -> str:
    """Return a JSON value without its brackets and quotes."""
    if isinstance(value, dict):
        return " ".join(f"{name}={_words(item)}" for name, item in value.items() if item != "")
    if isinstance(value, list | tuple):
        return ", ".join(map(_words, value))
    return str(value)


def _section(section: Section) -> Iterator[Printable]:
    """Yield a heading, and each record under it after the words that say how it is related."""
    yield paint(section.heading, "bold")
    phrase_for = leads_to if section.heading == CAME_OF_IT else comes_from
    width = max(len(phrase_for(mention.why)) for mention in section.items)
    for mention in section.items:
        phrase = phrase_for(mention.why).ljust(width)
        line = "  " + paint(phrase, "dim") + "  " + label(mention.node, _LONGEST_DETAIL)
        if mention.changed:
            line += paint("  changed since it was cited", "yellow")
        yield line
    if section.more:
        yield paint(f"  … and {section.more:,} more", "dim")
