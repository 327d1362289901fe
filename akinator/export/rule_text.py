"""A rule as Markdown that an agent reads word for word, and that sets nothing off."""

import re
import textwrap
from itertools import count, groupby

from akinator.formats.markdown import code
from akinator.formats.markdown.lead_ins import lead_in
from akinator.model.documents import Mandate, Rule
from akinator.rules.listing import example_lines

_PLAIN_HEADING = "Mandatory rules"
# Claude Code, Gemini CLI and Copilot load the file that `@path` names, unless it stands in code.
# The `@` counts after a space and after any markup, but not in `me@example.com` or `react@19`.
_AFTER_SPACE_OR_MARKUP = r"(?:(?<![^\s*_>\[)`;])|(?<=\\\W))"
_IMPORT = _AFTER_SPACE_OR_MARKUP + r"@[\w./~-](?:[^\s`\\]*[^\s`\\.,;:!?)'\"])?"
# An escape, a code span, or a run of backticks that opens none.
_BACKTICKS = r"\\[\\`]|(?P<ticks>`++)(?s:.*?)(?<!`)(?P=ticks)(?!`)|(?P<stray>`+)"
_ACTIVE_TEXT = rf"{_BACKTICKS}|(?P<comment><!--)|(?P<import>{_IMPORT})"
_EMPHASIS_MARK = r"\*|(?<![^\W_])_|_(?![^\W_])"
_ESCAPES = rf"(?P<code>{code.SPAN})|\\+(?=[^\w\s\\]|_)|(?P<backslash>\\)\\+"
# Four columns past the text of an item, no line can open a list, a heading or a code fence.
_STEP_MARGIN = " " * 6

KEEP_AS_TYPED = "<!-- prettier-ignore -->"


def in_full(rule: Rule, level: int) -> str:
    """Return a rule with all its mandates, under a heading of this level."""
    parts = [
        _protected(f"{'#' * level} {_inert(rule.title)}"),
        f"{_code(rule.id)} applies {_where(rule)}. Source: {_code(rule.file)}.",
    ]
    # Each mandate keeps its heading, without which "Use `any`" under "Do NOT" would be an order.
    for heading, mandates in groupby(rule.mandates, key=lambda mandate: mandate.heading):
        parts.append(_protected(f"{'#' * (level + 1)} {_heading_for(rule, heading)}"))
        parts.append(_protected("\n".join(_item(rule, mandate) for mandate in mandates)))
    return "\n\n".join(parts)


def in_brief(rule: Rule) -> str:
    """Return a list item that sends the reader to the rule's own file."""
    return f"- {_inert(rule.title)}: applies {_where(rule)}. Read {_code(rule.file)}."


def index_item(statement: str, file: str) -> str:
    """Return a list item that says which file holds a lesson."""
    return f"- {_inert(statement)} ({_code(file)})"


def as_list(items: list[str]) -> str:
    """Return items that `in_brief` or `index_item` gave as one list."""
    return _protected("\n".join(items))


def files_named(text: str) -> set[str]:
    """Return the source file of each rule that stands in a text, in full or in brief."""
    spans = re.finditer(rf"\. (?:Source:|Read) (?P<span>{code.SPAN})\.", " ".join(text.split()))
    return {span["span"].strip("`").strip() for span in spans}


def without_layout(text: str) -> str:
    """Return Markdown without what a formatter changes, so that two texts can be compared.

    That is empty lines, line breaks, the choice of bullet, and backslashes before markup.
    """
    items = re.split(r"(?m)^[ \t]*[-*+][ \t]+", text)
    flat = "\n".join(" ".join(item.split()) for item in items)
    # A stray backtick goes first, so that both texts pair their backticks alike.
    flat = re.sub(r"\\+`", "`", flat)
    return re.sub(_ESCAPES, r"\g<code>\g<backslash>", flat)


def _item(rule: Rule, mandate: Mandate) -> str:
    """Return a mandate as a list item, with the code that it leads in to."""
    example = "\n".join(example_lines(rule, mandate, with_line=False))
    return f"{_words_as_item(mandate)}\n{textwrap.indent(example, '  ')}".removesuffix("\n")


def _words_as_item(mandate: Mandate) -> str:
    """Return a mandate as a list item, with each of its steps on a line of its own."""
    opening, _, steps = mandate.as_typed.partition("\n")
    if not steps:
        return f"- {_inert(opening)}"
    indented = textwrap.indent(textwrap.dedent(steps), _STEP_MARGIN)
    return "- " + _inert_lines(f"{opening}\n{indented}")


def _heading_for(rule: Rule, heading: str) -> str:
    if lead_in(rule.title, heading):
        return _inert(heading)
    return _PLAIN_HEADING


def _where(rule: Rule) -> str:
    if not rule.scope:
        return "everywhere"
    return "to " + ", ".join(map(_code, rule.scope))


def _protected(block: str) -> str:
    """Keep Prettier off a block in which it would turn `__init__.py` into `**init**.py`."""
    if re.search(_EMPHASIS_MARK, re.sub(code.SPAN, "", block)):
        return f"{KEEP_AS_TYPED}\n{block}"
    return block


def _inert(text: str) -> str:
    """Return text on one line that imports no file, and opens no comment or code fence."""
    return _inert_lines(code.single_spaced(text))


def _inert_lines(text: str) -> str:
    unfenced = re.sub(r"^(?=```|~~~)", r"\\", text)
    return re.sub(_ACTIVE_TEXT, _defused, unfenced)


def _defused(found: re.Match[str]) -> str:
    if found["comment"]:
        return "\\<!--"
    if not found["import"]:
        return found[0]
    line = found.string
    fence = _unused_fence(line)
    span = f"{fence}{found[0]}{fence}"
    # Backticks that touch would merge into one fence of another length.
    if line[: found.start()].endswith("`"):
        span = f" {span}"
    if line[found.end() :].startswith("`"):
        span = f"{span} "
    return span


def _unused_fence(line: str) -> str:
    """Return the shortest run of backticks that no stray one in a line could pair with."""
    stray = {found["stray"] for found in re.finditer(_BACKTICKS, line)}
    return next("`" * length for length in count(1) if "`" * length not in stray)


def _code(text: str) -> str:
    return code.span(" ".join(text.split()))
