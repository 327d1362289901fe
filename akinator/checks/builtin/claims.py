"""Claims in frontmatter, and the project's vocabulary, that cannot be read."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.store.index import RULES

BAD_CLAIM = Code(
    name="bad-claim",
    severity="error",
    summary="A claim in frontmatter cannot be read",
    help="An entry under `claims:` cannot be read. The message names the key to mend.",
)
BAD_VOCABULARY = Code(
    name="bad-vocabulary",
    severity="error",
    summary="The vocabulary in akinator.toml cannot be read",
    help="The `[vocabulary]` table of `akinator.toml` cannot be read. The message names the key "
    "to mend.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield what the conflict grammar refuses. It is slow to load, so its answer is cached."""
    ctx = inspection.ctx
    if not ctx.config.vocabulary and not any(rule.claims for rule in inspection.rules):
        return

    def ask_grammar() -> list[Finding]:
        from akinator.conflicts.claims import findings

        return findings(ctx)

    vocabulary = repr(ctx.config.vocabulary)
    for finding in ctx.index.cached("check-claims", RULES, list[Finding], ask_grammar, vocabulary):
        yield inspection.from_reader(finding)


CHECK = Check(find, [BAD_CLAIM, BAD_VOCABULARY])
