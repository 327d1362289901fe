"""Where a result of today's code lacks something that version 0.1's has."""

import json
import re
from collections import defaultdict

_RANDOM_ID = re.compile(r"\b([kopda])-[0-9a-z]{10,12}\b")
# A sentence is for people, and may be reworded. Ids, names and statuses have no space.
_PROSE = "<prose>"


def differences(old, new):
    """Yield each field of `old` that `new` lacks or fills otherwise, with both values."""
    new_fields = _values_by_field(new)
    for field, values in _values_by_field(old).items():
        if values != new_fields.get(field):
            yield field, f"was {values}, and is {new_fields.get(field, 'missing')}"


def as_data(output):
    """Return what a script can take from output: JSON, lines of JSON, or a record's id."""
    try:
        return json.loads(output)
    except ValueError:
        pass
    if output.startswith("{"):
        return [json.loads(line) for line in output.splitlines()]
    if len(output.split()) == 1:
        return output.strip()
    return _PROSE


def _values_by_field(data):
    """Return the values under each path, such as `.rules[].id`, in a steady form and order."""
    values = defaultdict(list)
    for field, value in _leaves(data, ""):
        values[field].append(_steady(value))
    return {field: sorted(found, key=repr) for field, found in values.items()}


def _leaves(data, field):
    if isinstance(data, dict):
        yield field, "<object>"
        for key, value in data.items():
            yield from _leaves(value, f"{field}.{_steady(key)}")
    elif isinstance(data, list):
        yield field, "<list>"
        for value in data:
            yield from _leaves(value, f"{field}[]")
    else:
        yield field, data


def _steady(value):
    if not isinstance(value, str):
        return value
    if " " in value:
        return _PROSE
    return _RANDOM_ID.sub(r"\1-ID", value)
