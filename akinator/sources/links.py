"""Links that git checked out as text.

Where links are off, as is usual on Windows, git writes each as a file that holds the link's target
and no line end. Such a file is no rule, and nothing may be written into it.
"""

import posixpath
import re

from akinator.model.config import Config
from akinator.model.findings import Finding
from akinator.sources.registry import SOURCES

# A path that opens with dots, holds a slash, names a Markdown file or names a hidden one.
_TARGET = r"\.\.?/[^\r\n]+|[\w.][\w./-]*(?:/[\w.-]*|\.mdc?)|\.[a-z]+"


def is_link_target(text: str) -> bool:
    """Return whether the whole text of a file is what git writes in place of a link."""
    return bool(re.fullmatch(_TARGET, text))


def is_stand_in(file: str, text: str) -> bool:
    """Return whether a listed file, or what stands for a folder, is a link checked out as text."""
    if is_link_target(text):
        return True
    is_document = posixpath.splitext(file)[1] or any(source.is_guide(file) for source in SOURCES)
    # A link to a folder beside it is one plain word.
    return not is_document and bool(re.fullmatch(r"[\w.-]+", text))


def report_stand_in(file: str, target: str) -> list[Finding]:
    """Return a finding for a link checked out as text, unless its target is read anyway."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(file), target))
    if _is_read_for(file, path):
        return []
    message = (
        f"this is a link to {path} that git checked out as text, so nothing is read through it. "
        "Run `git config core.symlinks true` and check it out again."
    )
    return [Finding("link-as-text", "warning", file, 1, message)]


def _is_read_for(link: str, target: str) -> bool:
    """Return whether a link's target is itself read as rules, for all that the link speaks for."""
    for source in SOURCES:
        if source.is_guide(target):
            home = source.home(target)
            return not home or link.startswith(f"{home}/")
        for folder in source.rule_folders(Config()):
            if target == folder.path or folder.holds(target):
                return True
    return False
