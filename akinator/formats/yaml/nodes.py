"""What reading YAML gives: fields and values, each with its line."""

from typing import Any

from msgspec import Struct

from akinator.model.errors import Refusal

# The name under which a line that belongs to no field is kept.
STRAY = ""


class YamlNode(Struct, gc=False):
    """A value and its line. `typed` is its text: for a list or mapping, the YAML as written."""

    value: "str | list[YamlNode] | dict[str, YamlNode]"
    line: int
    typed: str
    null: bool = False

    def plain(self) -> Any:
        """Return the value as texts, lists and dictionaries."""
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return self.value

    def items(self) -> "list[YamlNode]":
        """Return a list's items, or a lone value as a list of one. Nulls are left out."""
        items = self.value if isinstance(self.value, list) else [self]
        return [item for item in items if not item.null]


class Field(Struct, gc=False):
    """A top-level field and the line of its key. `flaw` says why it cannot be trusted, if so."""

    line: int
    node: YamlNode
    flaw: str = ""


class TooLarge(Refusal):
    """Frontmatter past a limit of size, depth or repetition."""


def canonical(key: str) -> str:
    """Return the one spelling of a field's name: `Superseded-By` is `superseded_by`."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")
