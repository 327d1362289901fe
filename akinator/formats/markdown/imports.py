"""The `@path` by which a rule file pulls in another file, and Kiro's `#[[file:path]]`."""

import posixpath
import re
from typing import NamedTuple

from akinator.formats.markdown import frontmatter

# A space in the path is written `\ `. Emphasis may open before the `@`.
_IMPORT = r"(?<!\S)[*_]{0,2}@((?:\\ |[\w./~-])(?:\\ |[^\s#*`<>|])*)"
_KIRO_REFERENCE = r"#\[\[file:([^\]]+)\]\]"
# Cursor and Kiro start a path at the folder that holds their own.
_TOOL_FOLDER = re.compile(r"(?P<home>|.*/)\.(?P<tool>cursor/rules|kiro/steering)/")
_SENTENCE_PUNCTUATION = ".,;:!?)]\"'_"
# This errs on the side of code: a line that is indented by four spaces counts only as a list item.
_NOT_PROSE = (
    r"(?ms)(```+|~~~+).*?(?:\1|\Z)|<!--.*?-->|`[^`\n]*`"
    r"|^(?: {4}|\t)(?![ \t]*+(?:[-*+]|\d+[.)]) )[^\n]*"
)


class Import(NamedTuple):
    """One import. `written` is its path without the `@`.

    `path` starts at the root. It is empty if the import is absolute or in the user's home, and
    begins with `../` if it climbs out of the root.
    """

    written: str
    line: int
    path: str
    # False if punctuation follows it directly, which a tool may take as part of the path.
    is_certain: bool = True


def may_have_any(text: str) -> bool:
    """Return whether a text is worth searching for imports."""
    return "@" in text or "#[[file:" in text


def find(file: str, text: str) -> list[Import]:
    """Return the imports in a file's prose.

    The tools try every `@word` and pass over those that name no file. So `@alice` and
    `@types/node` are returned too.
    """
    if not may_have_any(text):
        return []
    in_tool_folder = _TOOL_FOLDER.match(file)
    pattern = _IMPORT
    if in_tool_folder and in_tool_folder["tool"] == "kiro/steering":
        pattern = _KIRO_REFERENCE
    text = frontmatter.unix(text).removeprefix("\ufeff")
    body = frontmatter.body(text)
    first_line = 1 + text.count("\n") - body.count("\n")
    prose = re.sub(_NOT_PROSE, _blank, body)
    found = []
    for number, line in enumerate(prose.split("\n"), first_line):
        for typed in re.findall(pattern, line):
            written = typed.rstrip(_SENTENCE_PUNCTUATION)
            if written:
                found.append(Import(written, number, _from_root(file, written), written == typed))
    return found


def _blank(match: re.Match[str]) -> str:
    return " " + "\n" * match[0].count("\n")


def _from_root(file: str, written: str) -> str:
    if written.startswith(("/", "~")):
        return ""
    folder = posixpath.dirname(file)
    in_tool_folder = _TOOL_FOLDER.match(file)
    if in_tool_folder and not written.startswith(("./", "../")):
        folder = in_tool_folder["home"]
    return posixpath.normpath(posixpath.join(folder, written.replace("\\ ", " ")))
