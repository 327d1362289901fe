"""The brackets of code, by which a fragment shows that it is not whole."""

BRACKETS = {"(": ")", "[": "]", "{": "}"}


def is_balanced(code: str) -> bool:
    """Return whether some code closes as many brackets of each kind as it opens."""
    return all(code.count(opening) == code.count(closing) for opening, closing in BRACKETS.items())
