import pytest

from tests.ledgers import statuses
from tests.sources.reading import clean, read


@pytest.mark.parametrize(
    ("fields", "body", "status", "links"),
    [
        ("", "", "active", []),
        ("status: on hold", "", "proposed", []),
        ("status: superseded by ADR-0123", "", "superseded", ["superseded_by rule/adr/0123"]),
        (
            "status: superseded by [ADR-5](../b/5%20x.md#a)",
            "",
            "superseded",
            ["superseded_by rule/b/5 x.md"],
        ),
        ("supersedes: [4, rule/07]", "", "active", ["supersedes rule/adr/4", "supersedes rule/07"]),
        ("", "* Status: rejected\n* Date: 2020-01-01", "rejected", []),
        ("", "**Status:** Approved", "active", []),
        ("", "| Field | Value |\n|-|-|\n| Status | Draft |", "draft", []),
        ("", "## Status: Proposed", "proposed", []),
        (
            "",
            "## Status\nAccepted\n\nSuperceded by [2. B](2-b.md)",
            "superseded",
            ["superseded_by rule/adr/2-b.md"],
        ),
        (
            "",
            "## Status\nAccepted\n\nSupercedes 1 and 2",
            "active",
            ["supersedes rule/adr/1", "supersedes rule/adr/2"],
        ),
        (
            "",
            "## Status\nSuperseded on 2020-01-02 by 3",
            "superseded",
            ["superseded_by rule/adr/3"],
        ),
        ("", "## Status\nPartly superseded by [B](2-b.md)", "active", []),
        ("", "## Status\nSuperseded in part by [B](2-b.md)", "active", []),
        ("", "## Status\nSuperseded by [B](2-b.md) (partially)", "active", []),
        ("", "## Status\nAccepted. ~~Superseded by 3~~", "active", []),
        ("", "## Status\nAccepted\n\nAmended by [B](2-b.md)", "active", []),
        (
            "",
            "Supersedes 1\n## Status\nDate: 2020-01-01\n\nProposed",
            "proposed",
            ["supersedes rule/adr/1"],
        ),
        ("", "## Status\nAccepted\n\nDeprecated in 2021", "deprecated", []),
        ("", "## Status\nAccepted. Partially supersedes 1", "active", []),
        ("", "## Context\n```\nStatus: rejected\n```", "active", []),
    ],
)
def test_adr_status(fields, body, status, links):
    rule = clean(fields, f"# 4. T\n\n{body}\n", kind="adr", file="adr/0004-t.md")
    assert (
        rule.title,
        rule.status,
        [f"{link.field} {link.ref}" for link in rule.links if link.field != "partly_superseded_by"],
    ) == (
        "T",
        status,
        links,
    )


def test_an_unknown_adr_status_warns_and_a_template_is_no_record():
    assert read(body="## Status\n\nMaybe", kind="adr")[1] == [("unknown-status", 3)]
    assert clean("status: '{a | b}'", kind="adr", file="adr/adr-template.md") is None


def adr(body, fields="", name="0004-t"):
    text = f"# 4. T\n\n{body}\n\n## Decision\n\nWe will keep one queue.\n"
    return read(fields, text, kind="adr", file=f"adr/{name}.md")


def standing(body, fields=""):
    """The status, then `<N` for each record that this one supersedes and `>N` for a successor."""
    rule, findings = adr(body, fields)
    assert findings == []
    signs = {"supersedes": "<", "superseded_by": ">"}
    links = [
        signs[link.field] + link.ref.removeprefix("rule/adr/")
        for link in rule.links
        if link.field in signs
    ]
    return " ".join([rule.status, *links])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Accepted. Refines ADR 38 (which superseded ADR 32).", "active"),
        ("Accepted. Refines ADR 38, which was\nsuperseded by ADR 40.", "active"),
        ("Accepted. Builds on [B](2-b.md) (superseded by ADR-5).", "active"),
        ("Accepted. Builds on ADR-2, now superseded by ADR-5.", "active"),
        ("Accepted\n\nADR-2 is superseded by ADR-5.", "active"),
        ("Accepted\n\nNote: ADR-2 supersedes ADR-1.", "active"),
        ("Accepted\n\nRelated: ADR-2 (deprecated)", "active"),
        ("Accepted. May be superseded by ADR-9. Not superseded by ADR-8.", "active"),
        ("Accepted. The old queue was replaced by 3 workers.", "active"),
        ("Accepted. See ADR 38, superseding ADR 32.", "active"),
        ("Accepted. Replaces 3 queues.", "active"),
        ("Accepted\n\nRejected alternatives are listed below.", "active"),
        ("Accepted\n\nDeprecated endpoints stay for a year.", "active"),
        ("Accepted\n\nAmends [2. Drop, deprecated](2-b.md)", "active"),
        ("Accepted. Supersedes ADR-2 (itself superseded by ADR-3).", "active <2"),
        ("Accepted. Supersedes ADR-2, which supersedes ADR-1.", "active <2"),
        ("Accepted. Superseded ADR-2.", "active <2"),
        ("Accepted (supersedes ADR-1, ADR-2)", "active <1 <2"),
        ("Accepted. This decision amends ADR-1 and supersedes ADR-2.", "active <2"),
        ("Accepted (superseded by ADR-5)", "superseded >5"),
        ("Accepted. This ADR has been superseded by\nADR-5.", "superseded >5"),
        ("Accepted. Supersedes ADR-1 and is superseded by ADR-5.", "superseded <1 >5"),
        ("Superseded by:\n\n- [A](5-a.md)\n- [B](6-b.md)", "superseded >5-a.md >6-b.md"),
        ("Superseded by [a discussion](https://example.com/pull/7)", "superseded"),
        ("Proposed\n\nImplemented on a branch, to try it.", "proposed"),
    ],
)
def test_only_what_a_record_says_of_itself_counts(text, expected):
    assert standing(f"## Status\n\n{text}") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("| Status | Date | Author |\n|:-|:-|:-|\n| Proposed | 2025-01-19 | a |", "proposed"),
        ("| Date | Status |\n|-|-|\n| 2025-01-19 | **Rejected** |", "rejected"),
        ("| Status | Date |\n|-|-|\n| Accepted | 2025-01-19 |", "active"),
        ("Status | Date\n-|-\nDraft | 2025-01-19", "draft"),
        ("| Status | Draft |\n|-|-|\n| Author | a |", "draft"),
        ("| | |\n|-|-|\n| **Status** | Approved |\n| Superseded by: | N/A |", "active"),
        ("| | |\n|-|-|\n| Status | Accepted |\n| Superseded by | ADR-7 |", "superseded >7"),
        ("| Status | Supersedes |\n|-|-|\n| Accepted | ADR-2 |", "active <2"),
        ("## Status\n\n| Status | Date |\n|-|-|\n| Proposed | 2025-01-19 |", "proposed"),
        ("## Metadata\n\n| Field | Value |\n|-|-|\n| Status | Rejected |", "rejected"),
        ("<table>\n<tr><td>Status</td>\n<td>Draft</td></tr>\n</table>", "draft"),
        ("## Context\n\n| Option | Status |\n|-|-|\n| Kafka | Rejected |", "active"),
        ("Date: 2020-01-01 · Status: Proposed · Author: a", "proposed"),
        ("**Status**\n\nRejected", "rejected"),
        ("**Status** - Rejected", "rejected"),
        ("## Status\n\n### Rejected", "rejected"),
        ("## Status\n\n### Current\n\nThe proposal was rejected.", "rejected"),
        ("State: Rejected", "rejected"),
        ("![Status](https://example.com/badge/status-rejected-red)", "rejected"),
        ("<!-- Status: rejected -->\nStatus: accepted", "active"),
        ("Status: accepted\n\n## Options\n\n### Status\n\nRejected", "active"),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated", "active"),
        ("## Status\n\nProposed | **Rejected** | Accepted | Deprecated", "rejected"),
        ("> **Note:** This ADR is superseded by ADR-7.\n\n## Status\n\nAccepted", "superseded >7"),
    ],
)
def test_a_status_is_found_in_any_layout(body, expected):
    assert standing(body) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Proposed\n- Accepted", "active"),
        ("- Accepted\n- Proposed", "active"),
        ("Proposed\n\nRejected", "rejected"),
        ("- 2020-01-01: Proposed\n- 2020-02-01: Accepted by the board", "active"),
        ("1. Proposed (2020-01-01)\n2. Accepted (2020-02-01)\n3. Deprecated", "deprecated"),
        ("- Accepted on 3 March 2021\n- Rejected on 1 May 2020", "active"),
        ("- Proposed: 2020-01-01\n- Accepted:\n- Deprecated: N/A", "proposed"),
        ("proposed\naccepted", "active"),
        ("- Proposed by Ann\n- Accepted by the board", "active"),
        ("Rejected, then accepted", "active"),
        ("Accepted (was rejected in 2019)", "active"),
        ("Accepted\n\n### History\n\n- 2020-01-01 Proposed\n- 2021-01-01 Deprecated", "deprecated"),
        ("Draft → Proposed → Accepted", "active"),
        ("Proposed 2020-01-01, accepted 2020-02-01, superseded by ADR-7", "superseded >7"),
        ("Accepted (previously proposed)", "active"),
        ("Proposed (to be accepted in May)", "proposed"),
        (
            "| Date | Status |\n|-|-|\n| 2020-01-01 | Proposed |\n| 2020-02-01 | Accepted |",
            "active",
        ),
        (
            "| Status | Date |\n|-|-|\n| Accepted | 2021-01-01 |\n| Rejected | 2020-02-01 |",
            "active",
        ),
    ],
)
def test_the_latest_of_several_statuses_holds(text, expected):
    assert standing(f"## Status\n\n{text}") == expected


def test_a_history_may_have_its_own_section_or_be_a_list_in_the_frontmatter():
    assert (
        standing("## Status history\n\n- 2020-01-01 Proposed\n- 2021-01-01 Rejected") == "rejected"
    )
    assert standing("", "status: [proposed, accepted]") == "active"


@pytest.mark.parametrize(
    "text",
    [
        "Partially superseded by ADR-5",
        "Partially-superseded by ADR-5",
        "partially_superseded",
        "superseded-in-part by [5](5-b.md)",
        "Superseded (partial) by ADR-5",
        "Superseded, in part, by ADR-5",
        "Superseded by ADR-5, in part",
        "Superseded by ADR-5 (section 2 only)",
        "Superseded by ADR-5 for the storage layer",
        "Superseded by ADR-5; the rest still stands.",
        "Superseded by ADR-5 as regards caching",
        "Superseded in some respects by ADR-5",
        "Partial supersession by ADR-5",
        "Section 3 superseded by ADR-5",
        "Accepted; §2 is superseded by ADR-5",
        "Implemented. Parts of this ADR were superseded by ADR-5.",
        "Accepted, mostly replaced by ADR-5",
        "Accepted. Partially deprecated.",
        "Accepted. Supersedes ADR-2 in part.",
        "Accepted. Supersedes part of ADR-2.",
        "Accepted. Supersedes ADR-2 §3.",
        "Accepted. Supersedes ADR-2's cache.",
        "Reemplazado parcialmente por ADR-5",
        "Teilweise ersetzt durch ADR-5",
    ],
)
def test_a_partial_supersession_ends_nothing(text):
    assert standing(f"## Status\n\n{text}") == "active"


@pytest.mark.parametrize(
    "text",
    [
        "Superseded by ADR-5 as part of the move",
        "Superseded by ADR-5, which only keeps parts of this.",
        "Superseded by ADR-5 for performance reasons",
        "Superseded by ADR-5. Partly superseded by ADR-3 before that.",
        "Superseded by ADR-5, where we moved on",
        "Superseded by ADR-5 - for details, read on",
        "Superseded by ADR-5 (2020-01-01)",
    ],
)
def test_a_whole_supersession_is_not_taken_for_a_partial_one(text):
    assert standing(f"## Status\n\n{text}") == "superseded >5"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("## Estado\n\nRechazado", "rejected"),
        ("## Estado\n\nAceptada", "active"),
        ("## Estado\n\nReemplazada por el [ADR 5](5-b.md)", "superseded >5-b.md"),
        ("- Statut : **Abandonné** (2026-11-24)", "rejected"),
        ("## Status\n\nVorgeschlagen", "proposed"),
        ("Статус: Отклонён", "rejected"),
        ("## 状态\n\n已废弃", "deprecated"),
        ("ステータス\uff1a承認済み", "active"),
        ("## 状态\n\n已被 ADR-7 取代", "superseded >7"),
        ("## Situación\n\nRechazado", "rejected"),
    ],
)
def test_other_languages(body, expected):
    assert standing(body) == expected


def test_a_status_in_an_unknown_language_is_never_passed_over():
    rule, findings = adr("## Staða\n\nHafnað")
    assert (rule.status, findings) == ("active", [("unknown-status", 5)])
    rule, findings = adr("## Tila\n\nHylätty")
    assert (rule.status, findings) == ("hylätty", [("unknown-status", 5)])
    assert adr("Author: José\n\n## Context\n\nSpeed")[1] == []


def test_a_menu_that_was_not_filled_in_is_no_status():
    rule, findings = adr("Status: Proposed | Accepted | Deprecated")
    assert (rule.in_force, findings) == (False, [("unknown-status", 3)])


@pytest.mark.parametrize(
    ("name", "is_record"),
    [
        ("ABC-ADR-0000-template", False),
        ("_template", False),
        ("NNNN-adr-template", False),
        ("templates/short", False),
        ("plantilla", False),
        ("0000-index", False),
        ("README.fr", False),
        ("decision-log", False),
        ("0016-fork-the-app-template", True),
        ("0005-template", True),
        ("0007-index", True),
        ("0000-use-markdown-records", True),
        ("use-one-email-template", True),
    ],
)
def test_templates_and_index_pages_are_known_by_name(name, is_record):
    rule, findings = adr("Status: accepted", name=name)
    assert (rule is not None, findings) == (is_record, [])


@pytest.mark.parametrize(
    "body",
    [
        "# ADR-NNNN: {title}\n\nStatus: proposed | accepted | rejected",
        "# Our choices\n\n| ADR | Status |\n|-|-|\n| [1](0001-a.md) | Accepted |",
        "# Our choices\n\n| Title | Status |\n|-|-|\n| [Queue](0001-a.md) | Rejected |",
        "# Our choices\n\n- [Queue](0001-a.md)",
    ],
)
def test_templates_and_index_pages_are_known_by_content(body):
    assert clean(body=body, kind="adr", file="adr/start-here.md") is None


@pytest.fixture
def write(repo):
    repo.write("akinator.toml", 'adrs = ["adr", "web/adr"]\n')
    return lambda name, status: repo.write(f"{name}.md", f"# T\n\n## Status\n\n{status}\n")


def test_the_older_record_says_whether_it_was_superseded_in_part(repo, write):
    write("adr/0001-a", "Partly superseded by ADR-2")
    write("adr/0002-b", "Accepted. Supersedes ADR-1 and ADR-3.")
    repo.write("adr/0003-c.md", "---\nstatus: superseded in part\nsuperseded_by: 2\n---\n# T\n")
    assert set(statuses(repo).values()) == {"active"}
    for number in ("adr-1", "adr-3"):
        repo.ok("supersede", number, "--by", "adr-2")
    assert list(statuses(repo).values()) == ["superseded", "active", "superseded"]


def test_a_number_used_twice_in_one_folder_is_reported(repo, write):
    for name in ("adr/0009-queue", "web/adr/0009-css", "adr/0009-queue.fr", "adr/0009a-more"):
        write(name, "Accepted")
    for name in ("20200926-a", "20200926-b", "2020-09-26-a", "2020-09-27-b", "ui-adr-9-c"):
        write(f"adr/{name}", "Accepted")
    assert repo.json("check") == []
    write("adr/ADR-009-cache", "Accepted")
    [finding] = repo.json("check")
    assert (finding["code"], finding["file"]) == ("duplicate-number", "adr/ADR-009-cache.md")
    assert "adr/0009-queue.md" in finding["message"]


def test_a_change_that_takes_a_number_again_is_told_whichever_name_sorts_last(repo, write):
    write("adr/0009-queue", "Accepted")
    for name in ("adr/0009-cache", "adr/0009-mail"):
        repo.commit()
        write(name, "Accepted")
        found = repo.json("check", "--since", "HEAD")
        [finding] = [each for each in found if each["code"] == "duplicate-number"]
        assert name in finding["message"]


def test_a_guide_in_the_folder_of_records_governs_that_folder(repo, write):
    repo.write("adr/AGENTS.md", "Status: Ac=Accepted Pr=Proposed\n\nAlways number them.\n")
    [rule] = repo.json("rule", "list", "--all")
    assert (rule["source"], rule["scope"], rule["status"]) == ("agents", ["adr/**"], "active")


@pytest.mark.parametrize(
    "exception",
    [
        ", except for the retry policy",
        " except for its retry policy.",
        " (except retries)",
        " (Queues), EXCEPT retries",
        " on 2024-01-02 except for retries",
        " in full, with the exception of retries",
        " - apart from retries",
        ", other than the retry policy",
        ", excluding retries",
        ", but not its retry policy",
        ", but keeps the retry policy",
        "; the retry policy still applies",
        ". Its retry policy remains in force.",
        ". Exception: retries.",
        ", sauf pour les relances",
    ],
)
def test_a_supersession_with_an_exception_ends_nothing(exception):
    assert standing(f"## Status\n\nSuperseded by ADR-5{exception}") == "active"
    assert standing(f"## Status\n\nSuperseded by ADR-5 and ADR-6{exception}") == "active"
    assert standing(f"## Status\n\nAccepted. Supersedes ADR-2{exception}") == "active"


@pytest.mark.parametrize(
    "text",
    [
        "Except for retries, superseded by ADR-5",
        "Superseded, except for retries, by ADR-5",
        "Deprecated, except for retries",
    ],
)
def test_an_exception_may_stand_anywhere(text):
    assert standing(f"## Status\n\n{text}") == "active"


@pytest.mark.parametrize(
    "remark",
    [
        ", which retries everything, except POST",
        " (Use Postgres except for logs)",
        ". We now queue everything except mail.",
        ", but kept for history",
        ". The context still applies.",
        ". ADR-3 remains in force.",
        ". Nothing here still applies.",
        " without exception",
        " (Exception handling)",
        ": Exceptions in workers",
    ],
)
def test_other_talk_of_exceptions_leaves_a_supersession_whole(repo, write, remark):
    write("adr/0001-a", f"Superseded by ADR-5{remark}")
    write("adr/0002-b", "Accepted")
    write("adr/0005-c", f"Accepted. Supersedes ADR-2{remark}")
    assert list(statuses(repo).values()) == ["superseded", "superseded", "active"]


def test_an_exception_is_about_the_record_that_it_follows(repo, write):
    write("adr/0001-a", "Accepted")
    write("adr/0002-b", "Accepted")
    write("adr/0003-c", "Accepted. Supersedes ADR-1 (except retries) and ADR-2.")
    assert list(statuses(repo).values()) == ["active", "superseded", "active"]


@pytest.mark.parametrize(
    ("ending", "expected"), [("ADR 0008.", "superseded >0008"), ("ADR 8 says why.", "superseded")]
)
def test_a_successor_may_follow_one_that_is_no_record(ending, expected):
    assert standing(f"## Status\n\nSuperseded by the new queue and {ending}") == expected


def test_a_superseded_record_that_names_a_partial_successor_has_one(repo):
    status = "Superseded\n\nSuperseded in part by [2. B](0002-b.md)."
    repo.write("docs/adr/0001-a.md", f"# 1. A\n\n## Status\n\n{status}\n")
    repo.write("docs/adr/0002-b.md", "# 2. B\n\n## Status\n\nAccepted\n")
    assert repo.json("check") == []
