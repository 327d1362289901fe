"""Build look-up tables from the word lists, which are the TOML files in this folder."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

from akinator.conflicts.grammar.additions import Additions, read_additions
from akinator.conflicts.grammar.claims import NO_TERMS, Terms
from akinator.conflicts.grammar.parts import Part

# The words of a phrase, one by one.
Words = tuple[str, ...]


class Unit(NamedTuple):
    """A unit of measure. A second is of the kind "time", and 1,000 times the smallest such unit."""

    kind: str
    scale: float


class Setting(NamedTuple):
    """A circumstance, as one member of a group whose members never meet: Linux among systems."""

    group: int
    member: int


_NO_UNIT = Unit("", 1.0)
# The first group of settings in vocabulary.toml.
_LANGUAGES = 0


class Vocabulary:
    """Maps words and phrases to terms, one for each meaning, and knows how terms relate.

    A *rivalry* is a set of picks that exclude each other. It is named after them: "npm|yarn|pnpm".
    """

    def __init__(self, project: Mapping[str, Any] | None = None) -> None:
        additions = read_additions(project or {})
        lists = _packaged("vocabulary.toml")
        # The stemmer's own cache is turned off, since `_stems` is one.
        self._stem_word = Stemmer("english", 0).stemWord
        self._stems = _protected_stems(lists["unstemmed"])
        self.cased: dict[str, str] = lists["cased"]
        # Function words are looked up as spelled, and all others by their stems.
        self.grammar = _function_words()
        self.meanings: dict[Words, str] = {}

        # For a term, the rivalries in which it is a pick.
        self.rivalries: dict[str, list[str]] = {}
        # For a rivalry, the terms that only name the job: "package manager".
        self.jobs: dict[str, Terms] = {}
        # For a rivalry and a pick, all the picks on the same side.
        self.allies: dict[str, dict[str, Terms]] = {}
        # The rivalries of qualities, which compete only in one and the same thing.
        self.qualities: set[str] = set()
        # The rivalries of products, of which a project keeps one.
        self.products: set[str] = set()
        self.settings: dict[str, Setting] = {}
        # For a term, the kinds that it is one of: a password is a secret.
        self.broader: dict[str, Terms] = {}

        # The order matters. Each step may give words a new term, which the later steps then use.
        self._add_synonyms(lists["synonyms"], additions)
        self._add_rivalries(lists["opposites"], additions)
        self._add_settings(lists["settings"], additions)
        self._add_kinds(lists["kinds"], additions)

        # vocabulary.toml says what each of these lists is for.
        self.permission = self.terms(lists["permission"])
        self.pejorative = self.terms(lists["pejorative"])
        self.benefits = self.terms(lists["benefits"])
        self.vague = self.terms(lists["vague"]) | self.benefits
        self.common = self.terms(lists["common"])
        self.hollow = self.terms(lists["hollow"])
        self.sorts = self.terms(lists["sorts"])
        self.producing = self.terms(lists["producing"])
        self.headings = self.terms(lists["headings"]) | self.vague
        self.measures = self.terms(lists["measures"])
        self.numbered = self.terms(lists["numbered"])
        self.lifetimes = self.terms(lists["lifetimes"])
        self.files = {self.term(name): globs.split() for name, globs in lists["files"].items()}
        self.languages = frozenset(
            term for term, setting in self.settings.items() if setting.group == _LANGUAGES
        )

        noun_verbs = self.terms(lists["noun_verbs"])
        # The verbs that are seldom nouns.
        self.plain_verbs = self.terms(lists["verbs"]) - noun_verbs
        self.verbs = self.plain_verbs | noun_verbs | set(self._define_each(additions.verbs))
        self.units = self._units(lists["units"])
        self.longest_in_grammar = _longest_by_start(self.grammar)
        self.longest_in_meanings = _longest_by_start(self.meanings)

    def stem(self, word: str) -> str:
        """Return a lower-case word without its inflection."""
        if word not in self._stems:
            self._stems[word] = self._stem_word(word)
        return self._stems[word]

    def term(self, phrase: str) -> str:
        """Return the term of a word or phrase. One that no list has is known by its stems."""
        stems = self._stems_of(phrase)
        return self.meanings.get(stems) or " ".join(stems)

    def terms(self, phrases: str) -> Terms:
        """Return the terms of a list with commas."""
        return frozenset(map(self.term, phrases.split(",")))

    def unit(self, term: str) -> Unit:
        """Return the unit that a term names. Its kind is empty if the term names none."""
        return self.units.get(term, _NO_UNIT)

    def is_product(self, term: str) -> bool:
        """Return whether a term names a product that has rivals."""
        return not self.products.isdisjoint(self.rivalries.get(term, ()))

    def is_telling(self, terms: Terms) -> bool:
        """Return whether the terms say what a mandate is about, as one common word does not."""
        return len(terms) > 1 or not terms <= self.common

    def _stems_of(self, phrase: str) -> Words:
        return tuple(map(self.stem, _split(phrase)))

    def _define(self, spellings: list[str]) -> str:
        """Give the spellings one term, and return it. Their earlier synonyms take that term too."""
        phrases = [self._stems_of(spelling) for spelling in spellings]
        known = [self.meanings[phrase] for phrase in phrases if phrase in self.meanings]
        term = known[0] if known else " ".join(phrases[0])
        if absorbed := set(known) - {term}:
            phrases += [phrase for phrase, old in self.meanings.items() if old in absorbed]
        self.meanings |= dict.fromkeys(phrases, term)
        return term

    def _define_each(self, phrases: list[str]) -> list[str]:
        return [self._define([phrase]) for phrase in phrases]

    def _add_synonyms(self, lines: list[str], additions: Additions) -> None:
        for line in lines:
            self._define(line.split(","))
        for spellings in additions.synonyms:
            self._define(spellings)

    def _add_rivalries(self, opposites: list[str], additions: Additions) -> None:
        for line in opposites:
            self.qualities.add(self._add_rivalry(self._sides(line)))
        for table, lines in _packaged("rivals.toml").items():
            for job, line in lines.items():
                rivalry = self._add_rivalry(self._sides(line), job)
                if table == "formats":
                    self.qualities.add(rivalry)
                elif table == "tools":
                    self.products.add(rivalry)
        for picks in additions.opposites:
            self.qualities.add(self._add_plain_rivalry(picks))
        for picks in additions.rivals:
            self._add_plain_rivalry(picks)

    def _sides(self, line: str) -> list[list[str]]:
        """Return the terms on each side of a line such as "a, spelled so + its ally | b"."""
        sides = []
        for side in line.split("|"):
            sides.append([self._define(pick.split(",")) for pick in side.split(" + ")])
        return sides

    def _add_plain_rivalry(self, picks: list[str]) -> str:
        return self._add_rivalry([[term] for term in self._define_each(picks)])

    def _add_rivalry(self, sides: list[list[str]], job: str = "") -> str:
        """Record that the sides exclude each other, and return the rivalry's name."""
        rivalry = "|".join(side[0] for side in sides)
        self.jobs[rivalry] = self.terms(job) if job else NO_TERMS
        allies = self.allies.setdefault(rivalry, {})
        for side in sides:
            for term in side:
                self.rivalries.setdefault(term, []).append(rivalry)
                allies[term] = frozenset(side)
        return rivalry

    def _add_settings(self, lines: list[str], additions: Additions) -> None:
        groups = [line.split("|") for line in lines] + additions.settings
        for group, members in enumerate(groups):
            for member, names in enumerate(members):
                for term in self._define_each(names.split(",")):
                    self.settings[term] = Setting(group, member)

    def _add_kinds(self, kinds: dict[str, str], additions: Additions) -> None:
        for kind, things in kinds.items():
            self._add_kind(kind, things.split(","))
        for kind, own_things in additions.kinds.items():
            self._add_kind(kind, own_things)

    def _add_kind(self, kind: str, things: list[str]) -> None:
        broad = self._define(kind.split(","))
        for term in self._define_each(things):
            self.broader[term] = self.broader.get(term, NO_TERMS) | {broad}

    def _units(self, tables: dict[str, dict[str, float]]) -> dict[str, Unit]:
        units: dict[str, Unit] = {}
        for kind, table in tables.items():
            for names, scale in table.items():
                units |= dict.fromkeys(self.terms(names), Unit(kind, scale))
        return units


@cache
def _packaged(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _split(phrase: str) -> Words:
    return tuple(phrase.lower().replace("-", " ").split())


def _function_words() -> dict[Words, Part]:
    """Return the part of each word and phrase in grammar.toml."""
    table: dict[Any, str] = _packaged("grammar.toml")
    parts: dict[Words, Part] = {}
    for part, phrases in table.items():
        for phrase in phrases.split(","):
            parts[_split(phrase)] = part
    return parts


def _protected_stems(listed: str) -> dict[str, str]:
    """Return stems for the words that the stemmer would confuse with others."""
    stems = {}
    for word in listed.replace(",", " ").split():
        singular = word.removesuffix("s")
        # No real stem ends in this sign, so "production" can never meet "product".
        stems[singular] = f"{singular}="
        stems[f"{singular}s"] = f"{singular}="
    return stems


def _longest_by_start(phrases: Iterable[Words]) -> dict[Words, int]:
    """Return, for the first two words of each phrase, the length of the longest that starts so."""
    return {phrase[:2]: len(phrase) for phrase in sorted(phrases, key=len) if len(phrase) > 1}
