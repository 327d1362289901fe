"""Counting a sentence once, when both a tool's file and a numbered rule state it.

The numbered rule has it, and the file gives it up. The two are paired by their words each time that
either changes, so no line number is stored that could go out of date.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec import structs

from akinator.formats.markdown.restating import means_the_same_under, worded_for, wording
from akinator.model.documents import GivenUp, Mandate, Origin, Rule, Statement
from akinator.sources.registry import SOURCES, source_of

# Returns the rules with these ids, with supersession applied and adoption not.
Load = Callable[[Iterable[str]], list[Rule]]


class _Guide(NamedTuple):
    """A tool's file, its mandates by their wording, and the rule that has taken each so far."""

    rule: Rule
    by_wording: dict[str, list[Mandate]]
    takers: dict[Mandate, Rule]


def changed_by(adopted: list[Rule], load: Load) -> dict[str, Rule]:
    """Return, by file, each rule that reads differently because of these adopted rules."""
    guides: dict[str, list[_Guide]] = {}
    by_file: dict[str, _Guide] = {}
    changed: dict[str, Rule] = {}
    for first in adopted:
        if first.origin is None or not first.has_bound:
            continue
        file = first.origin.file
        if file not in guides:
            found = _files_to_search(file, load)
            guides[file] = [by_file.setdefault(rule.file, _guide(rule)) for rule in found]
        chain = _with_successors(first, load)
        for guide in guides[file]:
            for mandate in _adopted_sentences(guide, first.origin):
                _take(guide, mandate, first)
            for rule in chain:
                if _take_restated(guide, rule, first.origin):
                    changed[rule.file] = _stated_in(guide.rule, changed.get(rule.file, rule))
    for guide in by_file.values():
        if guide.takers:
            changed[guide.rule.file] = _without_taken(guide)
    return changed


def _files_to_search(file: str, load: Load) -> list[Rule]:
    """Return the rule in a file and, for a guide, those in the other guides of its folder.

    `CLAUDE.md` is often a copy of `AGENTS.md`, or is renamed to it.
    """
    files = {file}
    for home in {source.home(file) for source in SOURCES if source.is_guide(file)}:
        for source in SOURCES:
            files.update(posixpath.join(home, guide.path) for guide in source.guides)
    rules = load(f"rule/{name}" for name in files)
    return [rule for rule in rules if not source_of(rule).is_record]


def _guide(rule: Rule) -> _Guide:
    by_wording: dict[str, list[Mandate]] = {}
    for mandate in rule.mandates:
        by_wording.setdefault(wording(mandate.text), []).append(mandate)
    return _Guide(rule, by_wording, {})


def _with_successors(first: Rule, load: Load) -> list[Rule]:
    """Return a rule and the numbered rules that came after it, oldest first."""
    chain = [first]
    # The loop also takes the rules that are appended while it runs.
    for rule in chain:
        unseen = set(rule.successors).difference(known.id for known in chain)
        if unseen:
            chain += [later for later in load(unseen) if source_of(later).is_record]
    return chain


def _adopted_sentences(guide: _Guide, origin: Origin) -> Iterator[Mandate]:
    """Yield the mandates of a file that are the sentences of an origin."""
    for text in origin.mandates:
        yield from _copies(guide, text, origin.heading, origin)


def _copies(guide: _Guide, text: str, heading: str, origin: Origin) -> list[Mandate]:
    """Return the mandates of a file that say what a sentence says under its heading."""
    copies = guide.by_wording.get(wording(text), [])
    if origin.repeated:
        copies = [copy for copy in copies if copy.heading == origin.heading]
    return [copy for copy in copies if means_the_same_under(text, heading, copy.heading)]


def _take_restated(guide: _Guide, rule: Rule, origin: Origin) -> bool:
    """Take the sentences in which a file states a rule. Return whether it states all of it."""
    states_all = bool(rule.mandates)
    for mandate in rule.mandates:
        sentences = worded_for(guide.rule, rule, mandate)
        # Most mandates of a guide are single sentences, but a table's row is one whole.
        whole = _copies(guide, " ".join(sentences), mandate.heading, origin)
        for sentence in sentences:
            copies = whole or _copies(guide, sentence, mandate.heading, origin)
            for copy in copies:
                _take(guide, copy, rule)
            if not copies:
                states_all = False
    return states_all


def _take(guide: _Guide, mandate: Mandate, rule: Rule) -> None:
    """Give a sentence to a rule, unless one in force has it."""
    taker = guide.takers.get(mandate)
    if taker is None or not taker.in_force:
        guide.takers[mandate] = rule


def _stated_in(guide: Rule, rule: Rule) -> Rule:
    """Return a rule with the note that a file states it, if it does so wherever the rule holds."""
    if rule.scope == guide.scope:
        # The ledger's own format has no fields for these.
        rule = structs.replace(
            rule,
            on_request=guide.on_request,
            wider_scope=guide.wider_scope,
            excluded_agents=guide.excluded_agents,
        )
    elif guide.scope or guide.on_request:
        return rule
    statements = dict.fromkeys([*rule.stated_in, Statement(guide.file, guide.source)])
    tools = {*rule.also_loaded_by, *source_of(guide).loaded_by(guide.file), *guide.also_loaded_by}
    return structs.replace(rule, stated_in=tuple(statements), also_loaded_by=tuple(sorted(tools)))


def _without_taken(guide: _Guide) -> Rule:
    kept = []
    given_up = []
    for mandate in guide.rule.mandates:
        if taker := guide.takers.get(mandate):
            given_up.append(GivenUp(mandate, taker.id))
        else:
            kept.append(mandate)
    return structs.replace(guide.rule, mandates=tuple(kept), given_up=tuple(given_up))
