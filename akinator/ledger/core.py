"""Rules, failures, the decision loop, lineage and orientation."""

from typing import TYPE_CHECKING

from akinator.ledger.operation import Operations, reads, subjects, writes

if TYPE_CHECKING:
    pass


class CoreOperations(Operations):
    init = writes(lambda: subjects.setup.repository.init)
    sync = writes(lambda: subjects.decisions.journal.sync)
    log = reads(lambda: subjects.decisions.journal.log)
    ids = reads(lambda: subjects.lineage.search.ids_starting)

    rules = reads(lambda: subjects.rules.listing.rules)
    add_rule = writes(lambda: subjects.rules.authoring.add)
    set_rule = writes(lambda: subjects.rules.authoring.change)
    retire_rule = writes(lambda: subjects.rules.authoring.retire)
    failures = reads(lambda: subjects.rules.failures.failures)
    add_failure = writes(lambda: subjects.rules.failures.add)
    failure_seen = writes(lambda: subjects.rules.failures.seen)
    caused = writes(lambda: subjects.rules.failures.caused)
    awaiting_evolution = reads(lambda: subjects.rules.evolution.awaiting)
    evolve = reads(lambda: subjects.rules.brief.brief)
    draft_successor = writes(lambda: subjects.rules.evolution.draft)
    keep_rule = writes(lambda: subjects.rules.evolution.keep)
    supersede = writes(lambda: subjects.rules.evolution.supersede)

    observe = writes(lambda: subjects.decisions.observations.observe)
    outcome = writes(lambda: subjects.decisions.observations.outcome)
    problems = reads(lambda: subjects.decisions.problems.problems)
    add_problem = writes(lambda: subjects.decisions.problems.add)
    set_problem = writes(lambda: subjects.decisions.problems.set_status)
    resolve_problem = writes(lambda: subjects.decisions.resolution.resolve)
    decide = writes(lambda: subjects.decisions.decisions.decide)
    act = writes(lambda: subjects.decisions.decisions.act)
    correct = writes(lambda: subjects.decisions.decisions.correct)

    graph = reads(lambda: subjects.lineage.graph.graph)
    show = reads(lambda: subjects.lineage.show.show)
    search = reads(lambda: subjects.lineage.search.search)
    orient = reads(lambda: subjects.orient.orient.orient)
    signals = reads(lambda: subjects.orient.signals.signals)
    mark_noise = writes(lambda: subjects.orient.noise.mark)
