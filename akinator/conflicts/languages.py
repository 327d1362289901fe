"""Narrow a mandate's scope to the languages that it names: "use tabs in Python files"."""

from collections.abc import Iterator

from akinator.conflicts.grammar import wording
from akinator.conflicts.grammar.claims import Choice, Claim, Claims, Stance
from akinator.conflicts.grammar.vocabulary import Vocabulary
from akinator.formats.scope import globs, overlap


def narrowed(scope: tuple[str, ...], claims: Claims, words: Vocabulary) -> tuple[str, ...]:
    """Return the part of a scope that holds files of the languages which the claims name.

    The scope stays whole if any claim names no language, or if it holds no such file.
    """
    file_names = []
    for language in sorted(_languages(claims, words)):
        file_names += words.files[language]
    if not file_names:
        return scope
    kept: list[str] = []
    for glob in scope or ("**",):
        kept += _only_files(glob, file_names)
    return tuple(kept) or scope


def _languages(claims: Claims, words: Vocabulary) -> set[str]:
    """Return the languages that all the claims are limited to, if they are."""
    languages: set[str] = set()
    for claim in claims:
        named = claim.settings & words.languages
        # A language that is written inside others, as SQL is, has no files of its own.
        if named and named <= words.files.keys():
            languages |= named
        elif not _is_second_form(claim):
            return set()
    return languages


def _is_second_form(claim: Claim) -> bool:
    """Return whether a claim only restates another, and may have lost the language on the way."""
    if isinstance(claim, Stance):
        return wording.is_whole(claim)
    return isinstance(claim, Choice)


def _only_files(glob: str, file_names: list[str]) -> Iterator[str]:
    """Yield globs for those files of a glob that have one of the names, such as `*.py`."""
    for plain in globs.expand(glob):
        folder, _, last = plain.rpartition("/")
        if last == "**":
            yield from (f"{plain}/{name}" for name in file_names)
        elif last == "*" and folder:
            yield from (f"{folder}/{name}" for name in file_names)
        elif overlap.example((plain,), [f"**/{name}" for name in file_names]):
            yield plain
