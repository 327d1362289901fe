"""Whether a path that is not there is a mistake that a maintainer would mend."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from akinator.stale.manifests import speaks_of
from akinator.stale.paths.lookup import SETTINGS_SAMPLES, PathLookup, Trace
from akinator.stale.paths.mentions import (
    PathMention,
    has_extension,
    is_called_an_address,
    is_installed,
    is_pointed_to,
)
from akinator.stale.paths.page_paths import PagePaths, Traced
from akinator.stale.presence import is_example, presence
from akinator.stale.repository import Repository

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
# With fewer of its folders in place, a path is as likely to be any other project's.
_FOLDERS_THAT_ANCHOR = 2
# A folder is a tray if this many commits took files from it, and the last took only a small share.
_TRAY_COMMITS = 5
_TRAY_LAST_SHARE = 0.25
# A path in a machine or a container, as in `/var/www/html/bin/reset.sh`.
_ON_A_MACHINE = r"/(?:app|code|etc|home|mnt|opt|root|srv|tmp|usr|var|workspaces?|Users)/"
# These hold whole projects, so any common path, such as `config/app.php`, was once among them.
_SAMPLE_FOLDER = r"(?:^|/)(?:examples?|samples?|demos?|fixtures?|templates?|testdata|vendor)/"
_GUIDES = ("AGENTS.md", "CLAUDE.md")


class Certainty:
    """Weighs the paths of one page, which bear witness for and against each other."""

    def __init__(
        self, repository: Repository, lookup: PathLookup, on_page: Sequence[Traced]
    ) -> None:
        self._repository = repository
        self._lookup = lookup
        self._page = PagePaths(on_page)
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
        # The words that would excuse a name, such as "removed", can be read only in English.
        if self._page.is_in_other_language and trace.fate != "respelled":
            was_true = trace.fate == "removed" and self._was_once_true(mention, trace)
            return was_true and self._was_left_behind(mention, trace)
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
        if self._is_told_relative(trace):
            return False
        if trace.double:
            return self._was_moved_away(mention, trace)
        if _may_be_a_pattern(mention):
            return self._was_named_while_there(mention, trace)
        is_vague = "/" not in trace.tail or mention.name.startswith("/")
        if mention.form == "code" and not has_extension(trace.path):
            is_vague = True
        if mention.form == "word" and re.fullmatch(_TWO_WORDS, mention.name):
            is_vague = True
        if is_vague and not self._meant_what_is_gone(mention, trace):
            return False
        if _lay_in_a_sample(trace):
            return self._was_named_while_there(mention, trace)
        if any(f"{trace.path}/".startswith(f"{path}/") for path in self._page.known_to_be_gone):
            return self._was_once_true(mention, trace)
        return True

    def _was_named_while_there(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a skill or a tree had this name before the path was removed."""
        # A skill names the files that it makes, such as `plan.md`, which come and go.
        is_bare = "/" not in trace.tail and mention.form != "tree"
        if is_bare and not self._page.has_in_inventory(mention) and not _is_distinctive(mention):
            return False
        return mention.name in self._page_before(mention, trace)

    def _is_told_relative(self, trace: Trace) -> bool:
        """Return whether the page says that its paths start in a folder which has this one."""
        paths = [posixpath.join(base, trace.tail) for base in self._page.bases]
        return any(map(self._repository.has, paths))

    def _was_moved_away(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a line still gives a path from the root, though it is in a package now."""
        if "/" not in trace.tail or not self._was_once_true(mention, trace):
            return False
        package = trace.double.rpartition(f"/{trace.tail}")[0]
        return not speaks_of(mention.statement, package)

    def _meant_what_is_gone(self, mention: PathMention, trace: Trace) -> bool:
        """Return whether a short name, which may mean anything, meant the path that is gone."""
        if self._page.has_in_inventory(mention):
            return True
        if before := self._page_before(mention, trace):
            return mention.name in before
        # If the page has been written since, only the name itself can tell.
        return _is_distinctive(mention)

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
        file = self._page.file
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
        if _may_be_a_pattern(mention):
            return False
        if trace.tail in SETTINGS_SAMPLES:
            return True
        if re.match(_EACH_USERS_OWN, trace.path) or re.search(_MADE_UP, trace.tail):
            return False
        if re.match(_ON_A_MACHINE, mention.name):
            return False
        if is_pointed_to(mention):
            return True
        if mention.form != "span" or re.search(_WHERE_TO_PUT, mention.text_before):
            return False
        # Only a folder that once served an address shows that addresses are files here.
        if is_called_an_address(mention):
            return False
        return self._is_anchored(trace) and self._page.is_mostly_real

    def _is_anchored(self, trace: Trace) -> bool:
        names = trace.tail.split("/")
        anchor = trace.path.removesuffix(trace.tail) + "/".join(names[:_FOLDERS_THAT_ANCHOR])
        return len(names) > _FOLDERS_THAT_ANCHOR and anchor in self._repository.folders


def _is_spelled_as_a_path(mention: PathMention, trace: Trace) -> bool:
    """Return whether a name's letter case matters, unlike a title's or another project's."""
    # A diagram may name a layer, as in "Frontend (Next.js)".
    if mention.form == "tree" and not mention.name.endswith("/"):
        return has_extension(mention.name)
    if mention.form == "word":
        return "/" in trace.tail and has_extension(trace.tail)
    return "/" in trace.tail or mention.statement.page.kind != "skill"


def _may_be_a_pattern(mention: PathMention) -> bool:
    """Return whether a path stands in a skill or a tree, which often give advice or a plan.

    In real repositories, about half of the findings there were false unless the page had named
    the path before git saw it removed.
    """
    return mention.form == "tree" or mention.statement.page.kind == "skill"


def _lay_in_a_sample(trace: Trace) -> bool:
    """Return whether the name only ends a path that was in a sample or in copied code."""
    return bool(re.search(_SAMPLE_FOLDER, trace.path.removesuffix(trace.tail)))


def _is_distinctive(mention: PathMention) -> bool:
    return bool(re.fullmatch(_DISTINCTIVE, mention.name))
