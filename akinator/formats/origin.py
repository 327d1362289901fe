"""The `adopted_from` field, which says from which sentence of another file a rule was made."""

from typing import Any

from akinator.formats.reading import Reading
from akinator.model.documents import Origin

FIELD = "adopted_from"
_FORM = "a `file` and a list of `mandates`"


def read(reading: Reading) -> Origin | None:
    """Return a rule's origin, or None if it has none that can be read."""
    node = reading.node(FIELD)
    if node is None:
        return None
    if not isinstance(node.value, dict) or not {"file", "mandates"} <= node.value.keys():
        reading.reject(FIELD, _FORM)
        return None
    parts = {name: part for name, part in node.value.items() if not part.null}
    texts = {name: part.value for name, part in parts.items() if isinstance(part.value, str)}
    mandates = [item.value for item in node.value["mandates"].items()]
    sentences = tuple(text for text in mandates if isinstance(text, str))
    if not texts.get("file") or not sentences or len(sentences) < len(mandates):
        reading.reject(FIELD, _FORM)
        return None
    return Origin(
        file=texts["file"],
        mandates=sentences,
        heading=texts.get("heading", ""),
        repeated=texts.get("repeated", "").lower() == "true",
    )


def as_field(origin: Origin) -> dict[str, Any]:
    """Return the value that `read` takes for this origin."""
    value: dict[str, Any] = {"file": origin.file}
    if origin.heading:
        value["heading"] = origin.heading
    if origin.repeated:
        value["repeated"] = True
    value["mandates"] = list(origin.mandates)
    return value
