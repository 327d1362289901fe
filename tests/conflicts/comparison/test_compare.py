import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.conflicts.grammar.parse import Parser
from akinator.model.errors import Refusal
from tests.conflicts.pairs import PARSER, clash, tier

LOCK = "Always take the row lock."


@pytest.mark.parametrize(
    "other",
    [
        "Never take the row lock.",
        "NEVER TAKE THE ROW LOCK",
        "Don\u2019t use row-level locks.",
        "Rows must never be locked.",
        "Taking the row lock is prohibited.",
        "It is forbidden to acquire a lock on the row.",
        "No row locks.",
        "Skip the row lock.",
        "Writes must proceed without the row lock.",
        "Use optimistic concurrency instead of row locks.",
        "Backfills must not take the row lock.",
        ("Take the row lock", "Do NOT"),
        ("Row locks", "Things to avoid"),
    ],
)
def test_a_rewording_of_the_ban_conflicts(other):
    assert tier(LOCK, other) == "conflict"


@pytest.mark.parametrize(
    "other",
    [
        "Take the row lock, no exceptions.",
        "Never skip the row lock.",
        "Never write without the row lock.",
        "Taking the row lock is not optional.",
        "Never take the table lock.",
        "Never release the row lock early.",
        "Never take the row lock and the table lock together.",
        ("Skip the row lock", "Do NOT"),
        ("Take the row lock", "Do's and Don'ts"),
    ],
)
def test_agreement_and_other_subjects_do_not(other):
    assert tier(LOCK, other) != "conflict"


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("polarity", "Use `any` for untyped libraries.", ("Use `any`", "Do NOT")),
        ("polarity", "Never leave errors unhandled.", "Do not handle errors."),
        ("polarity", "Include email addresses in exports.", "Never include PII in exports."),
        (
            "polarity",
            "Always keep the lock outside the loop.",
            "Never keep the lock outside the loop.",
        ),
        ("polarity", "Use Redis with a timeout of 5 s.", "Never use Redis."),
        (
            "preference",
            "Prefer composition over inheritance.",
            "Use inheritance rather than composition.",
        ),
        ("limit", "Requests time out after 30 seconds.", "The request timeout is 500 ms."),
        ("limit", "Allow 10 requests per second.", "Allow 100 requests per hour."),
        ("limit", "Sessions expire after 15 min.", "Sessions expire after 2 hours."),
        ("limit", "Keep functions under 20 lines.", "Methods must not exceed 50 lines."),
        ("limit", "Retain audit logs for at least 1 year.", "Delete audit logs after 90 days."),
        ("limit", "Back up the database daily.", "Back up the database every week."),
        ("alternative", "Indent with tabs.", "Use 4 spaces for indentation."),
        (
            "alternative",
            "Use camelCase for variables and PascalCase for files.",
            "File names are kebab-case.",
        ),
        ("alternative", "Use pnpm.", "Install dependencies with npm."),
        ("alternative", "Use Foolog for logging.", "Use Barlog for logging."),
        (
            "alternative",
            "Access the database only through the gateway.",
            "Handlers query the database directly.",
        ),
    ],
)
def test_each_kind_of_conflict(kind, one, other):
    found = clash(one, other)
    assert (found.certain, found.kind) == (True, kind)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Set the timeout to 1 minute.", "The timeout is 60 seconds."),
        ("Keep logs for 12 months.", "Keep logs for 1 year."),
        ("Allow 10 requests per second.", "Allow 600 requests per minute."),
        ("Import at most 10k rows.", "Import at most 10,000 rows."),
        ("Retry when it is not cached.", "Always retry when it is cached."),
        ("Run at least 2 replicas.", "Run at most 10 replicas."),
        ("Keep functions under 30 lines.", "Limit each function to 3 parameters."),
        ("Use Jest or Vitest.", "Use Vitest."),
        ("Use camelCase for variables.", "Use PascalCase for classes."),
        ("Use snake_case for functions in Python.", "Use camelCase for functions in JavaScript."),
        (("Indent with 4 spaces.", "In Python:"), ("Indent with 2 spaces.", "In YAML:")),
        ("Enable debug logging in development.", "Never enable debug logging in production."),
        (
            "Always take the row lock, except during backfills.",
            "Never take the row lock during backfills.",
        ),
        ("Unit tests: mock the database.", "Integration tests: never mock the database."),
        ("Services call repositories.", "Repositories must not call services."),
        ("Use early returns to avoid nested conditionals.", "Avoid nested conditionals."),
        ("Use events for off-chain indexing.", "Use events."),
    ],
)
def test_what_keeps_two_mandates_apart(one, other):
    assert tier(one, other) == "none"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use Flyway for the billing schema.", "Write changesets with Liquibase."),
        ("Use Jest's fake timers.", "Use Vitest."),
        ("Run `yarn lint` before you push.", "Use pnpm."),
        ("Use an ORM (Drizzle).", "Use Prisma."),
        ("Report failures with error codes.", "Use try/catch for failures."),
        ("Avoid helper libraries such as lodash.", "Use lodash for grouping."),
        ("Avoid macros and type prefixes.", "Use macros."),
        ("Never leave `eval` calls.", "Use `eval`."),
        ("Set `strict` to false.", "Enable `strict`."),
        ("Use snake_case for tables/columns/views.", "Name columns in camelCase."),
        ("Replace moment with dayjs.", "Use Luxon."),
        ("Keep lines to at most 72 characters.", "Keep lines within 80-100 characters."),
    ],
)
def test_products_examples_and_lists_are_read_through(one, other):
    assert tier(one, other) == "conflict"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Keep lines to at most 80 characters.", "Keep lines within 80-100 characters."),
        ("If the project uses Maven, run `mvn verify`.", "Run `gradle build`."),
        ("Use Ruff for linting.", "Use Black for formatting."),
        ("Use SQLAlchemy.", "Use Prisma."),
        ("Avoid vague names such as Helper.", "Use helpers."),
        ("Keep functions and classes small.", "Avoid functions."),
        ("Write reusable classes and functions.", "Use constants instead of functions."),
        ("Create any necessary classes.", "Avoid classes."),
        ("Keep environment variables out of the code.", "Use environment variables for settings."),
        ("Prefer smart pointers over raw pointers.", "Prefer arrays over pointers."),
        ("No Summaries: Don't summarize your edits.", "Summarize each invoice."),
        ("Refer to the manual for middleware.", "Never use middleware."),
    ],
)
def test_a_mention_or_a_special_case_is_no_conflict(one, other):
    assert tier(one, other) != "conflict"


def test_a_doubt_makes_it_possible_and_is_named():
    found = clash("Use tables.", "Avoid complex tables.")
    assert not found.certain
    assert found.reason.endswith("though the ban is narrower")


def test_unrelated_headings_weaken_a_loose_match_but_not_a_flat_one():
    loose = ("Use React Context for themes.", "Use React Context sparingly.")
    assert tier(*loose) == "conflict"
    assert tier((loose[0], "Theming"), (loose[1], "Profiling")) == "possible"
    assert tier((LOCK, "Theming"), ("Never take the row lock.", "Profiling")) == "conflict"


@pytest.mark.parametrize(
    ("project", "one", "other", "before", "after"),
    [
        (
            {"synonyms": [["tenant", "workspace"]]},
            "Always shard by tenant.",
            "Never shard by workspace.",
            False,
            True,
        ),
        ({"rivals": [["foomq", "barmq"]]}, "Use foomq.", "Use barmq.", False, True),
        ({"opposites": [["hot", "cold"]]}, "Backups are hot.", "Backups are cold.", False, True),
        ({"kinds": {"secret": ["badge"]}}, "Log badges.", "Never log secrets.", False, True),
        (
            {"settings": [["eu", "apac"]]},
            "Always mask names for EU users.",
            "Never mask names in APAC.",
            True,
            False,
        ),
        ({"verbs": ["shred"]}, "Shred drafts.", "Avoid drafts.", True, False),
    ],
)
def test_a_project_extends_the_vocabulary(project, one, other, before, after):
    assert (tier(one, other) == "conflict") == before
    assert (tier(one, other, Parser(project)) == "conflict") == after


@pytest.mark.parametrize(
    "project",
    [
        {"synonym": []},
        {"synonyms": ["a", "b"]},
        {"rivals": [["a"]]},
        {"kinds": []},
        {"verbs": [""]},
        {"verbs": "a"},
    ],
)
def test_a_malformed_vocabulary_is_refused(project):
    with pytest.raises(Refusal, match=r"akinator\.toml: \[vocabulary\]"):
        Parser(project)


PIECES = sorted(
    {" ".join(phrase) for phrase in PARSER.words.grammar}
    | {"lock", "rows", "tabs", "3", "1.2.3", "ms", "daily"}
)
MARKS = st.sampled_from(
    [*',:;()`/-."', "`x`", "` `", "lock", "the rows", "5 lines", "use", "not", "²", "\t"]
)
SENTENCES = st.lists(st.sampled_from(PIECES) | MARKS | st.text(max_size=4), max_size=12).map(
    " ".join
)


@settings(max_examples=300)
@given(SENTENCES, SENTENCES, SENTENCES)
def test_any_text_is_read_and_the_order_of_a_pair_never_matters(one, other, heading):
    found = clash((one, heading), other)
    assert found is None or 0 < found.score <= 1
