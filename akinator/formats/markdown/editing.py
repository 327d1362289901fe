"""Changing one frontmatter field while every other byte stays, and writing new files."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from akinator.formats.markdown import endnote, frontmatter
from akinator.formats.markdown.frontmatter import Field, canonical
from akinator.formats.yaml import field_editing, lenient
from akinator.formats.yaml import writing as yaml_writing
from akinator.formats.yaml.field_editing import is_filler
from akinator.model.errors import Refusal

FieldValue = str | bool | Sequence[str] | Mapping[str, Any] | None

_COMMA_SEPARATED = ("globs", "applyto")  # their tools want one string, not a list


def get_list(text: str, name: str) -> list[str]:
    """A field's items as typed. One value needs no list, and commas separate several."""
    field = _trusted(frontmatter.read(text) | endnote.read(text), name)
    if field is None or field.node.null:
        return []
    if isinstance(field.node.value, list):
        return [item.typed for item in field.node.items()]
    return lenient.split(field.node.typed)


def set_field(text: str, name: str, value: FieldValue, *, at_end: bool = False) -> str:
    """The text with one top-level field set, or removed for None.

    With `at_end`, a file that has no frontmatter gains none: the field goes in a comment at its end.
    """
    if canonical(name) in endnote.read(text) or (at_end and not frontmatter.locate(text)):
        return endnote.edit(text, lambda fields: _set_field(fields, name, value))
    return _set_field(text, name, value)


def _set_field(text: str, name: str, value: Any) -> str:
    """The result is read again before it is returned."""
    fields = frontmatter.read(text)
    old = _trusted(fields, name)
    if canonical(name) in _COMMA_SEPARATED and value and yaml_writing.is_list(value):
        value = value if old and isinstance(old.node.value, list) else ",".join(value)
    if _holds(old, value):
        return text
    try:
        edited = _edit(text, fields, name, value)
    except (
        ValueError,
        LookupError,
    ):  # a layout that the editor does not know; the check below refuses it
        edited = text
    after = frontmatter.read(edited)
    if not (
        _holds(after.get(canonical(name)), value)
        and _others(after, name) == _others(fields, name)
        and frontmatter.body(edited) == frontmatter.body(text)
    ):
        raise Refusal(
            f"`{name}` cannot be changed without disturbing the rest of the frontmatter",
            "Edit the field by hand, or write the frontmatter as one `name: value` a line.",
            line=old.line if old else 1,
        )
    return edited


def compose(fields: Mapping[str, Any], body: str) -> str:
    """A new file. Empty values are left out."""
    filled = {
        name: value for name, value in fields.items() if value or isinstance(value, int | float)
    }
    prose = body.strip("\n") + "\n" if body.strip() else ""
    if not filled and not prose.lstrip().startswith("---"):
        return prose
    block = "".join(
        f"{line}\n" for name, value in filled.items() for line in yaml_writing.lines(name, value)
    )
    text = f"---\n{block}---\n" + (prose and f"\n{prose}")
    written = frontmatter.read(text)
    for name, value in filled.items():
        if not _holds(written.get(canonical(name)), value):
            raise Refusal(
                f"`{name}` cannot be written as YAML",
                "Give it as valid Unicode text, with shorter keys.",
            )
    return text


def _trusted(fields: dict[str, Field], name: str) -> Field | None:
    for field in (fields.get(frontmatter.STRAY), fields.get(canonical(name))):
        if field and field.fault:
            raise Refusal(
                field.fault, "Mend the frontmatter by hand, then try again.", line=field.line
            )
    return fields.get(canonical(name))


def _holds(field: Field | None, value: object) -> bool:
    if field is None or value is None:
        return field is None and value is None
    if field.fault or field.node.null:
        return False
    wanted = yaml_writing.as_text(value)
    return wanted in (field.node.plain(), [item.typed for item in field.node.items()])


def _others(fields: dict[str, Field], name: str) -> list[tuple[str, Any, bool]]:
    return [
        (key, it.node.plain(), bool(it.fault))
        for key, it in fields.items()
        if key != canonical(name)
    ]


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*+(?:\r\n?|\n)", text)


def _edit(text: str, fields: dict[str, Field], name: str, value: Any) -> str:
    ending = re.search(r"\r\n?|\n", text)
    newline = ending[0] if ending else "\n"
    block = frontmatter.locate(text)
    if block is None:
        at = int(text.startswith("\ufeff"))
        return text[:at] + newline.join(["---", *yaml_writing.lines(name, value), "---", text[at:]])

    lines = _lines(text[block.start : block.end])
    first_line = len(_lines(text[: block.start])) + 1
    keys = sorted(field.line - first_line for field in fields.values())
    margin = re.match(r"[ \t]*", lines[keys[0]] if keys else "")
    indent = margin[0] if margin else ""
    dash = field_editing.first_dash(lines).removeprefix(indent)
    old = fields.get(canonical(name))
    if old is None:
        lines += [indent + line + newline for line in yaml_writing.lines(name, value, dash=dash)]
    else:
        start = old.line - first_line
        stop = next((key for key in keys if key > start), len(lines))
        while (
            stop > start + 1 and is_filler(lines[stop - 1]) and not _ends_text(old, lines[stop - 1])
        ):
            stop -= 1
        if value is None:
            del lines[start:stop]
        else:
            field = frontmatter.unix("".join(lines[start:stop]))
            endings = {line.rstrip("\r\n"): line for line in lines[start:stop]}
            rewritten = field_editing.rewrite(field, name, old.node, value, dash).split("\n")[:-1]
            lines[start:stop] = [endings.get(line, line + newline) for line in rewritten]
    if not lines and not frontmatter.locate(text[block.body :]):
        return text[: block.opening] + text[block.body :]
    return text[: block.start] + "".join(lines) + text[block.end :]


def _ends_text(field: Field, line: str) -> bool:
    """Whether a line that looks like a comment is the last of a `|` or `>` text."""
    value = field.node.value
    return (
        bool(line.strip())
        and line[0] in " \t"
        and isinstance(value, str)
        and value.rstrip().endswith(line.strip())
    )
