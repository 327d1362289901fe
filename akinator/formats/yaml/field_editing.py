"""Rewriting the text of one field in the style that it already has."""

from collections.abc import Mapping
from typing import Any

from akinator.formats.yaml import entry_editing, writing
from akinator.formats.yaml.lenient import is_filler
from akinator.formats.yaml.locating import locate_value
from akinator.formats.yaml.nodes import YamlNode


def rewrite(field: str, name: str, old: YamlNode, value: Any, dash: str) -> str:
    """Return a field's text with a new value.

    Raise ValueError or LookupError for a layout that this cannot take apart.

    :param field: The field's text, from its key to its last `\\n`.
    :param dash: How the file's block lists start an item, if it has any.
    """
    after_colon = field.index(":") + 1
    key = field[:after_colon]
    if _is_block(field[after_colon:], old):
        key_line, *lines = field.split("\n")[:-1]
        if edited := _edited_block(lines, old, value):
            return "\n".join([key_line, *edited, ""])
        # The block goes, and what is left is a key without a value, and the key's comment.
        before = key
        typed = ""
        after = key_line[after_colon:] + "\n"
    else:
        place = locate_value(field, after_colon)
        old_items = _old_items(old, value)
        if old_items is not None and place.items is not None and len(place.items) == len(old_items):
            return entry_editing.flow_list(field, place, old_items, value)
        before = field[: place.start]
        typed = field[place.start : place.end]
        after = field[place.end :]

    value = _in_old_shape(value, old)
    if not writing.is_collection(value):
        spelled = writing.field_scalar(name, value, like=typed)
    elif below := _new_block(value, old, dash):
        margin = entry_editing.margin_of(field)
        return key + after + "".join(f"{margin}{line}\n" for line in below)
    else:
        spelled = writing.flow(value)
    # The author's spacing stays only where it led to a value on the key's own line.
    if not typed or "\n" in before:
        before = key + " "
    return before + spelled + after


def _is_block(after_key: str, old: YamlNode) -> bool:
    """Return whether a value is a list or mapping with an entry a line, and no brackets."""
    beside_key, *lines = after_key.split("\n")
    if isinstance(old.value, str) or not is_filler(beside_key):
        return False
    first = next((line for line in lines if not is_filler(line)), "")
    return bool(first) and not first.lstrip().startswith(("[", "{"))


def _edited_block(lines: list[str], old: YamlNode, value: Any) -> list[str]:
    """Return a block's lines with other entries, or none if the value is of another kind."""
    old_items = _old_items(old, value)
    if old_items is not None:
        return entry_editing.block_list(lines, old_items, value)
    if isinstance(old.value, list) and writing.is_list(value) and value:
        return entry_editing.block_list_of_mappings(lines, old.value, value)
    if isinstance(old.value, dict) and isinstance(value, Mapping) and value:
        return entry_editing.block_mapping(lines, old.value, value)
    return []


def _old_items(old: YamlNode, value: Any) -> list[str] | None:
    """Return the items of the old list, if a list of texts replaces it, and otherwise None."""
    if isinstance(old.value, list) and _is_list_of_texts(value):
        return [item.typed for item in old.value]
    return None


def _is_list_of_texts(value: Any) -> bool:
    if not writing.is_list(value) or not value:
        return False
    return all(isinstance(item, str) for item in value)


def _in_old_shape(value: Any, old: YamlNode) -> Any:
    """Return a list of one text as that text, if the author wrote one value without a list."""
    was_one_text = isinstance(old.value, str) and not old.null
    if was_one_text and _is_list_of_texts(value) and len(value) == 1:
        return value[0]
    return value


def _new_block(collection: Any, old: YamlNode, dash: str) -> list[str]:
    """Return the lines of a collection below its key, or none if it goes beside the key."""
    # Where a list stood, the file's other lists do not set the style.
    if isinstance(old.value, list):
        return writing.block(collection, dash="")
    return writing.block(collection, dash)
