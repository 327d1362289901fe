"""Users' text made safe to put in a Markdown file, so that it reads back as it was typed."""

import re
from collections.abc import Callable, Iterable

from akinator.formats.markdown import blocks, code, frontmatter, steps

# The start of a line that could open a section or frontmatter, or swallow what follows it.
_RISKY = r"#{1,6}(?:\s|$)|```|~~~|<[!?a-zA-Z]|[=-]+\s*$"
# A heading may also stand in a list or a quote. `#12` is none, and is spared the parser.
_HEADING_MARK = r"#(?:\s|$)"
# akinator's own comments would hide the text around them.
_OWN_COMMENT = r"[ \t]*<!-- akinator:"
_FENCE = r"(?m)^ {0,3}(`{3,}|~{3,})"
_FENCES_TRIED = 3

_INLINE_MARKUP = r"[\\*_~\[<&]"
_ITEM_MARGIN = r"^(?:\S+ | +)"
_BLOCK_MARKER = r"^(\d+(?=[.)])|(?=[-+>#=|]))"


def inert(text: str) -> str:
    """Return lines that stay within their section, changed no more than that takes.

    A backslash goes before whatever would open a section or frontmatter, and a code fence that was
    left open is closed. `unescaped` undoes the backslashes.
    """
    lines = [_guarded(line) for line in frontmatter.unix(text).strip("\n").split("\n")]
    if not any(re.search(_HEADING_MARK, line) or _escaped(line) != line for line in lines):
        return "\n".join(lines)
    first = next(index for index, line in enumerate(lines) if line.strip())
    if re.fullmatch(r"-{3}\s*", lines[first]):
        lines[first] = _escaped(lines[first])
    for heading in _headings(lines):
        if heading.last <= len(lines):
            lines[heading.last - 1] = _escaped(lines[heading.last - 1])
    if _is_inert(lines):
        return "\n".join(lines)
    last_fences = re.findall(_FENCE, "\n".join(lines))[::-1][:_FENCES_TRIED]
    for fence in dict.fromkeys(last_fences):
        if len(lines) > 1 and _is_inert([*lines, fence]):
            return "\n".join([*lines, fence])
    return "\n".join(map(_escaped, lines))


def unescaped(line: str) -> str:
    """Return a line as it was before `inert`."""
    return re.sub(rf"^([ \t]*+)\\(?=\\*+(?:{_RISKY}))", r"\1", line)


def inert_line(text: str) -> str:
    """Return one line for a list item, such as a mandate, that reads back as this very text.

    It is left as typed unless Markdown would hide or change a part of it.
    """
    line = code.single_spaced(text)
    if _reads_back(line, line):
        return line
    outside_code = _without_marker(code.replace_outside_spans(_INLINE_MARKUP, r"\\\g<0>", line))
    if _reads_back(outside_code, line):
        return outside_code
    return _all_escaped(line)


def inert_item(marker: str, text: str) -> str:
    """Return a list item that reads back as this very text, with its line breaks.

    :param marker: What opens the item, as `1.` does.
    """
    lines = steps.typed_lines(text)
    if len(lines) <= 1:
        return f"{marker} {inert_line(text)}"

    def item_with(escape: Callable[[str], str]) -> str:
        escaped = [line.removesuffix(line.lstrip()) + escape(line.lstrip()) for line in lines]
        return f"{marker} {steps.written(escaped, ' ' * (len(marker) + 1))}"

    # Markup that opens on one line may close on another.
    item = item_with(inert_line)
    if [block.on_lines for block in blocks.parse(item)] == ["\n".join(lines)]:
        return item
    return item_with(_all_escaped)


def _all_escaped(line: str) -> str:
    return _without_marker(re.sub(f"{_INLINE_MARKUP}|`", r"\\\g<0>", line))


def as_typed(text: str, items: Iterable[str] = ()) -> str:
    """Return Markdown for people to read, without the backslashes and breaks that were put in.

    :param items: The texts that `inert_item` was given for its list items.
    """
    if "\\" not in text and steps.BREAK not in text:
        return text
    typed_lines = [line.lstrip() for item in items for line in item.split("\n")]
    typed_by_written = {
        escape(line): line for escape in (_all_escaped, inert_line) for line in typed_lines
    }
    lines = []
    for line in frontmatter.unix(text).replace(f"{steps.BREAK}\n", "\n").split("\n"):
        written = re.sub(_ITEM_MARGIN, "", line)
        if written != line and written in typed_by_written:
            lines.append(line.removesuffix(written) + typed_by_written[written])
        else:
            lines.append(unescaped(line))
    return "\n".join(lines)


def _without_marker(line: str) -> str:
    """Return a line that opens no nested list, quote or heading."""
    return re.sub(_BLOCK_MARKER, r"\1\\", line)


def _reads_back(written: str, typed: str) -> bool:
    # The second item shows that the first swallows nothing.
    found = blocks.parse(f"1. {written}\n2. next")
    return [(block.kind, block.depth, block.text) for block in found] == [
        ("item", 1, typed),
        ("item", 1, "next"),
    ]


def _guarded(line: str) -> str:
    """Return a line with a backslash where `unescaped` would take a typed one, or a mark is."""
    if unescaped(line) != line:
        return line.replace("\\", "\\\\", 1)
    if re.match(_OWN_COMMENT, line):
        return _escaped(line)
    return line


def _escaped(line: str) -> str:
    return re.sub(rf"^([ \t]*+)(?={_RISKY})", r"\1\\", line)


def _headings(lines: list[str]) -> list[blocks.Block]:
    """Return the headings of these lines and of one after them, which an open fence would hide."""
    found = blocks.parse("\n".join([*lines, "", "# next"]))
    return [block for block in found if block.kind == "heading"]


def _is_inert(lines: list[str]) -> bool:
    """Return whether the only heading is the one that `_headings` adds."""
    return [heading.line for heading in _headings(lines)] == [len(lines) + 2]
