"""The code inside templates, such as the Ruby in a Rails view."""

import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

# Each alternative also ends with the file, so that unclosed tags cannot take quadratic time.
_ERB_TAG = re.compile(
    r"""<%%                          # stands for itself, as `%%>` does inside a tag
      | <%\#.*?(?:%>|\Z)             # a comment
      | <%[=-]*(?P<code>.*?)(?:-?(?<!%)%>|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_SCRIPT_ELEMENT = r"""
    <(?<!["'`]<)                     # after a quote it is only text, as in `title="<script>"`
    (?: !--.*?(?:-->|\Z)
      | script(?=[\s>]) (?P<attributes>(?>(?:"[^"]*"?|'[^']*'?|[^>"'])*))
        (?: (?<=/)>                  # it closes itself, and so holds nothing
          | >?(?P<code>.*?)(?:</script|\Z)))"""
_PAGE_SCRIPT = re.compile(_SCRIPT_ELEMENT, re.DOTALL | re.VERBOSE | re.IGNORECASE)
# In Vue and Svelte, `<Script>` is a component like any other.
_COMPONENT_SCRIPT = re.compile(_SCRIPT_ELEMENT, re.DOTALL | re.VERBOSE)
_JSX_ATTRIBUTE = re.compile(r"""\blang\s*=\s*["']?[jt]sx""")

# The script in one of these may be in JavaScript or in TypeScript.
COMPONENT_FILES = (".vue", ".svelte")
ERB_FILES = (".erb", ".rhtml")
_PAGE_FILES = (".html", ".htm", ".html.erb", ".rhtml")
_SCRIPTS = ("javascript", "typescript")
# The ends of the names of files that hold a language in a form that no parser here reads.
_UNPARSED = {
    (".haml", ".slim"): ("ruby",),
    (".cshtml", ".razor", ".aspx", ".ascx"): ("csharp",),
    (".jsp", ".jspf", ".jspx"): ("java",),
    (".astro", ".ejs", ".pug", ".js.erb", *COMPONENT_FILES, *_PAGE_FILES): _SCRIPTS,
    (".ipynb", ".pyx"): ("python",),
    (".eex", ".heex", ".leex"): ("elixir",),
    (".blade.php",): ("php",),
    (".m", ".mm"): ("c", "cpp"),
}

# The numbers of the lines of a text that is a whole file.
UNMOVED_LINES = range(1, sys.maxsize)


class MappedText(NamedTuple):
    """Code from a file, and for each of its lines the number of the line that holds it there."""

    text: str
    file_lines: Sequence[int]


def code_in(path: str, text: str) -> MappedText:
    """Return a template's code without its markup, or all of another file."""
    name = path.lower()
    if name.endswith(ERB_FILES):
        return _code_in_tags(_ERB_TAG, text)
    if name.endswith(COMPONENT_FILES):
        return _code_in_tags(_COMPONENT_SCRIPT, text)
    return MappedText(text, UNMOVED_LINES)


def has_jsx(component: str) -> bool:
    """Return whether a component declares that a script of its own holds JSX."""
    scripts = _COMPONENT_SCRIPT.finditer(component)
    return any(_JSX_ATTRIBUTE.search(script["attributes"] or "") for script in scripts)


def unparsed_languages(path: str) -> tuple[str, ...]:
    """Return the languages that a file may hold where no parser looks."""
    name = path.lower()
    return next((held for endings, held in _UNPARSED.items() if name.endswith(endings)), ())


def unparsed_in(path: str, text: str) -> MappedText:
    """Return the part of such a file that may hold unparsed code."""
    name = path.lower()
    if name.endswith(ERB_FILES):
        text = _without_tags(_ERB_TAG, text)
    elif name.endswith(COMPONENT_FILES):
        text = _without_tags(_COMPONENT_SCRIPT, text)
    elif name.endswith(".ipynb"):
        # An escaped line end or tab would be read as the first letter of the name after it.
        text = re.sub(r"\\[nt]", " ", text)
    if name.endswith(_PAGE_FILES):
        return _code_in_tags(_PAGE_SCRIPT, text)
    return MappedText(text, UNMOVED_LINES)


def _code_in_tags(tag: re.Pattern[str], text: str) -> MappedText:
    """Return the code inside each match of a regex."""
    pieces = []
    file_lines: list[int] = []
    line = 1
    counted_to = 0
    for match in tag.finditer(text):
        code = match["code"]
        if code is None:
            continue
        line += text.count("\n", counted_to, match.start("code"))
        counted_to = match.start("code")
        pieces.append(code)
        file_lines += range(line, line + code.count("\n") + 1)
    # Each starts a line, or a comment at the end of one tag would hide the next.
    return MappedText("\n".join(pieces), file_lines)


def _without_tags(tag: re.Pattern[str], text: str) -> str:
    """Return a text without the matches of a regex. No line moves."""
    return tag.sub(lambda match: "\n" * match[0].count("\n"), text)
