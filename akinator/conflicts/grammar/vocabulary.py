"""The word lists, built into look-up tables. The lists themselves are data: the TOML files in this folder."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from Stemmer import Stemmer  # type: ignore[import-not-found]

from akinator.conflicts.grammar.types import NONE, Terms
from akinator.model.errors import Refusal

_LINES = ("synonyms", "opposites", "rivals", "settings")
_KEYS = (*_LINES, "kinds", "verbs")

Words = tuple[str, ...]


@cache
def _packaged(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _split(phrase: str) -> Words:
    return tuple(phrase.lower().replace("-", " ").split())


class Vocabulary:
    """Maps words and phrases to terms, one for each meaning, and knows how terms relate."""

    def __init__(self, project: Mapping[str, Any] | None = None) -> None:
        own, words = _checked(project or {}), _packaged("vocabulary.toml")
        self._stem = Stemmer("english", 0).stemWord
        unstemmed = [it.removesuffix("s") for it in words["unstemmed"].replace(",", " ").split()]
        self._stems: dict[str, str] = {
            word + ending: f"{word}=" for word in unstemmed for ending in ("", "s")
        }
        self.cased: dict[str, str] = words["cased"]
        self.grammar = {
            _split(phrase): part
            for part, text in _packaged("grammar.toml").items()
            for phrase in text.split(",")
        }
        self.meanings: dict[Words, str] = {}
        self.choices: dict[str, list[str]] = {}  # a term's lines of alternatives
        self.jobs: dict[str, Terms] = {}  # for each such line, the words that only name the job
        self.sides: dict[
            tuple[str, str], Terms
        ] = {}  # for a line and a term, all that is on the term's side
        self.needs_subject: set[str] = set()
        self.products: set[str] = set()  # the lines of which a project keeps one
        self.settings: dict[
            str, tuple[int, int]
        ] = {}  # the line that a term is on, and its place there
        self.broader: dict[str, Terms] = {}

        for line in words["synonyms"]:
            self._unite(line.split(","))
        for spellings in own["synonyms"]:
            self._unite(spellings)
        for line in words["opposites"]:
            self._add_choice(self._members(line), needs_subject=True)
        for table, lines in _packaged("rivals.toml").items():
            for job, line in lines.items():
                name = self._add_choice(self._members(line), job, needs_subject=table == "formats")
                self.products.update([name] if table == "tools" else [])
        for key in ("opposites", "rivals"):
            for members in own[key]:
                self._add_choice(
                    [[self._unite([it])] for it in members], needs_subject=key == "opposites"
                )
        for number, members in enumerate(
            [*(it.split("|") for it in words["settings"]), *own["settings"]]
        ):
            for place, member in enumerate(members):
                self.settings |= {self._unite([it]): (number, place) for it in member.split(",")}
        for kind, things in [
            *((k, v.split(",")) for k, v in words["kinds"].items()),
            *own["kinds"].items(),
        ]:
            broad = self._unite(kind.split(","))
            for thing in things:
                term = self._unite([thing])
                self.broader[term] = self.broader.get(term, NONE) | {broad}

        self.languages = frozenset(term for term, (line, _) in self.settings.items() if line == 0)
        self.permission = self.terms(words["permission"])
        self.pejorative = self.terms(words["pejorative"])
        self.benefits = self.terms(words["benefits"])
        self.vague = self.terms(words["vague"]) | self.benefits
        self.common = self.terms(words["common"])
        self.hollow = self.terms(words["hollow"])
        self.sorts = self.terms(words["sorts"])
        self.files = {
            self.term(language): names.split() for language, names in words["files"].items()
        }
        self.producing = self.terms(words["producing"])
        self.headings = self.terms(words["headings"]) | self.vague
        self.measures = self.terms(words["measures"])
        self.lifetimes = self.terms(words["lifetimes"])
        self.plain_verbs = self.terms(words["verbs"]) - self.terms(words["noun_verbs"])
        self.verbs = (
            self.plain_verbs
            | self.terms(words["noun_verbs"])
            | {self._unite([it]) for it in own["verbs"]}
        )
        self.units: dict[str, tuple[str, float]] = {
            term: (unit, factor)
            for unit, table in words["units"].items()
            for names, factor in table.items()
            for term in self.terms(names)
        }
        self.longest_grammar = _longest(self.grammar)
        self.longest_meaning = _longest(self.meanings)

    def stem(self, word: str) -> str:
        if (stem := self._stems.get(word)) is None:
            stem = self._stems[word] = self._stem(word)
        return stem

    def term(self, phrase: str) -> str:
        stems = tuple(map(self.stem, _split(phrase)))
        return self.meanings.get(stems) or " ".join(stems)

    def terms(self, phrases: str) -> Terms:
        return frozenset(map(self.term, phrases.split(",")))

    def _unite(self, spellings: list[str]) -> str:
        """Give the spellings one term. If any has a term already, all that share it join too."""
        keys = [tuple(map(self.stem, _split(it))) for it in spellings]
        known = [self.meanings[key] for key in keys if key in self.meanings]
        term = known[0] if known else " ".join(keys[0])
        if absorbed := set(known) - {term}:
            keys += [key for key, meaning in self.meanings.items() if meaning in absorbed]
        self.meanings |= dict.fromkeys(keys, term)
        return term

    def _members(self, line: str) -> list[list[str]]:
        return [
            [self._unite(it.split(",")) for it in side.split(" + ")] for side in line.split("|")
        ]

    def _add_choice(self, sides: list[list[str]], job: str = "", *, needs_subject: bool) -> str:
        name = "|".join([side[0] for side in sides])
        self.jobs[name] = self.terms(job) if job else NONE
        if needs_subject:
            self.needs_subject.add(name)
        for side in sides:
            for term in side:
                self.choices.setdefault(term, []).append(name)
                self.sides[name, term] = frozenset(side)
        return name


def _longest(phrases: Iterable[Words]) -> dict[Words, int]:
    """For the first two words of each phrase, the length of the longest phrase that starts so."""
    return {it[:2]: len(it) for it in sorted(phrases, key=len) if len(it) > 1}


def _checked(project: Mapping[str, Any]) -> dict[str, Any]:
    def refuse(cause: str, remedy: str) -> Refusal:
        return Refusal(f"[vocabulary] {cause}", remedy, file="akinator.toml")

    def is_words(value: object) -> bool:
        return isinstance(value, list) and all(
            isinstance(it, str) and re.search(r"\w", it) for it in value
        )

    own: dict[str, Any] = {key: [] for key in _KEYS} | {"kinds": {}} | dict(project)
    if unknown := sorted(own.keys() - _KEYS):
        raise refuse(f"has no key {unknown[0]!r}", f"Its keys are {', '.join(_KEYS)}.")
    for key in _LINES:
        if not isinstance(own[key], list) or not all(
            is_words(it) and len(it) > 1 for it in own[key]
        ):
            raise refuse(
                f"{key} must hold lists of two or more words",
                f'Write it as {key} = [["one", "other"]].',
            )
    if not isinstance(own["kinds"], dict) or not all(
        map(is_words, [list(own["kinds"]), *own["kinds"].values()])
    ):
        raise refuse(
            "kinds must map a word to a list of words",
            'Write it as kinds = { secret = ["licence key"] }.',
        )
    if not is_words(own["verbs"]):
        raise refuse("verbs must be a list of words", 'Write it as verbs = ["backfill"].')
    return own
