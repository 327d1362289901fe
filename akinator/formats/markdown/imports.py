"""The `@path` by which Claude Code and Gemini CLI pull another file into a rule file."""

import posixpath
import re
from typing import NamedTuple

from akinator.formats.markdown import frontmatter

# A space in the path is written `\ `. Emphasis may open before the `@`.
_IMPORT = r"(?<!\S)[*_]{0,2}@((?:\\ |[\w./~-])(?:\\ |[^\s#*`<>|])*)"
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


def find(file: str, text: str) -> list[Import]:
    """Return the imports in a file's prose, which are relative to the file's own folder.

    The tools try every `@word` and pass over those that name no file. So `@alice` and
    `@types/node` are returned too.
    """
    if "@" not in text:
        return []
    text = frontmatter.unix(text).removeprefix("\ufeff")
    body = frontmatter.body(text)
    first_line = 1 + text.count("\n") - body.count("\n")
    prose = re.sub(_NOT_PROSE, _blank, body)
    found = []
    for number, line in enumerate(prose.split("\n"), first_line):
        for typed in re.findall(_IMPORT, line):
            written = typed.rstrip(_SENTENCE_PUNCTUATION)
            if written:
                found.append(Import(written, number, _from_root(file, written), written == typed))
    return found


def _blank(match: re.Match[str]) -> str:
    return " " + "\n" * match[0].count("\n")


def _from_root(file: str, written: str) -> str:
    if written.startswith(("/", "~")):
        return ""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), written.replace("\\ ", " ")))
