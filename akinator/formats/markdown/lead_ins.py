"""Whether a heading is part of what a mandate says."""

import re

_ONLY_INTRODUCE = ("mandatory rules", "mandatory rule", "rules")
_GUIDE_NAMES = ("agents.md", "agents.override.md", "claude.md", "gemini.md")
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
    if is_guide_name(name):
        return ""
    return name


def is_guide_name(heading: str) -> bool:
    """Return whether a heading is only a name such as "CLAUDE.md", which many files share."""
    return heading.lower() in _GUIDE_NAMES


def bare_title(title: str) -> str:
    """Return a title without its "Rule 11 - ", "4. " or "ADR-4: "."""
    return re.sub(rf"(?i)^(?:{_NAMED_NUMBER}|{_PLAIN_NUMBER})(?=\S)", "", title)
