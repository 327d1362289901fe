"""The `order` field: which work must come before which."""

import re

from akinator.formats.markdown.frontmatter import Node
from akinator.model.documents import Order
from akinator.model.errors import Refusal

_REMEDY = 'Write "X after Y" or "X before Y", or {item: X, after: Y}.'


def read_order(text: str) -> Order:
    """`X after Y` or `X before Y`."""
    parts = re.split(r"(?i) (after|before) ", " ".join(text.split()))
    if len(parts) != 3:
        raise Refusal(f"{text!r} is not an order", _REMEDY)
    return _order(*parts)


def from_node(node: Node) -> list[Order]:
    """One item of the field, in either form."""
    if not isinstance(node.value, dict):
        return [read_order(node.typed)]
    fields = {
        key.lower(): [item.typed for item in value.items()] for key, value in node.value.items()
    }
    items = fields.pop("item", [])
    orders = [
        _order(item, word, other)
        for item in items[:1]
        for word, others in fields.items()
        for other in others
    ]
    if len(items) != 1 or not orders or fields.keys() - {"after", "before"}:
        raise Refusal(f"{node.typed!r} is not an order", _REMEDY)
    return orders


def _order(item: str, word: str, other: str) -> Order:
    return Order(other, item) if word.lower() == "after" else Order(item, other)
