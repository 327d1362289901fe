"""Whether a path that is not there is a mistake that a maintainer would mend.

It is, unless there is a reason for doubt. Each reason is a function, and `_reasons_for` lists
which of them apply to a link, to a path that was removed, and to one that never existed.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable

from akinator.stale.manifests import speaks_of
from akinator.stale.paths import mentions
from akinator.stale.paths.lookup import SETTINGS_SAMPLES
from akinator.stale.paths.mentions import has_extension
from akinator.stale.paths.missing import MissingPath
from akinator.stale.presence import is_example, presence
from akinator.stale.symbols.code import is_code

Doubt = Callable[[MissingPath], bool]

_MADE_UP = (
    r"(?i:example|sample|dummy|specific|filename|new[-_]?(?:feature|file|module))"
    r"|\bfeature[-_]?\w\b|[Ff]eature[A-Z]|/path/|\b[NX]\b"
)
# A row, an item, a mark or a label opens a line of a report, and no command.
_REPORT_LINE = r"\s*(?:[^\w\s$>#./]|\d+[.)] |[\w ]+[:\uff1a] )"
_HIDDEN_FOLDER = r"\.(?!github/)"
_ON_A_MACHINE = r"/(?:app|code|etc|home|mnt|opt|root|srv|tmp|usr|var|workspaces?|Users)/"
_WHERE_TO_PUT = r"(?i)\b(?:add|adding|put|place|store|stored|copy|move|goes|go|belongs?|should)\b"
_TWO_WORDS = r"(?!src/|lib/)[a-z]+/[a-z]+"
_SAMPLE_FOLDER = r"(?:^|/)(?:examples?|samples?|demos?|fixtures?|templates?|testdata|vendor)/"
# With fewer of its folders in place, a path is as likely to be any other project's.
_FOLDERS_THAT_ANCHOR = 2
# A folder is a tray if this many commits took files from it, and the last took only a small share.
_TRAY_COMMITS = 5
_TRAY_LAST_SHARE = 0.25


def is_certain(path: MissingPath) -> bool:
    """Return whether the finding is certain, and not only possible."""
    return not any(applies(path) for applies in _reasons_for(path))


def _reasons_for(path: MissingPath) -> list[Doubt]:
    """Return the reasons to doubt this kind of finding. Those that ask git come last."""
    fate = path.trace.fate
    if path.mention.form in ("link", "import"):
        # A link is there to be followed, whatever its sentence says.
        if fate == "unknown":
            return [_is_for_others, _is_made_up, _shows_how_to_link, _may_be_a_web_page]
        return [_is_for_others]
    of_any_path = [_is_for_others, _is_a_package, _is_excused, _is_sample_output, _is_elsewhere]
    if fate == "respelled":
        return [*of_any_path, _is_a_title]
    if fate == "removed":
        return [
            *of_any_path,
            _is_a_tray,
            _is_in_an_imagined_tree,
            _may_be_told_as_history,
            _may_mean_its_double,
            _may_mean_a_namesake,
            _may_be_made_by_a_skill,
            _may_be_a_later_pattern,
        ]
    return [
        *of_any_path,
        _is_in_other_language,
        _may_be_a_pattern,
        _is_made_up,
        _is_on_a_users_machine,
        _is_said_in_passing,
    ]


# Reasons to doubt any path.


def _is_for_others(path: MissingPath) -> bool:
    """The page is published, copied in or archived."""
    return path.mention.statement.page.is_for_others


def _is_a_package(path: MissingPath) -> bool:
    """The line installs it, as in `npm i chart.js`."""
    return mentions.is_installed(path.mention)


def _is_excused(path: MissingPath) -> bool:
    """Its sentence makes it an example, a plan or something to create."""
    mention = path.mention
    # "Write tests in `tests/`" makes the tests, and takes the folder for granted.
    is_a_place = path.is_removed_folder and re.search(r"\b(?:in|under) \W*$", mention.text_before)
    return presence(mention.statement, mention.name, is_file=not is_a_place) != "present"


def _is_sample_output(path: MissingPath) -> bool:
    """It stands in a fence that shows what a skill is to report."""
    statement = path.mention.statement
    if not path.is_in_skill or path.mention.form != "code":
        return False
    is_plain_fence = statement.block.is_fence and statement.block.language in ("", "text")
    return is_plain_fence and bool(re.match(_REPORT_LINE, statement.text))


def _is_elsewhere(path: MissingPath) -> bool:
    """The page says where to look: in a package that has it, or in another project's folder."""
    from_bases = [posixpath.join(base, path.trace.tail) for base in path.page.bases]
    return any(map(path.repository.has, from_bases)) or path.page.is_placed_abroad(path.mention)


# Reasons to doubt a path that is there in other letter case.


def _is_a_title(path: MissingPath) -> bool:
    """It may be a word, whose letter case is free, as in a diagram's "Frontend (Next.js)"."""
    mention = path.mention
    if mention.form == "tree" and not mention.name.endswith("/"):
        return not has_extension(mention.name)
    if mention.form == "word":
        return path.is_bare or not has_extension(path.trace.tail)
    return path.is_bare and path.is_in_skill


# Reasons to doubt a path that was removed.


def _is_a_tray(path: MissingPath) -> bool:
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


def _is_in_an_imagined_tree(path: MissingPath) -> bool:
    """So much of its tree never existed that this entry did only by chance."""
    return path.page.has_in_imagined_tree(path.mention)


def _may_be_told_as_history(path: MissingPath) -> bool:
    """The line was written after the removal, and may speak of it in words that were not read."""
    inside = f"{path.trace.path}/"
    is_known = any(inside.startswith(f"{gone}/") for gone in path.page.known_to_be_gone)
    return (is_known or _is_in_other_language(path)) and not path.was_once_true


def _may_mean_its_double(path: MissingPath) -> bool:
    """It is gone from the root, but the line may mean the same path in a package."""
    if not path.trace.double:
        return False
    if path.is_bare or not path.was_once_true:
        return True
    package = path.trace.double.rpartition(f"/{path.trace.tail}")[0]
    # In `scripts/a.sh`, the word "scripts" does not speak of a package of that name.
    is_own_word = posixpath.basename(package) in path.trace.tail.split("/")
    return not is_own_word and speaks_of(path.mention.statement, package)


def _may_mean_a_namesake(path: MissingPath) -> bool:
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
    # In prose, a slash between plain words may mean "or": "which docs/examples to update".
    return mention.form == "word" and bool(re.fullmatch(_TWO_WORDS, mention.name))


def _may_be_made_by_a_skill(path: MissingPath) -> bool:
    """It is a plain name in a skill, such as `plan.md`, whose files come and go."""
    if not path.is_in_skill or path.mention.form == "tree":
        return False
    return path.is_bare and not path.is_in_inventory and not path.is_distinctive


def _may_be_a_later_pattern(path: MissingPath) -> bool:
    """It may be general advice, which was written after a path like it had gone."""
    # A sample holds a whole project, so any common path, such as `config/app.php`, was once there.
    lay_in_a_sample = re.search(_SAMPLE_FOLDER, path.trace.path.removesuffix(path.trace.tail))
    return bool(lay_in_a_sample or _may_be_a_pattern(path)) and not path.was_named_while_there


# Reasons to doubt a path that never existed.


def _is_in_other_language(path: MissingPath) -> bool:
    """The words that would excuse it can be read only in English."""
    return path.page.is_in_other_language


def _may_be_a_pattern(path: MissingPath) -> bool:
    """It stands in a skill or a tree. In real repositories, half of those were advice or a plan."""
    return path.is_in_skill or path.mention.form == "tree"


def _is_made_up(path: MissingPath) -> bool:
    """It has a name such as `sample.py` or `feature-a`."""
    tail = path.trace.tail
    return tail not in SETTINGS_SAMPLES and bool(re.search(_MADE_UP, tail))


def _is_on_a_users_machine(path: MissingPath) -> bool:
    """It is in a hidden folder, which each user sets up, or in a container."""
    if path.trace.tail in SETTINGS_SAMPLES:
        return False
    is_hidden = re.match(_HIDDEN_FOLDER, path.trace.path)
    return bool(is_hidden or re.match(_ON_A_MACHINE, path.mention.name))


def _is_said_in_passing(path: MissingPath) -> bool:
    """The reader is not sent to it, and it is not plainly a place in this repository."""
    mention = path.mention
    if path.trace.tail in SETTINGS_SAMPLES or mentions.is_pointed_to(mention):
        return False
    if mention.form != "span" or re.search(_WHERE_TO_PUT, mention.text_before):
        return True
    if mentions.is_called_an_address(mention):
        return True
    return not _is_anchored(path) or not path.page.is_mostly_real


def _is_anchored(path: MissingPath) -> bool:
    trace = path.trace
    names = trace.tail.split("/")
    anchor = trace.path.removesuffix(trace.tail) + "/".join(names[:_FOLDERS_THAT_ANCHOR])
    return len(names) > _FOLDERS_THAT_ANCHOR and anchor in path.repository.folders


def _shows_how_to_link(path: MissingPath) -> bool:
    """The link is an example, or leads to something optional."""
    statement, name = path.mention.statement, path.mention.name
    return is_example(statement, name) or presence(statement, name) == "doubtful"


def _may_be_a_web_page(path: MissingPath) -> bool:
    """The link starts at a site's root, or leads to a page that is built."""
    return path.mention.name.startswith("/") or path.mention.name.endswith(".html")
