"""Reasons to doubt that a path which never existed is meant as one that does."""

import re

from akinator.stale.paths.lookup import SETTINGS_SAMPLES
from akinator.stale.paths.mentions import is_called_an_address, is_pointed_to
from akinator.stale.paths.missing import MissingPath
from akinator.stale.presence import is_example, presence

_MADE_UP = (
    r"(?i:example|sample|dummy|specific|filename|new[-_]?(?:feature|file|module))"
    r"|\bfeature[-_]?\w\b|[Ff]eature[A-Z]|/path/|\b[NX]\b|^[A-Z]+_[A-Z_]+/"
)
_HIDDEN_FOLDER = r"\.(?!github/)"
_ON_A_MACHINE = r"/(?:app|code|etc|home|mnt|opt|root|srv|tmp|usr|var|workspaces?|Users)/"
_OWNER_AND_NAME = r"`[\w-]+/[\w-]+`(?:'s)? `$"
_WHERE_TO_PUT = r"(?i)\b(?:add|adding|put|place|store|stored|copy|move|goes|go|belongs?|should)\b"
# With fewer of its folders in place, a path is as likely to be any other project's.
_FOLDERS_THAT_ANCHOR = 2


def is_in_other_language(path: MissingPath) -> bool:
    """The words that would excuse it can be read only in English."""
    return path.page.is_in_other_language


def may_be_a_pattern(path: MissingPath) -> bool:
    """It stands in a skill or a tree. In real repositories, half of those were advice or a plan."""
    return path.is_in_skill_or_tree


def is_made_up(path: MissingPath) -> bool:
    """It has a name such as `sample.py` or `feature-a`."""
    tail = path.trace.tail
    return tail not in SETTINGS_SAMPLES and bool(re.search(_MADE_UP, tail))


def is_on_a_users_machine(path: MissingPath) -> bool:
    """It is in a hidden folder, which each user sets up, or in a container."""
    if path.trace.tail in SETTINGS_SAMPLES:
        return False
    is_hidden = re.match(_HIDDEN_FOLDER, path.trace.path)
    return bool(is_hidden or re.match(_ON_A_MACHINE, path.mention.name))


def may_be_in_another_repository(path: MissingPath) -> bool:
    """It starts with what looks like a repository's name, or follows one."""
    top = path.trace.tail.partition("/")[0]
    if "-" in top and not path.is_bare and not path.lookup.present.ending_in(top):
        return True
    return bool(re.search(_OWNER_AND_NAME, path.mention.text_before))


def is_made_on_the_page(path: MissingPath) -> bool:
    """Another line gives it as an example, or as something to create."""
    others = path.page.mentions_of(path.trace.path)
    return any(presence(other.statement, other.name) == "doubtful" for other in others)


def is_said_in_passing(path: MissingPath) -> bool:
    """The reader is not sent to it, and it is not plainly a place in this repository."""
    mention = path.mention
    if path.trace.tail in SETTINGS_SAMPLES or is_pointed_to(mention):
        return False
    if mention.form != "span" or re.search(_WHERE_TO_PUT, mention.text_before):
        return True
    if is_called_an_address(mention):
        return True
    return not _is_anchored(path) or not path.page.is_mostly_real


def _is_anchored(path: MissingPath) -> bool:
    trace = path.trace
    names = trace.tail.split("/")
    anchor = trace.path.removesuffix(trace.tail) + "/".join(names[:_FOLDERS_THAT_ANCHOR])
    return len(names) > _FOLDERS_THAT_ANCHOR and anchor in path.repository.folders


def shows_how_to_link(path: MissingPath) -> bool:
    """The link is an example, or leads to something optional."""
    statement, name = path.mention.statement, path.mention.name
    return is_example(statement, name) or presence(statement, name) == "doubtful"


def may_be_a_web_page(path: MissingPath) -> bool:
    """The link starts at a site's root, or leads to a page that is built."""
    return path.mention.name.startswith("/") or path.mention.name.endswith(".html")


def is_on_a_copied_page(path: MissingPath) -> bool:
    """Most of the page's links never led anywhere, as in a library's manual that was pasted in."""
    return path.page.has_mostly_unknown_links
