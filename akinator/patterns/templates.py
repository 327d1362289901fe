"""The code inside templates, such as the Ruby in a Rails view."""

import posixpath
import re

# Each alternative also ends with the file, so that unclosed tags cannot take quadratic time.
_ERB_TAG = re.compile(
    r"""<%%                          # stands for itself
      | <%\#.*?(?:%>|\Z)             # a comment
      | <%[=-]*(?P<code>.*?)(?:-?%>|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_SCRIPT_ELEMENT = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <script\b(?:"[^"]*"?|[^>"])*>?(?P<code>.*?)(?:</script|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_HOLDERS_OF_CODE = {".erb": _ERB_TAG, ".vue": _SCRIPT_ELEMENT, ".svelte": _SCRIPT_ELEMENT}


def code_in(path: str, text: str) -> str:
    """Return a template's code without its markup, or all of another file. No line moves."""
    holder = _HOLDERS_OF_CODE.get(posixpath.splitext(path)[1].lower())
    if holder is None:
        return text
    pieces = []
    read_to = 0
    for match in holder.finditer(text):
        if match["code"] is None:
            continue
        line_ends = "\n" * text.count("\n", read_to, match.start("code"))
        # Two tags on one line are two statements.
        pieces += [line_ends, match["code"], ";"]
        read_to = match.end("code")
    return "".join(pieces)
