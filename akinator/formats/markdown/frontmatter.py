"""Finding a file's frontmatter and reading its fields, with every scalar kept as text."""

import re
from typing import Any, NamedTuple

from msgspec import Struct

from akinator.model import limits
from akinator.model.errors import Refusal

STRAY = ""  # the name under which a line that belongs to no field is kept

_OPENING = re.compile(r"\ufeff?\s*?(?<![^\r\n\ufeff])---[ \t]*(?:\r\n?|\n)")
_CLOSING = re.compile(r"(?<![^\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")


class Node(Struct, gc=False):
    """A value and its line. `typed` is its text, which for a list or mapping is the YAML as written."""

    value: "str | list[Node] | dict[str, Node]"
    line: int
    typed: str
    null: bool = False

    def plain(self) -> Any:
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return self.value

    def items(self) -> "list[Node]":
        """A list's items, or a lone value as a list of one. Nulls are left out."""
        return [
            item
            for item in (self.value if isinstance(self.value, list) else [self])
            if not item.null
        ]


class Field(Struct, gc=False):
    """A top-level field and the line of its key. `fault` says why it cannot be trusted, if so."""

    line: int
    node: Node
    fault: str = ""


class Block(NamedTuple):
    """Offsets in a file: the opening `---`, the YAML, the closing `---` and the body."""

    opening: int
    start: int
    end: int
    body: int


def canonical(key: str) -> str:
    """`Superseded-By` and `superseded_by` are one field."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def unix(text: str) -> str:
    """The text without a byte order mark and with `\\n` line ends. Line numbers stay as they were."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def locate(text: str) -> Block | None:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return None
    return Block(text.index("-"), opening.end(), closing.start(), closing.end())


def body(text: str) -> str:
    """The text after the frontmatter."""
    block = locate(text)
    return text[block.body :] if block else text.removeprefix("\ufeff")


def read(text: str) -> dict[str, Field]:
    """The fields by canonical name. A block that is unclosed or past a limit is refused whole."""
    block = locate(text)
    if block is None:
        opening = _OPENING.match(text)
        top = text[opening.end() :][: limits.FRONTMATTER_BYTES] if opening else ""
        if top and re.match(r"(?>(?:[ \t]*(?:#[^\r\n]*)?[\r\n])*)[\w-]+:", top):
            raise Refusal(
                "the frontmatter is never closed", "End it with a line that holds only ---.", line=1
            )
        return {}
    source = text[block.start : block.end]
    if len(source.encode(errors="replace")) > limits.FRONTMATTER_BYTES:
        raise TooLarge(
            f"the frontmatter is over the limit of {limits.FRONTMATTER_BYTES // 1024} KiB",
            "Move long text into the body.",
            line=1,
        )
    from akinator.formats.yaml.reading import load

    return load(unix(source), first_line=unix(text[: block.start]).count("\n") + 1)


class TooLarge(Refusal):
    """Frontmatter past a limit of size, depth or repetition."""
