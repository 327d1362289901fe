"""Which rule files were read, and which files that look like one were not."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from operator import countOf

from msgspec import Struct

from akinator.model.results import counted
from akinator.sources.registry import BY_NAME, SOURCES
from akinator.store.areas import SKILL_NAME, area_of, usual_spelling
from akinator.store.context import Context
from akinator.store.index import RULES
from akinator.store.scanning import is_record_name
from akinator.store.schema import as_json

_LISTED = """
    SELECT path, EXISTS (SELECT 1 FROM docs WHERE file = n),
        EXISTS (SELECT 1 FROM findings WHERE file = n)
    FROM files WHERE area IN (SELECT value FROM json_each(?))"""
_UNREADABLE = "could not be read"


class SkippedFile(Struct, frozen=True, order=True):
    """A file that lies where rules do, or is imported, and that gave no rule."""

    file: str
    reason: str


class Inventory(Struct, frozen=True):
    """How many rule files of each source were read, and the files that were skipped."""

    read: dict[str, int]
    skipped: list[SkippedFile]
    # Skills hold no rules, and are read only for statements that are no longer true.
    skills: int = 0

    def in_words(self, *, with_skills: bool = False) -> list[str]:
        """Return a line on what was read, if anything was, and one for each reason to skip."""
        lines = []
        parts = [counted(count, BY_NAME[name].noun) for name, count in self.read.items()]
        if with_skills and self.skills:
            parts.append(counted(self.skills, "skill"))
        if parts:
            lines.append(f"Read {', '.join(parts)}.")
        files_by_reason: dict[str, list[str]] = {}
        for skipped in self.skipped:
            files_by_reason.setdefault(skipped.reason, []).append(skipped.file)
        # A finding or a warning has named each of these, with its cause.
        if unreadable := files_by_reason.pop(_UNREADABLE, []):
            lines.append(f"Skipped {counted(len(unreadable), 'file')} that {_UNREADABLE}.")
        for reason, (named, *others) in files_by_reason.items():
            if others:
                named += f" and {counted(len(others), 'other file')}"
            lines.append(f"Skipped {named}: {reason}.")
        return lines


def inventory(ctx: Context) -> Inventory:
    """Return what the rules of the ledger come from."""
    ctx.index.need_all_guides()
    ctx.index.need(*RULES)
    kinds = {path: stamp.kind for area in RULES for path, stamp in ctx.index.listing(area).items()}
    read: Counter[str] = Counter()
    reasons = dict(_passed_over(ctx))
    if ctx.index.imports:
        reasons |= ctx.index.imports.skipped
    for path, has_rule, has_finding in ctx.index.query(_LISTED, as_json(RULES)):
        reasons.pop(path, None)
        source = BY_NAME.get(kinds.get(path, ""))
        if source and has_rule:
            read[source.counts_as or source.name] += 1
        elif has_finding:
            reasons[path] = _UNREADABLE
        elif source and source.when_no_rule:
            reasons[path] = source.when_no_rule
    skipped = sorted(SkippedFile(file, reason) for file, reason in reasons.items())
    names = map(posixpath.basename, ctx.index.lister.searched)
    return Inventory(dict(read.most_common()), skipped, skills=countOf(names, SKILL_NAME))


def _passed_over(ctx: Context) -> Iterator[tuple[str, str]]:
    """Yield each file that the search met and that no source takes, with the reason."""
    met = set(ctx.index.lister.searched)
    for path in ctx.index.lister.searched:
        # Beside the file that agents look for, another spelling is only a link or a copy.
        if (usual := usual_spelling(path)) and usual not in met:
            name = posixpath.basename(usual)
            yield path, f"on Linux, agents find it only if it is named {name}"
        if not is_record_name(posixpath.basename(path).lower()) or area_of(ctx.config, path):
            continue
        for source in SOURCES:
            if reason := source.why_skipped(path, ctx.config):
                yield path, reason
                break
