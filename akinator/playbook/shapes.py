"""The stream runtime's YAML files as typed values, with errors that name the line."""

import re
from typing import Any, TypeVar

import msgspec

from akinator.formats.yaml.lenient import NULLS
from akinator.model.errors import Refusal
from akinator.model.limits import MARKDOWN_BYTES

T = TypeVar("T")
_MAX_NODES = 200_000
_MAX_DEPTH = 64


def read_yaml(text: str, shape: type[T], file: str, remedy: str) -> T:
    """Scalars are read as text and typed by the shape, so a preset named `off` or `010` keeps its name."""
    import yaml

    if len(text) > MARKDOWN_BYTES:
        raise Refusal("the file is over the limit of 2 MiB", remedy, file=file)
    try:
        _check_depth(text, file, remedy)
        root = yaml.compose(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"this is not valid YAML: {getattr(error, 'problem', None) or error}"
        raise Refusal(cause, remedy, file=file, line=mark.line + 1 if mark else 0) from None
    lines: dict[str, int] = {}

    def plain(node: Any, path: str, depth: int) -> Any:
        line = lines[path] = node.start_mark.line + 1
        if len(lines) > _MAX_NODES or depth > _MAX_DEPTH:
            raise Refusal(
                f"its aliases expand past the limit of {_MAX_NODES:,} values",
                remedy,
                file=file,
                line=line,
            )
        if node.id == "scalar":
            return None if not node.style and node.value in NULLS else node.value
        if node.id == "sequence":
            return [
                plain(item, f"{path}[{index}]", depth + 1) for index, item in enumerate(node.value)
            ]
        fields: dict[str, Any] = {}
        for key, item in node.value:
            if key.id != "scalar" or key.value in fields:
                raise Refusal(
                    "a key is repeated or is not text",
                    remedy,
                    file=file,
                    line=key.start_mark.line + 1,
                )
            fields[key.value] = plain(item, f"{path}.{key.value}", depth + 1)
        merged = fields.pop("<<", None) or []
        for defaults in merged if isinstance(merged, list) else [merged]:
            fields = defaults | fields if isinstance(defaults, dict) else fields
        return {name: value for name, value in fields.items() if value is not None}

    try:
        return msgspec.convert(plain(root, "$", 0) if root else {}, shape, strict=False)
    except msgspec.ValidationError as error:
        place = re.search(r"at `(\$[^`]*?)(?:`|\[\.\.\.)", str(error))
        raise Refusal(
            complaint(error), remedy, file=file, line=lines.get(place[1], 0) if place else 0
        ) from None


def _check_depth(text: str, file: str, remedy: str) -> None:
    """libyaml composes by recursion in C, where too deep a file would end the process."""
    import yaml

    depth = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
            event, yaml.CollectionEndEvent
        )
        if depth > _MAX_DEPTH:
            raise Refusal(
                f"it nests deeper than the limit of {_MAX_DEPTH} levels", remedy, file=file
            )


def complaint(error: msgspec.ValidationError) -> str:
    """A validation error with its place first: `rules[0].version: expected int >= 1`."""
    what, _, place = str(error).partition(" - at `$")
    what = what[0].lower() + what[1:]
    return f"{place.strip('.`')}: {what}" if place else what
