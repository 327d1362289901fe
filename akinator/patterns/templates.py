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

_SCRIPTS = ("javascript", "typescript")
_PAGES = (".html", ".htm")
# The ends of the names of files that hold a language in a form that no parser here reads.
_UNPARSED = {
    (".haml", ".slim"): ("ruby",),
    (".cshtml", ".razor", ".aspx", ".ascx"): ("csharp",),
    (".jsp", ".jspf", ".jspx"): ("java",),
    (".vue", ".svelte", ".astro", ".ejs", ".pug", *_PAGES): _SCRIPTS,
    (".ipynb", ".pyx"): ("python",),
    (".eex", ".heex", ".leex"): ("elixir",),
    (".blade.php",): ("php",),
    (".m", ".mm"): ("c", "cpp"),
}


def unparsed_languages(path: str) -> tuple[str, ...]:
    """Return the languages that a file may hold where no parser looks."""
    name = path.lower()
    return next((held for endings, held in _UNPARSED.items() if name.endswith(endings)), ())


def unparsed_in(path: str, text: str) -> str:
    """Return the part of such a file that may hold unparsed code. No line moves."""
    if path.lower().endswith(_PAGES):
        return _held_by(_SCRIPT_ELEMENT, text)
    if _suffix(path) in _HOLDERS_OF_CODE:
        return _SCRIPT_ELEMENT.sub(lambda script: "\n" * script[0].count("\n"), text)
    return text


def code_in(path: str, text: str) -> str:
    """Return a template's code without its markup, or all of another file. No line moves."""
    holder = _HOLDERS_OF_CODE.get(_suffix(path))
    if holder is None:
        return text
    return _held_by(holder, text)


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _held_by(holder: re.Pattern[str], text: str) -> str:
    """Return the code inside each match of a regex, on the lines where it stands."""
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
