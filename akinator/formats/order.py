"""The `order` field: which work must come before which."""

import re

from akinator.formats.yaml.nodes import YamlNode
from akinator.model.documents import Order
from akinator.model.errors import Refusal

_REMEDY = 'Write "X after Y" or "X before Y", or {item: X, after: Y}.'


def read_order(text: str) -> Order:
    """Return the order that `X after Y` or `X before Y` states, or raise Refusal."""
    match re.split(r"(?i) (after|before) ", " ".join(text.split())):
        case [item, relation, other]:
            return _order(item, relation, other)
        case _:
            raise Refusal(f"{text!r} is not an order", _REMEDY)


def from_node(node: YamlNode) -> list[Order]:
    """Return the orders in one item of the field, which is a sentence or a mapping."""
    if not isinstance(node.value, dict):
        return [read_order(node.typed)]
    fields = {key.lower(): value.items() for key, value in node.value.items()}
    items = fields.pop("item", [])
    has_unknown_key = fields.keys() - {"after", "before"}
    if len(items) != 1 or has_unknown_key or not any(fields.values()):
        raise Refusal(f"{node.typed!r} is not an order", _REMEDY)
    orders = []
    for relation, others in fields.items():
        orders += [_order(items[0].typed, relation, other.typed) for other in others]
    return orders


def _order(item: str, relation: str, other: str) -> Order:
    if relation.lower() == "after":
        return Order(first=other, then=item)
    return Order(first=item, then=other)
