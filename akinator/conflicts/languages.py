"""A mandate that names a language governs only that language's files: "use tabs in Python files"."""

from collections.abc import Iterator, Sequence

from akinator.conflicts.grammar.types import Choice, Claim, Stance
from akinator.conflicts.grammar.vocabulary import Vocabulary
from akinator.conflicts.grammar.wording import WHOLE
from akinator.formats.scope import globs, overlap


def narrowed(scope: tuple[str, ...], claims: Sequence[Claim], words: Vocabulary) -> tuple[str, ...]:
    """The scope stays whole if any claim names no language, or if it holds no file of those named."""
    if not any(claim.settings for claim in claims):
        return scope
    names: set[str] = set()
    for claim in claims:
        languages = claim.settings & words.languages
        if languages and languages <= words.files.keys():
            names |= languages
        elif not _repeats(claim):
            return scope
    files = [name for language in sorted(names) for name in words.files[language]]
    return tuple(it for glob in scope or ("**",) for it in _within(glob, files)) or scope


def _repeats(claim: Claim) -> bool:
    """Whether it only puts another claim in a second form, which may have lost the language."""
    return isinstance(claim, Choice) or (isinstance(claim, Stance) and claim.head.startswith(WHOLE))


def _within(glob: str, files: list[str]) -> Iterator[str]:
    for each in globs.expand(glob):
        folder, _, last = each.rpartition("/")
        if last == "**":
            yield from (f"{each}/{name}" for name in files)
        elif last == "*" and folder:
            yield from (f"{folder}/{name}" for name in files)
        elif files and overlap.example((each,), [f"**/{name}" for name in files]):
            yield each
