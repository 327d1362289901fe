"""Finding where a field's value, and each item of a `[…]` list, lies in the field's text."""

import warnings
from typing import Any, NamedTuple

from akinator.formats.yaml import lenient


class ValuePlace(NamedTuple):
    """The offsets of a value in its field. `items` is None unless the value is a `[…]` list."""

    start: int
    end: int
    items: list[slice] | None = None


def locate_value(field: str, after_colon: int) -> ValuePlace:
    """Return the place of a value that is no block list or block mapping, without its comment.

    :param field: The field's text, from its key to its last line end.
    """
    node = _parsed_value(field)
    # The reader takes `!important` for text, where the parser sees a tag.
    if node is None or field[after_colon:].lstrip().startswith("!"):
        return _locate_leniently(field, after_colon)
    start = node.start_mark.index
    end = len(field[: node.end_mark.index].rstrip())
    if end <= start:
        return ValuePlace(after_colon, after_colon)
    if node.id != "sequence":
        return ValuePlace(start, end)
    items = [slice(item.start_mark.index, item.end_mark.index) for item in node.value]
    return ValuePlace(start, end, items)


def _parsed_value(field: str) -> Any:
    """Return ruamel.yaml's node for the value, or None unless the text is one valid field."""
    # Only a command that changes a field pays for this import.
    from ruamel.yaml import YAML, MappingNode
    from ruamel.yaml.error import YAMLError

    try:
        # It would print a warning about an anchor that is used twice.
        with warnings.catch_warnings(action="ignore"):
            root = YAML(typ="base", pure=True).compose(field)
    except (YAMLError, ValueError, RecursionError):
        return None
    if not isinstance(root, MappingNode) or len(root.value) != 1:
        return None
    _key, value = root.value[0]
    return value


def _locate_leniently(field: str, after_colon: int) -> ValuePlace:
    """Return the place from the value's first character up to the comment on its last line."""
    start = len(field) - len(field[after_colon:].lstrip())
    last_line_start = max(start, field.rfind("\n", 0, -1) + 1)
    end = last_line_start + lenient.value_end(field[last_line_start:])
    typed = field[start:end]
    if not lenient.is_list(typed):
        return ValuePlace(start, end)
    return ValuePlace(start, end, lenient.item_places(typed[1:-1], offset=start + 1))
