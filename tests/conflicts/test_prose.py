"""Other tools' files and ADRs: what is read as a ban, and what is too little for a conflict."""

import pytest

from akinator.conflicts.comparison.compare import strongest
from tests.conflicts.pairs import PARSER
from tests.conflicts.rule_files import ALWAYS, NEVER


def tier(one, other, genre="guide"):
    """Return the tier of two mandates, each a text or a text and its heading."""
    sides = [(side,) if isinstance(side, str) else side for side in (one, other)]
    ours, theirs = (PARSER.claims(*side, genre=genre) for side in sides)
    found = strongest(ours, theirs, PARSER.words)
    assert found == strongest(theirs, ours, PARSER.words)
    if found is None:
        return "none"
    return "conflict" if found.certain else "possible"


def guide(repo, name, text):
    repo.write(f".claude/rules/{name}.md", text)


@pytest.mark.parametrize("genre", ["rule", "guide"])
@pytest.mark.parametrize(
    "ban",
    [
        "❌ Never take the row lock",
        "❌ Take the row lock",
        "❌\ufe0f DON'T: Take the row lock",
        "DON\u2019T: take the row lock",
        "🚫 Do not take the row lock",
        "✗ Taking the row lock",
        "BAD: Taking the row lock",
        "❌ Bad - taking the row lock",
        "✅ DO: Skip the row lock",
        ("Take the row lock", "BAD"),
        ("Taking the row lock", "Common mistakes"),
        ("Taking the row lock", "Code smells and anti-patterns"),
        ("❌ Never take the row lock", "Do NOT"),
    ],
)
def test_a_marked_ban_agrees_with_a_ban_and_conflicts_with_a_demand(ban, genre):
    assert tier(ban, NEVER, genre) == "none"
    assert tier(ban, ALWAYS, genre) == "conflict"


@pytest.mark.parametrize(
    "demand",
    [
        "❌ DON'T: Skip the row lock",
        "❌ DON'T: Forget to take the row lock",
        ("✅ Take the row lock", "Anti-patterns"),
        ("Forgetting to take the row lock", "Common pitfalls"),
        ("Always take the row lock", "Common pitfalls"),
    ],
)
def test_the_opposite_of_a_mistake_is_a_demand(demand):
    assert tier(demand, ALWAYS) == "none"
    assert tier(demand, NEVER) == "conflict"


@pytest.mark.parametrize(
    "item",
    [("No row lock", "Anti-patterns"), ("Take the row lock", "Pitfalls"), f"❌ {ALWAYS}"],
)
def test_an_item_that_may_be_the_mistake_or_its_remedy_makes_no_conflict(item):
    assert "conflict" not in (tier(item, ALWAYS), tier(item, NEVER))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("A small chart: no database, no proxy", "Always use a proxy."),
        ("The chart is small, no proxy.", "Always use a proxy."),
        ("Exit code 1: retry the upload", "Never retry the upload."),
        ("Example: take the row lock", NEVER),
        (("Take the row lock", "Examples"), NEVER),
        ("Exception: take the row lock", NEVER),
        ("Row locks", NEVER),
        ("Follow the commit convention.", "Do not create commits."),
        ("Never bypass validation with type assertions.", "No type assertions."),
        ("Always use static imports.", "No mixed static imports."),
        ("Uses row locks throughout", NEVER),
        ("The importer always takes the row lock.", NEVER),
        ("Do not take the row lock here.", ALWAYS),
        ("Don't log and return errors.", "Always return errors."),
        ("Pages should look like:", "Pages should not look like:"),
        ("Use standard labels and annotations.", "Do not use loops, labels or jumps."),
        ("Group imports by module.", "Do not import modules."),
        ("Add or retain tests.", "Test deletion"),
        ("Start with phase 2.", "Start with phase 3."),
        ("Use `CamelCase` for types.", "Use PascalCase for types."),
        ("Run backend: `make api` → localhost:8000", "Run frontend: `make ui` → localhost:5173"),
        (
            "Risk levels: high (max 75%), medium (max 55%), low (max 35%)",
            "high level: max 75% | medium: max 55% | low: max 35%",
        ),
        ("Use consistent spacing.", "Use tabs."),
        (("❌ Row locks", "Reports"), (ALWAYS, "Billing")),
        ("Prefer writing 50 lines.", "Prefer 250 lines."),
        ("Use Apollo for data fetching.", "Use useResource for data fetching."),
        ("Only tickets go in the queue - never drafts.", "Label every draft."),
        ("A plugin must be bundled, and is then not a dependency.", "Declare every dependency."),
        ("Never rely on fixtures; create and delete rows in tests.", "Never rely on fixtures."),
        ("We added jobs that are quick and do not take the row lock.", ALWAYS),
        ("Tags are pushed by the release managers only.", "Push tags with `--follow-tags`."),
    ],
)
def test_prose_that_gives_no_order_or_shares_too_little_makes_no_conflict(one, other):
    assert tier(one, other) != "conflict"


@pytest.mark.parametrize("genre", ["rule", "guide"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Avoid `scan` unless justified.", "Enable security scans."),
        ("Never use `prisma` directly.", "Use Prisma."),
        ("Using the row lock is forbidden.", NEVER),
        ("Load tests are mandatory, not optional.", "Load tests are mandatory."),
        ("File it on board #28.", "File it on board #11."),
        ("Keep the two queues apart.", "Keep the three queues apart."),
        ("Never use `->>` on the column.", "Use `->` on the column."),
    ],
)
def test_these_make_no_conflict_in_any_file(one, other, genre):
    assert tier(one, other, genre) != "conflict"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Avoid enums.", "Use enums for states."),
        ("Never use `->>` on the column.", "Always use `->>` on the column."),
        ("Load tests are mandatory, not optional.", "Never write load tests."),
        ("Use Node 18.", "Node 22 is required."),
        ((NEVER, "Reports"), (ALWAYS, "Billing")),
        ("Use a queue, no polling.", "Always use polling."),
        ("Every write takes the row lock.", NEVER),
        ("Backfills must not lock rows.", ALWAYS),
        ("snake_case for functions", "Use camelCase for functions."),
        ("Max line length: 80", "Keep lines under 100 characters."),
        ("Use Sentry for error tracking.", "Use Rollbar for error tracking."),
    ],
)
def test_plain_orders_on_one_subject_conflict_in_prose(one, other):
    assert tier(one, other) == "conflict"


def test_the_ledgers_own_rules_are_taken_at_their_word():
    pair = ("Containers run as root.", "Never run containers as root.")
    assert (tier(*pair, "rule"), tier(*pair, "guide")) == ("conflict", "possible")


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("We will use dashboards.", "No dashboards.", "possible"),
        ("We will use YAML for configuration.", "We will use JSON Schema validation.", "none"),
        ("We will use Redis.", "We will not use Redis.", "conflict"),
        ("We will use Jest for tests.", "We will use Vitest for tests.", "conflict"),
        ("We will take the row lock.", NEVER, "conflict"),
        ("We use `Deferred`.", "We use a plain field rather than `Deferred`.", "possible"),
        ("We use `Deferred`.", "We must use a plain field, never `Deferred`.", "conflict"),
        ("We will use Jest.", "We will use Vitest rather than Jest.", "conflict"),
        ("We will create a new queue.", "No new queues", "possible"),
        ("We will use Lombok.", "No Lombok.", "conflict"),
    ],
)
def test_decision_records_meet_only_over_a_name_or_a_whole_subject(one, other, expected):
    assert tier(one, other, "decision") == expected


def test_decision_records_and_guides_are_read_as_prose(repo):
    repo.write("akinator.toml", 'adrs = ["docs/adr"]\n')
    for number, decision in enumerate(["We will use dashboards.", "No dashboards."], 1):
        text = f"# {number}. Choice\n\n## Status\n\nAccepted\n\n## Decision\n\n{decision}\n"
        repo.write(f"docs/adr/000{number}-choice.md", text)
    guide(repo, "a", "# A\n\n## Rules\n\n- Containers run as root.\n")
    guide(repo, "b", "# B\n\n- Never run containers as root.\n")
    found = repo.json("conflicts", "--possible")
    assert [match["tier"] for match in found] == ["possible", "possible"]
    assert any("they share only one word" in match["reason"] for match in found)


def test_marked_items_are_mandates_and_a_remedy_is_not_turned_round(repo):
    guide(repo, "a", f"# A\n\n- {ALWAYS}\n- Always sign release tags.\n")
    guide(repo, "b", "# B\n\n## Common mistakes\n\n- Taking the row lock\n- Slow builds\n")
    guide(repo, "c", "# C\n\n- BAD: row locks\n")
    guide(repo, "d", "# D\n\n## BAD\n\n- Row locks\n")
    guide(repo, "f", "# F\n\n## Disallowed\n\n- Never force a push.\n- Row locks\n")
    guide(repo, "e", "# E\n\n## Do NOT\n\n- Do not push unsigned work. Sign release tags.\n")
    opponents = [match["mandates"][1]["file"] for match in repo.json("conflicts")]
    assert sorted(opponents) == [f".claude/rules/{name}.md" for name in "bcdf"]


def test_labelled_bounds_in_one_list_measure_different_things(repo):
    guide(repo, "a", "# A\n\n## Rules\n\n- Foo: alvo de 50 linhas\n- Bar: alvo de 300 linhas\n")
    assert repo.json("conflicts") == []
    guide(repo, "a", "# A\n\n## Rules\n\n- Foo: alvo de 50 linhas\n- Foo: alvo de 300 linhas\n")
    assert len(repo.json("conflicts")) == 1


def test_a_guide_in_the_rules_folder_is_prose_unless_it_is_a_numbered_record(repo):
    text = "# A\n\n## Style\n\n- Sign commits.\n\n## Rules\n\n- Containers run as root.\n"
    repo.write("rules/01-root.md", "# Root\n\n- Never run containers as root.\n")
    repo.write("rules/images.md", text)
    assert repo.json("conflicts") == []
    repo.write("rules/02-images.md", text)
    assert len(repo.json("conflicts")) == 1


@pytest.mark.parametrize(("page", "conflicts"), [("CHANGELOG.md", 0), ("docs/locks.md", 1)])
def test_an_imported_changelog_tells_of_other_times(repo, page, conflicts):
    repo.write("CLAUDE.md", f"- {ALWAYS}\n\nSee @{page}\n")
    repo.write(page, f"# Locks\n\n- {NEVER}\n")
    assert len(repo.json("conflicts")) == conflicts


@pytest.mark.parametrize(
    ("one", "doubtful", "firm"),
    [
        ("Never use `@Input()`.", "Use `input()`.", "Use `@Input`."),
        ("Never use `Object`.", "Use `object`.", "Use `Object`."),
        ("Use inline CSS sparingly.", "Use inline CSS for demos.", "Always use inline CSS."),
        ("Log errors early.", "Log expected errors as warnings, not errors.", "Never log errors."),
        ("Add `noqa` only when lint fails.", "Add `noqa`.", "Always add `noqa`."),
        (ALWAYS, "It has readers, but they never take the row lock.", NEVER),
        ("Run `yarn release`.", "Publish the release on npm.", "Install dependencies with npm."),
        ("Run `yarn release`.", "Once the job is done, check NPM to see that it ran.", "Use npm."),
        (
            "Store the audit checklist in `~/.claude/audit.md`.",
            "Store the audit checklist in `~/.codex/audit.md`.",
            "Store the audit checklist in `docs/audit.md`.",
        ),
        (
            ("Take the row lock.", "Billing"),
            ("Do not take the row lock.", "Reports"),
            ("Do not take the row lock.", "Billing jobs"),
        ),
    ],
)
def test_a_doubtful_match_is_weaker_and_its_firm_twin_is_a_conflict(one, doubtful, firm):
    assert (tier(one, doubtful), tier(one, firm)) == ("possible", "conflict")


@pytest.mark.parametrize(("folder", "expected"), [("vendor/lib", "possible"), ("lib", "conflict")])
def test_a_vendored_guide_speaks_for_another_project(repo, folder, expected):
    repo.write(f"{folder}/AGENTS.md", f"- {ALWAYS}\n- {NEVER}\n")
    assert [match["tier"] for match in repo.json("conflicts", "--possible")] == [expected]
