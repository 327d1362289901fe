"""Every name that `akinator` exports: the API, its errors, its choices and its results."""

from akinator.agents.turn import Told
from akinator.briefing.composing import Briefing
from akinator.briefing.planning import Step
from akinator.checks.loss import Loss
from akinator.conflicts.dismissals import Repeated
from akinator.conflicts.report import Conflict, Report
from akinator.conflicts.sides import Side
from akinator.dashboard.cards import Card, Citation, Cited
from akinator.dashboard.cuts import LeftOut
from akinator.dashboard.data import Dashboard, Ooda
from akinator.dashboard.remedies import Remedy
from akinator.decisions.command_outcomes import Verdict
from akinator.evaluation.attempts import CaseAttempt
from akinator.evaluation.candidates import CandidateManifest
from akinator.evaluation.faults import FaultInjectionRow
from akinator.evaluation.measures import ModelFigures, ResourceFigure
from akinator.evaluation.oracle import CandidateConduct, OracleMiss, WriteCounts
from akinator.evaluation.plant import PlantEffect
from akinator.evaluation.protocol import EvaluationBudget, ProposedAction
from akinator.evaluation.receipt import (
    ArmComparison,
    EarlierLedger,
    EvaluationArm,
    EvaluationReceipt,
)
from akinator.evaluation.replay import ReplayedAction, ReplayTranscript, TimedOutcome
from akinator.export.exporting import Drift, Export
from akinator.importers.git.importing import GitImport, ImportedFailure
from akinator.importers.junit.recording import ImportedTests, Sighting
from akinator.knowledge.listing import KnowledgeRow
from akinator.ledger import Ledger
from akinator.lineage.edges import Fold
from akinator.lineage.graph import Graph
from akinator.lineage.nodes import Edge, Node
from akinator.lineage.search import Found, Hit
from akinator.lineage.show import Mention, Section, Shown
from akinator.model.choices import (
    EntryType,
    EvaluationContext,
    KnowledgeKind,
    KnowledgeStatus,
    OutcomeResult,
    ProblemStatus,
    RoleName,
)
from akinator.model.debts import Debt
from akinator.model.documents import Commits
from akinator.model.entries import Entry, Role
from akinator.model.errors import Fault, LedgerError, Refusal
from akinator.model.findings import Commit, Finding, TextEdit
from akinator.model.patterns import Forbidden, Violation
from akinator.model.results import Recorded
from akinator.orient.first_look import FirstLook, Suggestion
from akinator.orient.incidents import Incident
from akinator.orient.orient import Orientation
from akinator.orient.signals import Signal
from akinator.playbook.audits import UnansweredAudit
from akinator.playbook.bounds import ErrorBound
from akinator.playbook.cases import CaseSequel, PlaybookCase
from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.exchange import PlaybookExchange
from akinator.playbook.fleet.collecting import CollectedReports
from akinator.playbook.fleet.standalone import StandaloneRouter
from akinator.playbook.learning.proposing import PlaybookProposals, WithheldProposal
from akinator.playbook.recording import RecordedCases
from akinator.playbook.replay import ReplayDisagreement, RuleReplay
from akinator.playbook.router import Router
from akinator.playbook.situations import Situation
from akinator.playbook.status import PlaybookRuleStatus, PlaybookStatus
from akinator.review.review import Citing, Decision, Review
from akinator.review.rule_changes import RuleChange, Version
from akinator.review.stakes import Governing, PastFailure, QuotedMandate
from akinator.review.trust import Widening
from akinator.rules.brief import Brief
from akinator.rules.failures.listing import FailureRow
from akinator.rules.listing import RuleRow
from akinator.rules.offers import PatternOffer
from akinator.rules.proving import BlockedCommit, FailureProof, RuleProof
from akinator.rules.waived_cases import WaivedCase
from akinator.store.gaps import Gap, PartialViewWarning
from akinator.store.inventory import Inventory, SkippedFile
from akinator.store.scrubbing import Scrubbed
from akinator.store.syncing import Synced
from akinator.trials.association import Association
from akinator.trials.comparison import Change, Comparison, ResultGroup, Run, TrackRecord
from akinator.trials.effect import Effect
from akinator.trials.recurrence import Recurrence

__all__ = [
    "ArmComparison",
    "Association",
    "BlockedCommit",
    "Brief",
    "Briefing",
    "CandidateConduct",
    "CandidateManifest",
    "Card",
    "CaseAttempt",
    "CaseSequel",
    "Change",
    "Citation",
    "Cited",
    "Citing",
    "CollectedReports",
    "Commit",
    "Commits",
    "Comparison",
    "Conflict",
    "Dashboard",
    "Debt",
    "Decision",
    "Drift",
    "EarlierLedger",
    "Edge",
    "Effect",
    "Entry",
    "EntryType",
    "ErrorBound",
    "EvaluationArm",
    "EvaluationBudget",
    "EvaluationContext",
    "EvaluationReceipt",
    "Export",
    "FailureProof",
    "FailureRow",
    "Fault",
    "FaultInjectionRow",
    "Finding",
    "FirstLook",
    "Fold",
    "Forbidden",
    "Found",
    "Gap",
    "GitImport",
    "Governing",
    "Graph",
    "Hit",
    "ImportedFailure",
    "ImportedTests",
    "Incident",
    "Inventory",
    "KnowledgeKind",
    "KnowledgeRow",
    "KnowledgeStatus",
    "Ledger",
    "LedgerError",
    "LeftOut",
    "Loss",
    "Mention",
    "ModelFigures",
    "Node",
    "Ooda",
    "OracleMiss",
    "Orientation",
    "OutcomeResult",
    "PartialViewWarning",
    "PastFailure",
    "PatternOffer",
    "PlantEffect",
    "PlaybookAnswer",
    "PlaybookCase",
    "PlaybookExchange",
    "PlaybookProposals",
    "PlaybookRuleStatus",
    "PlaybookStatus",
    "ProblemStatus",
    "ProposedAction",
    "QuotedMandate",
    "Recorded",
    "RecordedCases",
    "Recurrence",
    "Refusal",
    "Remedy",
    "Repeated",
    "ReplayDisagreement",
    "ReplayTranscript",
    "ReplayedAction",
    "Report",
    "ResourceFigure",
    "ResultGroup",
    "Review",
    "Role",
    "RoleName",
    "Router",
    "RuleChange",
    "RuleProof",
    "RuleReplay",
    "RuleRow",
    "Run",
    "Scrubbed",
    "Section",
    "Shown",
    "Side",
    "Sighting",
    "Signal",
    "Situation",
    "SkippedFile",
    "StandaloneRouter",
    "Step",
    "Suggestion",
    "Synced",
    "TextEdit",
    "TimedOutcome",
    "Told",
    "TrackRecord",
    "UnansweredAudit",
    "Verdict",
    "Version",
    "Violation",
    "WaivedCase",
    "Widening",
    "WithheldProposal",
    "WriteCounts",
]
