"""A whole YAML file as a typed value, with errors that name the line.

PyYAML is imported on use, since importing it costs as much as starting Python twice.
"""

import re
from typing import Any, TypeVar

import msgspec

from akinator.formats.complaints import complaint
from akinator.formats.yaml.lenient import NULLS
from akinator.model.errors import Refusal
from akinator.model.limits import MARKDOWN_BYTES, in_words

T = TypeVar("T")

_MAX_VALUES = 200_000
_MAX_DEPTH = 64
_MERGE_KEY = "<<"
# msgspec names a place as `$.rules[0].id`, and writes `[...]` for a key of a mapping.
_PLACE_IN_ERROR = r"at `(\$[^`]*?)(?:`|\[\.\.\.)"


def read_yaml(text: str, shape: type[T], file: str, remedy: str) -> T:
    """Return the file's content in the given shape, or raise Refusal with this remedy.

    Scalars are read as text and typed by the shape, so a name like `off` or `010` is kept.
    """
    reader = _TypedReader(file, remedy)
    values = reader.read(text)
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise reader.refusal(complaint(error), reader.line_of(error)) from None


class _TypedReader:
    """Turns one file into text, lists and dicts, and remembers the line of each value."""

    def __init__(self, file: str, remedy: str) -> None:
        self._file = file
        self._remedy = remedy
        self._line_by_place: dict[str, int] = {}

    def read(self, text: str) -> Any:
        """Return the file's values. An empty file is an empty mapping."""
        import yaml

        if len(text) > MARKDOWN_BYTES:
            raise self.refusal(f"the file is over the limit of {in_words(MARKDOWN_BYTES)}")
        try:
            self._check_depth(text)
            root = yaml.compose(text, yaml.CBaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 0
            raise self.refusal(f"this is not valid YAML: {error.problem or error}", line) from None
        except yaml.YAMLError as error:
            raise self.refusal(f"this is not valid YAML: {error}") from None
        if root is None:
            return {}
        return self._value(root, "$", depth=0)

    def refusal(self, cause: str, line: int = 0) -> Refusal:
        return Refusal(cause, self._remedy, file=self._file, line=line)

    def line_of(self, error: msgspec.ValidationError) -> int:
        """Return the line of the value that an error is about, or 0 if that is unknown."""
        place = re.search(_PLACE_IN_ERROR, str(error))
        if not place:
            return 0
        return self._line_by_place.get(place[1], 0)

    def _check_depth(self, text: str) -> None:
        """Refuse deep nesting. libyaml composes by recursion in C, which would end the process."""
        import yaml

        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > _MAX_DEPTH:
                raise self.refusal(f"it nests deeper than the limit of {_MAX_DEPTH} levels")

    def _value(self, node: Any, place: str, depth: int) -> Any:
        line = node.start_mark.line + 1
        self._line_by_place[place] = line
        # Aliases let a small, shallow file expand without bound.
        if len(self._line_by_place) > _MAX_VALUES or depth > _MAX_DEPTH:
            raise self.refusal(f"its aliases expand past the limit of {_MAX_VALUES:,} values", line)
        if node.id == "mapping":
            return self._mapping(node, place, depth)
        if node.id == "sequence":
            return [
                self._value(child, f"{place}[{index}]", depth + 1)
                for index, child in enumerate(node.value)
            ]
        is_quoted = bool(node.style)
        if node.value in NULLS and not is_quoted:
            return None
        return node.value

    def _mapping(self, node: Any, place: str, depth: int) -> dict[str, Any]:
        """Return a mapping without its nulls, so that the shape's defaults apply to them."""
        fields: dict[str, Any] = {}
        for key, child in node.value:
            if key.id != "scalar" or key.value in fields:
                raise self.refusal("a key is repeated or is not text", key.start_mark.line + 1)
            fields[key.value] = self._value(child, f"{place}.{key.value}", depth + 1)
        merged = fields.pop(_MERGE_KEY, [])
        if not isinstance(merged, list):
            merged = [merged]
        for defaults in merged:
            if isinstance(defaults, dict):
                fields = defaults | fields
        return {name: value for name, value in fields.items() if value is not None}
