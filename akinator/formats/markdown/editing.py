"""Changing one frontmatter field while every other byte stays, and composing new files.

A YAML library's round trip would lose CRLF line ends and the author's indentation, and refuse
Cursor's bare globs. So only the lines of the one field are rewritten.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from akinator.formats.markdown import endnote, frontmatter
from akinator.formats.markdown.frontmatter import BYTE_ORDER_MARK, LINE_END
from akinator.formats.yaml import entry_editing, field_editing, lenient, writing
from akinator.formats.yaml.nodes import STRAY, Field, canonical
from akinator.model.errors import Refusal

FieldValue = str | bool | Sequence[Any] | Mapping[str, Any] | None


class CommaSeparated(tuple[str, ...]):
    """Items that their tool wants as one text with commas. A field that is a list stays one."""

    __slots__ = ()


def get_list(text: str, name: str) -> list[str]:
    """Return a field's items as typed. One value needs no list, and commas separate several."""
    field = _trusted(frontmatter.read(text) | endnote.read(text), name)
    if field is None or field.node.null:
        return []
    if isinstance(field.node.value, list):
        return [item.typed for item in field.node.items()]
    return lenient.split(field.node.typed)


def get_items(text: str, name: str) -> list[Any]:
    """Return a field's items as texts, lists and dictionaries. One value needs no list."""
    field = _trusted(frontmatter.read(text) | endnote.read(text), name)
    if field is None:
        return []
    return [item.plain() for item in field.node.items()]


def set_field(text: str, name: str, value: FieldValue, *, at_end: bool = False) -> str:
    """Return the text with one top-level field set, or removed for None.

    :param at_end: A file without frontmatter gains none: the field goes in a comment at its end.
    """
    is_in_comment = canonical(name) in endnote.read(text)
    if is_in_comment or (at_end and not frontmatter.locate(text)):
        return endnote.edit(text, lambda fields: _set_in_frontmatter(fields, name, value))
    return _set_in_frontmatter(text, name, value)


def compose(fields: Mapping[str, Any], body: str) -> str:
    """Return the text of a new file. Empty fields are left out, but not zero or False."""
    filled = {
        name: value for name, value in fields.items() if value or isinstance(value, int | float)
    }
    prose = body.strip("\n").rstrip()
    if not filled:
        return _without_fields(prose)
    # Only commands that write a new file pay for importing the two libraries.
    from akinator.formats.markdown.new_file import with_frontmatter

    text = with_frontmatter(filled, prose)
    written = frontmatter.read(text)
    for name, value in filled.items():
        if not _holds(written.get(canonical(name)), value):
            raise Refusal(
                f"`{name}` cannot be written as YAML",
                "Give it as valid Unicode text, with shorter keys.",
            )
    return text


def _without_fields(prose: str) -> str:
    if prose.lstrip().startswith("---"):
        # Without empty frontmatter above it, the prose would be read as frontmatter.
        return f"---\n---\n\n{prose}\n"
    return f"{prose}\n".lstrip("\n")


def _holds(field: Field | None, value: object) -> bool:
    """Return whether a field reads as this value. An absent field holds None."""
    if field is None or value is None:
        return field is None and value is None
    if field.flaw or field.node.null:
        return False
    wanted = writing.as_text(value)
    return wanted in (field.node.plain(), [item.typed for item in field.node.items()])


def _set_in_frontmatter(text: str, name: str, value: Any) -> str:
    """Return the edited text, once a second reading shows that only this field has changed."""
    before = frontmatter.read(text)
    old = _trusted(before, name)
    is_list_already = old is not None and isinstance(old.node.value, list)
    if isinstance(value, CommaSeparated) and value and not is_list_already:
        value = ",".join(value)
    if _holds(old, value):
        return text
    try:
        edited = _edit(text, before, name, value)
    except (ValueError, LookupError):
        # The editor does not know this layout, and the check below refuses it.
        edited = text
    after = frontmatter.read(edited)
    if (
        _holds(after.get(canonical(name)), value)
        and _others(after, name) == _others(before, name)
        and frontmatter.body(edited) == frontmatter.body(text)
    ):
        return edited
    raise Refusal(
        f"`{name}` cannot be changed without disturbing the rest of the frontmatter",
        "Edit the field by hand, or write the frontmatter as one `name: value` a line.",
        line=old.line if old else 1,
    )


def _trusted(fields: dict[str, Field], name: str) -> Field | None:
    """Return a field, or raise Refusal if it is flawed, or a stray line could be part of it."""
    for field in (fields.get(STRAY), fields.get(canonical(name))):
        if field and field.flaw:
            remedy = "Mend the frontmatter by hand, then try again."
            raise Refusal(field.flaw, remedy, line=field.line)
    return fields.get(canonical(name))


class _Untouched(NamedTuple):
    """What must stay the same about each field that an edit is not for."""

    name: str
    value: Any
    is_flawed: bool


def _others(fields: dict[str, Field], name: str) -> list[_Untouched]:
    return [
        _Untouched(key, field.node.plain(), bool(field.flaw))
        for key, field in fields.items()
        if key != canonical(name)
    ]


def _edit(text: str, fields: dict[str, Field], name: str, value: Any) -> str:
    newline = frontmatter.line_end_of(text)
    bounds = frontmatter.locate(text)
    if bounds is None:
        prose = text.removeprefix(BYTE_ORDER_MARK)
        mark = text[: len(text) - len(prose)]
        return mark + newline.join(["---", *writing.lines(name, value), "---", prose])

    first_line = len(_lines(text[: bounds.start])) + 1
    editor = _LineEditor(_lines(text[bounds.start : bounds.end]), first_line, fields, newline)
    old = fields.get(canonical(name))
    if old is None:
        editor.append(name, value)
    else:
        editor.replace(old, name, value)

    # Frontmatter goes with its last field, unless the body would then be read as frontmatter.
    if not editor.lines and not frontmatter.locate(text[bounds.body :]):
        return text[: bounds.opening] + text[bounds.body :]
    return text[: bounds.start] + "".join(editor.lines) + text[bounds.end :]


def _lines(text: str) -> list[str]:
    """Return the lines with their ends. `splitlines` would also cut where YAML does not."""
    return re.findall(rf"[^\r\n]*+{LINE_END}", text)


class _LineEditor:
    """The lines between the two `---`, to be changed in the style that their author chose."""

    def __init__(
        self, lines: list[str], first_line: int, fields: dict[str, Field], newline: str
    ) -> None:
        self.lines = lines
        self._first_line = first_line
        self._newline = newline
        self._key_indexes = sorted(field.line - first_line for field in fields.values())
        self._indent = ""
        if self._key_indexes:
            first_key = lines[self._key_indexes[0]]
            self._indent = first_key.removesuffix(first_key.lstrip(" \t"))
        self._dash = entry_editing.first_dash(lines).removeprefix(self._indent)

    def append(self, name: str, value: Any) -> None:
        """Add a field below the others."""
        for line in writing.lines(name, value, dash=self._dash):
            self.lines.append(self._indent + line + self._newline)

    def replace(self, old: Field, name: str, value: Any) -> None:
        """Give a field another value, or remove it for None."""
        place = self._place_of(old)
        if value is None:
            del self.lines[place]
            return
        old_lines = self.lines[place]
        old_text = frontmatter.unix("".join(old_lines))
        new_text = field_editing.rewrite(old_text, name, old.node, value, self._dash)
        # A line that stays keeps its own line end, in a file that mixes them.
        as_they_were = {line.rstrip("\r\n"): line for line in old_lines}
        self.lines[place] = [
            as_they_were.get(line, line + self._newline) for line in new_text.split("\n")[:-1]
        ]

    def _place_of(self, field: Field) -> slice:
        """Return a field's lines, less the comments and empty lines that lead to the next one."""
        start = field.line - self._first_line
        stop = next((index for index in self._key_indexes if index > start), len(self.lines))
        while stop > start + 1:
            last = self.lines[stop - 1]
            if not lenient.is_filler(last) or _ends_text(field, last):
                break
            stop -= 1
        return slice(start, stop)


def _ends_text(field: Field, line: str) -> bool:
    """Return whether a line that looks like a comment is the last of a `|` or `>` text."""
    value = field.node.value
    if not isinstance(value, str) or not line.strip() or line[0] not in " \t":
        return False
    return value.rstrip().endswith(line.strip())
