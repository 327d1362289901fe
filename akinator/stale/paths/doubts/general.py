"""Reasons for doubt that do not depend on git's history."""

import posixpath
import re

from akinator.stale.paths.mentions import PathMention, has_extension, is_installed, is_pointed_to
from akinator.stale.paths.missing import MissingPath
from akinator.stale.presence import presence

# A tool makes the folder for its output too.
_TOOL_MAKES = r"(?i)\b(?:creates|generates|writes|saves|outputs|produces)\b"
# A row, an item, a mark or a label opens a line of a report, and no command.
_REPORT_LINE = r"\s*(?:[^\w\s$>#./]|\d+[.)] |[\w ]+[:\uff1a] )"


def is_for_others(path: MissingPath) -> bool:
    """The page is published, copied in or archived, or tells of the past or the future."""
    return path.mention.statement.page.is_for_others


def is_a_package(path: MissingPath) -> bool:
    """The line installs it, as in `npm i chart.js`."""
    return is_installed(path.mention)


def is_excused(path: MissingPath) -> bool:
    """Its sentence makes it an example, a plan or something to create."""
    mention = path.mention
    is_a_place = path.is_removed_folder and _is_taken_for_granted(mention)
    return presence(mention.statement, mention.name, is_file=not is_a_place) != "present"


def _is_taken_for_granted(mention: PathMention) -> bool:
    """Return whether a line makes files and not their folder, as "Write tests in `tests/`" does."""
    before = mention.text_before
    return bool(re.search(r"\b(?:in|under) \W*$", before)) and not re.search(_TOOL_MAKES, before)


def is_sample_output(path: MissingPath) -> bool:
    """It stands in a fence that shows what a skill is to report."""
    statement = path.mention.statement
    if not path.is_in_skill or path.mention.form != "code":
        return False
    is_plain_fence = statement.block.is_fence and statement.block.language in ("", "text")
    return is_plain_fence and bool(re.match(_REPORT_LINE, statement.text))


def is_elsewhere(path: MissingPath) -> bool:
    """The page says where to look: in a package that has it, or in another project's folder."""
    from_bases = [posixpath.join(base, path.trace.tail) for base in path.page.bases]
    return any(map(path.repository.has, from_bases)) or path.page.is_placed_abroad(path.mention)


def is_a_title(path: MissingPath) -> bool:
    """It may be a word, whose letter case is free, as in a diagram's "Frontend (Next.js)"."""
    mention = path.mention
    if mention.form == "tree" and not mention.name.endswith("/"):
        return not has_extension(mention.name)
    if mention.form == "word":
        return path.is_bare or not has_extension(path.trace.tail)
    return path.is_bare and (path.is_in_skill or not is_pointed_to(mention))
