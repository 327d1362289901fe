import re
import shlex

import pyromark

from tests.repo import PROJECT, steady
from tests.review.ledgers import TOKEN, codes, line, rule

LESSON = "---\nid: {}\nkind: lesson\nstatus: {}\nscope: src/**\n---\n{}\n"


def test_a_branch_that_does_a_little_of_everything(repo, snapshot):
    repo.write("akinator.toml", 'guarded = ["deploy", "delete"]\n')
    repo.write("rules/01-lock.md", rule("scope: src/quota/**\n"))
    repo.write("rules/02-retry.md", rule("", "Retry once.", "Retries"))
    repo.write("rules/03-docs.md", rule("scope: docs/**\n", "Wrap at 80 columns.", "Docs"))
    repo.write("knowledge/a.md", LESSON.format("k-a", "candidate", "Batch the writes."))
    repo.write("knowledge/b.md", LESSON.format("k-b", "accepted", "Deploy on weekdays."))
    repo.write(
        "log/a.jsonl", line("d-old", what="Lock in the API", knowledge=["rule/01"]) + line("o-lost")
    )
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("akinator.toml", 'guarded = ["deploy"]\n')
    repo.write("rules/01-lock.md", rule("scope: src/**\n") + "- Keep `write_quota` short.\n")
    repo.write(
        "rules/04-fast.md",
        rule("scope: src/jobs/**\nsupersedes: 02\n", "Never take the row lock.", "Fast"),
    )
    repo.write("knowledge/a.md", LESSON.format("k-a", "accepted", "Batch the writes."))
    repo.write("knowledge/b.md", LESSON.format("k-b", "accepted", "Deploy on any day."))
    repo.write("log/a.jsonl", line("d-old", what="Lock in the API", knowledge=["rule/01"]))
    added = [
        line(
            "d-grant",
            role="owner",
            what="Grant",
            grants="deploy",
            refs=["k-b"],
            **{"class": "grant"},
        ),
        line("d-ship", what="Ship it", approved_by="k-b", **{"class": "deploy"}),
        line(
            "d-apart",
            what="Dismissed",
            why="Other tables",
            refs=["rule/03"],
            **{"class": "dismissal"},
        ),
        line("o-owner", role="owner", detail="Looks fine"),
        line("o-plain", detail="Not worth a mention"),
    ]
    repo.write("log/b.jsonl", "".join(added))
    repo.write("src/jobs/backfill.py", "")
    repo.commit()
    assert re.sub(r"\b[0-9a-f]{12}\b", "COMMIT", steady(repo.ok("review"))) == snapshot
    assert [(item["id"], item["change"]) for item in repo.json("review", "main")["rules"]] == [
        ("rule/01", "changed"),
        ("rule/02", "superseded"),
        ("rule/04", "added"),
    ]


def test_what_was_there_before_is_not_reported(repo):
    repo.write("rules/01-a.md", rule())
    repo.write("rules/02-b.md", rule(mandate="Never take the row lock."))
    repo.write("log/a.jsonl", line("o-a", role="owner"))
    repo.commit()
    assert repo.ok("review").endswith("Nothing widens trust. No rule changed. No new conflict.")


def test_text_stays_text_and_secrets_stay_out(repo):
    repo.commit()
    nasty = (
        f"<img src=x> [a](b) `` *b* _c_ @team https://example.com/`x `` <b> ```\n# h\n<!-- {TOKEN}"
    )
    repo.write(
        "log/a`<i>.jsonl", line("d-a", role="owner", by=nasty, what=nasty, why=nasty, refs=[nasty])
    )
    repo.write(
        "rules/01-a.md", rule(mandate=f"Never write ``` or {TOKEN}.", title="<script> `a` ![i](u)")
    )
    page = repo.ok("review")
    html = pyromark.html(page)
    assert set(re.findall(r"<([\w!]+)", html)) == {
        "h2",
        "h3",
        "h4",
        "p",
        "ul",
        "li",
        "strong",
        "code",
        "pre",
    }
    assert "@team" not in re.sub(r"(?s)<code.*?</code>", "", html)
    assert TOKEN not in page + repo.ok("review", "--json")


def test_a_promoted_rule_comes_with_its_replay_and_its_approval(repo):
    example = PROJECT / "docs/examples/pumps"
    repo.write("pumps.yaml", (example / "pumps.situation.yaml").read_bytes())
    repo.ok("playbook", "init", "pumps.yaml")
    repo.ok("playbook", "record", example / "cases.jsonl")
    repo.ok("playbook", "propose")
    repo.commit()
    repo.ok("--as", "owner", "playbook", "approve", "misalignment")
    assert repo.json("check") == []
    review = repo.json("review")
    assert [(item["kind"], item["refs"][0]) for item in review["trust"]] == [
        ("Approval", "rule/misalignment")
    ]
    assert re.search(r"Replay: [1-9]\d* agree", repo.ok("review"))
    approved = repo.read("rules/misalignment.md")
    repo.write("rules/misalignment.md", approved.replace("auditEvery: 3", "auditEvery: 99"))
    assert "- auditEvery: 3\n+ auditEvery: 99" in repo.ok("review")
    assert codes(repo, "--since", "main") == ["playbook-unapproved"]
    repo.write(
        "rules/misalignment.md", approved.replace("features.axial_mean_24h", "features.nothing")
    )
    assert codes(repo) == ["playbook"]
    assert "Replay: not run" in repo.ok("review")


def test_a_rule_that_enters_or_leaves_force_shows_its_mandates(repo):
    repo.write("rules/01-a.md", rule("status: draft\n", "Deploy on Fridays.", "Deploys"))
    repo.write("rules/02-b.md", rule("", "Retry once.", "Retries"))
    repo.commit()
    repo.ok("rule", "set", "01", "--accept")
    repo.write("rules/02-b.md", rule("status: draft\n", "Retry once.", "Retries"))
    page = repo.ok("review")
    assert "```diff\n+ Deploy on Fridays.\n```" in page and "```diff\n- Retry once.\n```" in page


def test_lifting_a_ban_widens_trust_and_retiring_a_lesson_does_not(repo):
    ban = repo.ok(
        "knowledge", "add", "--kind", "ban", "--statement", "Never drop a table.", "--accept"
    )
    lesson = repo.ok("knowledge", "add", "--statement", "Batch the writes.", "--accept")
    repo.commit()
    repo.ok("knowledge", "retire", ban, lesson)
    assert [(item["kind"], item["id"]) for item in repo.json("review")["trust"]] == [
        ("Ban lifted", ban)
    ]


def test_a_loss_carries_the_command_that_restores_it(repo):
    name = "rules/01 To restore it: a.md"
    repo.write(name, rule())
    repo.commit()
    repo.git("rm", "-q", name)
    [loss] = repo.json("review")["losses"]
    assert loss["message"] == f"{loss['cause']} To restore it: {loss['restore']}"
    assert f"To restore it: `{loss['restore']}`" in repo.ok("review")
    repo.git(*shlex.split(loss["restore"])[1:])
    assert repo.json("review")["losses"] == []
