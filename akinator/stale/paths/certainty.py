"""Whether a path that is not there is a mistake that a maintainer would mend."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from akinator.stale.manifests import speaks_of
from akinator.stale.paths.lookup import SETTINGS_SAMPLES, PathLookup, Trace
from akinator.stale.paths.mentions import (
    PathMention,
    has_extension,
    is_called_an_address,
    is_installed,
    is_pointed_to,
)
from akinator.stale.presence import is_example, is_history, presence
from akinator.stale.repository import Repository, folders_of
from akinator.stale.statements import ListPlace

_MADE_UP = (
    r"(?i:example|sample|dummy|specific|filename|new[-_]?(?:feature|file|module))"
    r"|\bfeature[-_]?\w\b|[Ff]eature[A-Z]|/path/|\b[NX]\b"
)
# A hidden folder holds what each user sets up.
_EACH_USERS_OWN = r"\.(?!github/)"
_WHERE_TO_PUT = r"(?i)\b(?:add|adding|put|place|store|stored|copy|move|goes|go|belongs?|should)\b"
# Three words or more, as in `rate-limit-banner.tsx` or `RateLimitBanner.tsx`.
_DISTINCTIVE = r"[A-Za-z][a-z]+(?:[-_A-Z][a-z]+){2,}(?:\.[a-z]+)+"
# In prose, a slash between plain words may mean "or": "which docs/examples to update".
_TWO_WORDS = r"(?!src/|lib/)[a-z]+/[a-z]+"
_HEADING_OF_A_GOAL = r"(?im)^#+ .*\b(?:target|proposed|planned) (?:\w+ )?(?:structure|layout)\b"
# With fewer of its folders in place, a path is as likely to be any other project's.
_FOLDERS_THAT_ANCHOR = 2
# A folder is a tray if this many commits took files from it, and the last took only a small share.
_TRAY_COMMITS = 5
_TRAY_LAST_SHARE = 0.25
# A tree with fewer true entries than this may show a pattern to follow.
_TRUE_ENTRIES = 3
# One real path in a list, such as `README.md`, is there by chance.
_REAL_ITEMS = 2
_GUIDES = ("AGENTS.md", "CLAUDE.md")


class Traced(NamedTuple):
    mention: PathMention
    trace: Trace


class Certainty:
    """Weighs the paths of one page, which bear witness for and against each other."""

    def __init__(
        self, repository: Repository, lookup: PathLookup, on_page: Sequence[Traced]
    ) -> None:
        self._repository = repository
        self._lookup = lookup
        self._on_page = on_page
        self._earlier_texts: dict[str, str] = {}

    def holds(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether the finding is certain, and not only possible."""
        statement = mention.statement
        if statement.page.is_for_others or is_installed(mention):
            return False
        if mention.form in ("link", "import"):
            return self._is_dead_link(mention, trace)
        may_be_made = not self._was_a_place(mention, trace)
        if presence(statement, mention.name, is_file=may_be_made) != "present":
            return False
        if mention.form == "tree" and self._is_generic_layout(self._same_tree(mention)):
            return False
        if trace.fate == "removed":
            return self._was_left_behind(mention, trace)
        if trace.fate == "respelled":
            return _is_spelled_as_a_path(mention, trace)
        return self._was_never_right(mention, trace)

    def _was_a_place(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a removed folder is where to make things: "Write tests in `tests/`"."""
        if trace.fate != "removed" or trace.path in self._repository.history.removed:
            return False
        return bool(re.search(r"\b(?:in|under) \W*$", mention.text_before))

    def _was_once_true(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether the line was on the page, as it is now, before the path was removed."""
        return mention.statement.text.strip() in self._page_before(mention, trace)

    def _is_in_inventory(self, mention: PathMention) -> bool:
        """Return whether a path opens an item in a list whose other items open with real ones."""
        statement = mention.statement
        return statement.is_entry_for(mention.name) and statement.list_place in self._inventories

    @cached_property
    def _inventories(self) -> set[ListPlace]:
        """The lists and tables in which several entries, and most of them, are or were real."""
        entries: Counter[ListPlace] = Counter()
        real: Counter[ListPlace] = Counter()
        for mention, trace in self._on_page:
            if mention.statement.is_entry_for(mention.name):
                entries[mention.statement.list_place] += 1
                real[mention.statement.list_place] += trace.fate in ("there", "removed")
        return {
            section
            for section, count in real.items()
            if count >= _REAL_ITEMS and count > entries[section] / 2
        }

    def _same_tree(self, mention: PathMention) -> list[Traced]:
        block = mention.statement.block
        return [each for each in self._on_page if each.mention.statement.block is block]

    def _is_generic_layout(self, drawn: Sequence[Traced]) -> bool:
        """Return whether most of what a tree draws never existed, so the rest match by chance."""
        # Every project has a `lib` or a `src`, so only the ends of the branches bear witness.
        folders = folders_of(each.trace.tail for each in drawn)
        ends = {each.trace for each in drawn if each.trace.tail not in folders}
        return sum(trace.fate in ("unknown", "foreign") for trace in ends) > len(ends) / 2

    def _is_dead_link(self, mention: PathMention, trace: Trace) -> bool:
        """A link is there to be followed, whatever its sentence says, unless it shows a syntax."""
        if trace.fate != "unknown":
            return True
        statement = mention.statement
        if is_example(statement, mention.name) or re.search(_MADE_UP, trace.tail):
            return False
        # From a site's root, it may be the address of a page.
        is_address = mention.name.startswith("/") or mention.name.endswith(".html")
        return not is_address and presence(statement, mention.name) != "doubtful"

    def _was_left_behind(self, mention: PathMention, trace: Trace) -> bool:
        if self._is_tray(trace.path):
            return False
        if trace.double:
            return self._was_moved_away(mention, trace)
        if self._is_sample_argument(mention, trace):
            return False
        is_vague = "/" not in trace.tail or mention.name.startswith("/")
        if mention.form == "code" and not has_extension(trace.path):
            is_vague = True
        if mention.form == "word" and re.fullmatch(_TWO_WORDS, mention.name):
            is_vague = True
        if is_vague and not self._meant_what_is_gone(mention, trace):
            return False
        if any(f"{trace.path}/".startswith(f"{path}/") for path in self._known_to_be_gone):
            return self._was_once_true(mention, trace)
        return True

    def _is_sample_argument(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a skill's command takes a path that was gone before the skill came."""
        is_argument = mention.form == "code" and not is_pointed_to(mention)
        if not is_argument or mention.statement.page.kind != "skill":
            return False
        # A path as short as `src/App.tsx` matches an old file by chance.
        return trace.tail.count("/") == 1 and not self._page_before(mention, trace)

    def _was_moved_away(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a line still gives a path from the root, though it is in a package now."""
        if "/" not in trace.tail or not self._was_once_true(mention, trace):
            return False
        package = trace.double.rpartition(f"/{trace.tail}")[0]
        return not speaks_of(mention.statement, package)

    def _meant_what_is_gone(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a short name, which may mean anything, meant the path that is gone."""
        if self._is_in_inventory(mention):
            return True
        before = self._page_before(mention, trace)
        # A skill names the files that it makes, such as `plan.md`, which come and go.
        if before and mention.statement.page.kind != "skill":
            return mention.name in before
        # If the page has been written since, only the name itself can tell.
        return bool(re.fullmatch(_DISTINCTIVE, mention.name))

    @cached_property
    def _known_to_be_gone(self) -> set[str]:
        """The paths of which the page itself says, somewhere, that they were removed."""
        return {
            trace.path
            for mention, trace in self._on_page
            if trace.fate == "removed" and is_history(mention.statement, mention.name)
        }

    def _page_before(self, mention: PathMention, trace: Trace) -> str:
        """Return the page as it was just before the path was removed."""
        commit = self._lookup.removals[trace.path].commit
        before = f"{commit.id}^" if commit.id else "HEAD"
        if before in self._earlier_texts:
            return self._earlier_texts[before]
        folder, name = posixpath.split(mention.statement.page.file)
        # Many a guide has changed its name from one of these to the other.
        names = _GUIDES if name in _GUIDES else (name,)
        files = [f"{before}:./{posixpath.join(folder, each)}" for each in names]
        read = self._repository.history.contents
        text = "".join(read(files))
        if not text:
            text = "".join(read([f"{before}:{path}" for path in self._earlier_paths]))
        self._earlier_texts[before] = text
        return text

    @cached_property
    def _earlier_paths(self) -> set[str]:
        """Where the page has been, if it was moved."""
        file = self._on_page[0].mention.statement.page.file
        return {writing.path for writing in self._repository.history.blame(file)}

    def _is_tray(self, path: str) -> bool:
        """Return whether files pass through a folder, which git forgets whenever it is empty."""
        if path in self._repository.history.removed or "/" not in path:
            return False
        files_by_commit = Counter(
            removal.commit
            for file, removal in self._repository.history.removed.items()
            if file.startswith(f"{path}/")
        )
        last_share = files_by_commit[self._lookup.removals[path].commit] / files_by_commit.total()
        return len(files_by_commit) >= _TRAY_COMMITS and last_share <= _TRAY_LAST_SHARE

    def _was_never_right(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a path that never existed is meant as one that does."""
        statement = mention.statement
        if trace.tail in SETTINGS_SAMPLES:
            return True
        if re.match(_EACH_USERS_OWN, trace.path) or re.search(_MADE_UP, trace.tail):
            return False
        # Only a folder that once served an address shows that addresses are files here.
        if is_called_an_address(mention):
            return False
        is_skill = statement.page.kind == "skill"
        # A skill that fetches other code may be speaking of that.
        if is_skill and "git clone " in self._page_text:
            return False
        if self._is_in_inventory(mention):
            return True
        if mention.form == "tree":
            # A skill's tree shows what it makes, or a layout to follow.
            return not is_skill and self._is_drawn_as_real(mention)
        return self._is_meant_as_real(mention, trace)

    @cached_property
    def _page_text(self) -> str:
        return self._repository.read(self._on_page[0].mention.statement.page.file)

    def _is_drawn_as_real(self, mention: PathMention) -> bool:
        """Return whether a tree is mostly true, and is no goal, nor optional at this entry."""
        if re.search(_HEADING_OF_A_GOAL, self._page_text):
            return False
        tree = self._same_tree(mention)
        for folder, _ in tree:
            is_above = mention.path.startswith(f"{folder.path.rstrip('/')}/")
            if is_above and presence(folder.statement, folder.name) == "doubtful":
                return False
        return _mostly_real(tree, least=_TRUE_ENTRIES)

    def _is_meant_as_real(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether prose or a command gives a path that never existed as one to use."""
        has_its_folder = posixpath.dirname(trace.path) in self._lookup.present
        is_skill = mention.statement.page.kind == "skill"
        if is_pointed_to(mention) and (has_its_folder or not is_skill):
            return True
        if mention.form == "code" or re.search(_WHERE_TO_PUT, mention.text_before):
            return False
        in_prose = [each for each in self._on_page if each.mention.form != "code"]
        witnesses = [each for each in in_prose if "/" in each.trace.tail]
        # Many skills are general advice, so one has to show that it knows this repository.
        if self._is_anchored(trace):
            return _mostly_real(witnesses, least=int(is_skill))
        is_file_in_folder = has_its_folder and "/" in trace.tail and has_extension(trace.tail)
        return is_file_in_folder and not is_skill and _mostly_real(witnesses, least=0)

    def _is_anchored(self, trace: Trace) -> bool:
        names = trace.tail.split("/")
        anchor = trace.path.removesuffix(trace.tail) + "/".join(names[:_FOLDERS_THAT_ANCHOR])
        return len(names) > _FOLDERS_THAT_ANCHOR and anchor in self._repository.folders


def _is_spelled_as_a_path(mention: PathMention, trace: Trace) -> bool:
    """Return whether a name's letter case matters, unlike a title's or another project's."""
    if mention.form == "word":
        return "/" in trace.tail and has_extension(trace.tail)
    return "/" in trace.tail or mention.statement.page.kind != "skill"


def _mostly_real(traced: Sequence[Traced], *, least: int) -> bool:
    """Return whether these paths describe this repository, and not a plan or a pattern."""
    real = sum(each.trace.fate in ("there", "removed") for each in traced)
    unknown = sum(each.trace.fate == "unknown" for each in traced)
    return real >= least and real >= unknown - 1
