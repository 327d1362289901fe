"""Reasons to doubt that a line is left over from before its path was removed."""

import posixpath
import re
from collections import Counter

from akinator.stale.hindsight import speaks_of_change
from akinator.stale.manifests import speaks_of
from akinator.stale.paths.mentions import has_extension
from akinator.stale.paths.missing import MissingPath
from akinator.stale.symbols.code import is_code

_TWO_WORDS = r"(?!src/|lib/)[a-z]+/[a-z]+"
_IMPORTABLE = r"[\w-]+/[\w-]+"
_SAMPLE_FOLDER = r"(?:^|/)(?:examples?|samples?|demos?|fixtures?|templates?|testdata|vendor)/"
_LIBRARY_FOLDER = r"(?i)(?:^|/)(?:dependenc(?:y|ies)|deps|extern(?:als?)?|3rdparty)/"
# A folder is a tray if this many commits took files from it, and the last took only a small share.
_TRAY_COMMITS = 5
_TRAY_LAST_SHARE = 0.25


def is_a_tray(path: MissingPath) -> bool:
    """Notes or reports pass through the folder, which git forgets whenever it is empty."""
    folder = path.trace.path
    if not path.is_removed_folder or "/" not in folder:
        return False
    removed = path.repository.history.removed
    held = [file for file in removed if file.startswith(f"{folder}/")]
    # A package may be taken apart file by file too, and does not fill up again.
    if any(map(is_code, held)):
        return False
    files_by_commit = Counter(removed[file].commit for file in held)
    last_share = files_by_commit[path.lookup.removals[folder].commit] / len(held)
    return len(files_by_commit) >= _TRAY_COMMITS and last_share <= _TRAY_LAST_SHARE


def is_a_glob_of_notes(path: MissingPath) -> bool:
    """It matches no note today, as `.changeset/*.md` after a release, though the folder stays."""
    last_match = path.trace.path
    if "*" not in path.trace.tail or is_code(last_match):
        return False
    return path.repository.has(posixpath.dirname(last_match))


def lay_in_a_library(path: MissingPath) -> bool:
    """It ends a path in a copy of a library, which may come from a package manager now."""
    above = path.trace.path.removesuffix(path.trace.tail)
    return not path.is_bare and bool(re.search(_LIBRARY_FOLDER, above))


def is_in_an_imagined_tree(path: MissingPath) -> bool:
    """So much of its tree never existed that this entry did only by chance."""
    return path.page.has_in_imagined_tree(path.mention)


def may_be_told_as_history(path: MissingPath) -> bool:
    """The line was written after the removal, and may speak of it in words that were not read."""
    inside = f"{path.trace.path}/"
    is_known = any(inside.startswith(f"{gone}/") for gone in path.page.known_to_be_gone)
    is_hinted = path.page.is_in_other_language or speaks_of_change(path.mention.statement)
    return (is_known or is_hinted) and not path.was_once_true


def may_mean_its_double(path: MissingPath) -> bool:
    """It is gone from the root, but the line may mean the same path in a package."""
    if not path.trace.double:
        return False
    if path.is_bare or not path.was_once_true:
        return True
    package = path.trace.double.rpartition(f"/{path.trace.tail}")[0]
    # In `scripts/a.sh`, the word "scripts" does not speak of a package of that name.
    is_own_word = posixpath.basename(package) in path.trace.tail.split("/")
    return not is_own_word and speaks_of(path.mention.statement, package)


def may_mean_a_namesake(path: MissingPath) -> bool:
    """The name could mean anything, and nothing shows that it meant the path that is gone."""
    if not _is_vague(path) or path.is_in_inventory:
        return False
    if path.page_before_removal:
        return not path.was_named_while_there
    # If the page has been written since, only the name itself can tell.
    return not path.is_distinctive


def _is_vague(path: MissingPath) -> bool:
    mention = path.mention
    if path.is_bare or mention.name.startswith("/"):
        return True
    if mention.form == "code":
        return not has_extension(path.trace.path)
    # `auth/test` may be what a package exports, though a folder once ended so too.
    is_shortened = path.trace.path != path.trace.tail
    if is_shortened and re.fullmatch(_IMPORTABLE, mention.name):
        return True
    # In prose, a slash between plain words may mean "or": "which docs/examples to update".
    return mention.form == "word" and bool(re.fullmatch(_TWO_WORDS, mention.name))


def may_be_made_by_a_skill(path: MissingPath) -> bool:
    """It is a plain name in a skill, such as `plan.md`, whose files come and go."""
    if not path.is_in_skill or path.mention.form == "tree":
        return False
    return path.is_bare and not path.is_in_inventory and not path.is_distinctive


def may_be_a_later_pattern(path: MissingPath) -> bool:
    """It may be general advice, which was written after a path like it had gone."""
    # A sample holds a whole project, so any common path, such as `config/app.php`, was once there.
    lay_in_a_sample = re.search(_SAMPLE_FOLDER, path.trace.path.removesuffix(path.trace.tail))
    return bool(lay_in_a_sample or path.is_in_skill_or_tree) and not path.was_named_while_there
