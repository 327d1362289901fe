"""Knowledge, briefings and their effect."""

from typing import TYPE_CHECKING

from akinator.ledger.operation import Operations, reads, subjects, writes

if TYPE_CHECKING:
    import akinator.briefing.briefing
    import akinator.briefing.planning
    import akinator.knowledge.authoring
    import akinator.knowledge.upkeep
    import akinator.trials.comparison
    import akinator.trials.effect
    import akinator.trials.trials  # noqa: F401


class LessonsOperations(Operations):
    knowledge = reads(lambda: subjects.knowledge.upkeep.knowledge)
    add_knowledge = writes(lambda: subjects.knowledge.authoring.add)
    accept_knowledge = writes(lambda: subjects.knowledge.upkeep.accept)
    confirm_knowledge = writes(lambda: subjects.knowledge.upkeep.confirm)
    retire_knowledge = writes(lambda: subjects.knowledge.upkeep.retire)

    start = writes(lambda: subjects.briefing.briefing.start)
    extend_start = writes(lambda: subjects.briefing.briefing.extend)
    briefing = reads(lambda: subjects.briefing.briefing.preview)
    briefing_again = reads(lambda: subjects.briefing.briefing.again)
    plan = reads(lambda: subjects.briefing.planning.plan)

    trial = writes(lambda: subjects.trials.trials.begin)
    stop_trial = writes(lambda: subjects.trials.trials.stop)
    effect = reads(lambda: subjects.trials.effect.effect)
    compare = reads(lambda: subjects.trials.comparison.compare)
