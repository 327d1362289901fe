"""Whether a heading is part of what a mandate says."""

import re

_ONLY_INTRODUCE = ("mandatory rules", "mandatory rule", "rules")
_NAMED_NUMBER = r"\[?(?:rule|adr)[ #-]*\d+\]?(?:\s*[-\u2013\u2014:.]\s*|\s+)"
_PLAIN_NUMBER = r"\d+(?:[.:]|\s[-\u2013\u2014])\s+"


def lead_in(title: str, heading: str) -> str:
    """Return a mandate's heading if it adds to the mandate, as "Do NOT" does, else nothing.

    :param title: The title of the mandate's rule, which adds nothing, with or without a number.
    """
    name = heading.rstrip(": ")
    if name.lower() in _ONLY_INTRODUCE:
        return ""
    if title.rstrip(": ").lower() in (name.lower(), bare_title(name).lower()):
        return ""
    return name


def bare_title(title: str) -> str:
    """Return a title without its "Rule 11 - ", "4. " or "ADR-4: "."""
    return re.sub(rf"(?i)^(?:{_NAMED_NUMBER}|{_PLAIN_NUMBER})(?=\S)", "", title)
