"""The fixed sets of words that a caller chooses from."""

from typing import Literal

RoleName = Literal["owner", "supervisor", "worker"]
EntryType = Literal["observation", "problem", "decision", "act"]
ProblemStatus = Literal["open", "mitigating", "verifying", "resolved"]
OutcomeResult = Literal["confirmed", "failed", "acknowledged", "unknown"]
PatternKind = Literal["text", "regex", "code"]
StatementKind = Literal["revert", "fixes", "regression"]
KnowledgeKind = Literal["lesson", "fact", "constraint", "preference", "ban"]

# A file declares one of these. `superseded` is derived from the other files.
DeclaredKnowledgeStatus = Literal["candidate", "accepted", "retired"]
KnowledgeStatus = Literal[DeclaredKnowledgeStatus, "superseded"]

# Whether an evaluation puts its cases without the ledger's briefing, with it, or both ways.
EvaluationContext = Literal["none", "briefing", "both"]

# Why the conversation of a coding agent opens.
OpeningReason = Literal["startup", "clear", "compact", "resume", "fork"]

AgentName = Literal["claude", "codex", "gemini", "cursor", "copilot"]
