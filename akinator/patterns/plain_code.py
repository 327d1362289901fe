"""A file's code without the marks that would hide a match, such as the `?` in `a?.close()`.

Taking them out of the file covers every mix of them. A pattern would need a spelling for each mix.
"""

import re

_SAFE_OR_SURE = r"[?!]!?(?=\.[A-Za-z_$#])"
_OPTIONAL_CALL = r"\?\.(?=[(\[])"
_SCRIPT_MARKS = f"{_SAFE_OR_SURE}|{_OPTIONAL_CALL}"
_MARKS = {
    "csharp": _SAFE_OR_SURE,
    "dart": _SAFE_OR_SURE,
    "javascript": _SCRIPT_MARKS,
    "kotlin": _SAFE_OR_SURE,
    "php": r"\?(?=->)",
    "ruby": r"&(?=\.[A-Za-z_])",
    "swift": _SAFE_OR_SURE,
    "tsx": _SCRIPT_MARKS,
    "typescript": _SCRIPT_MARKS,
}
MARK_CHARACTERS = "?!&"
# The parser leaves a macro's arguments as loose tokens. Without its name they are a tuple or list.
_RUST_MACRO = r"\b(?:\w+::){0,5}\w+!(?=[(\[])"


def versions(text: str, language: str, pattern: str) -> set[str]:
    """Return the forms of a file's code in which to look for a pattern. No line moves."""
    if language == "rust":
        # Not every macro takes expressions, and an error there could hide the code around it.
        return {text, re.sub(_RUST_MACRO, "", text)}
    if language not in _MARKS:
        return {text}
    plain = re.sub(_MARKS[language], "", text)
    # A pattern may be about the mark itself, as Kotlin's `$A!!` is.
    if any(character in pattern for character in MARK_CHARACTERS):
        return {text, plain}
    return {plain}
