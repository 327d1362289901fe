"""What the speed benchmark runs in the repositories that are large in one way only."""

from akinator import Ledger
from benchmarks.ledgers import ORDERED_ITEMS, write
from benchmarks.workloads import Prepare, fixed, made, unique


def planning(ledger: Ledger) -> dict[str, Prepare]:
    """All the items that the rules of `build_orders` speak of, in the worst order."""
    return {"plan -": fixed("plan -", "\n".join(reversed(ORDERED_ITEMS)))}


def on_a_monorepo(ledger: Ledger) -> dict[str, Prepare]:
    """The commands whose work grows with the repository's files and history."""
    # It is a file with a fixed name, so that a kept repository has it only once.
    fields = "scope: teams/t1/**\nforbid:\n  - text: tuneStep49999"
    write(ledger.root / "rules/01-tuning.md", f"---\n{fields}\n---\n# Never tune in place\n")
    lines = {
        "check": "check",
        "first look": "",
        "orient": "orient",
        "check --since": "check --since HEAD~10",
        "review": "review HEAD~10",
        "import git": "import git --dry-run",
        "rule test": "rule test 01",
    }
    source = min(ledger.root.glob("teams/t1/*/src/*/*.ts"))

    def after_an_edit() -> str:
        # Each run replaces the last one's comment, so that a kept repository does not grow.
        text = source.read_text().partition("// Edited")[0]
        write(source, f"{text}// Edited {unique()}\n")
        return "check"

    workloads = {name: fixed(line) for name, line in lines.items()}
    return workloads | {"check, after an edit": made(after_an_edit)}
