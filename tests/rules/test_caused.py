import pytest

from tests.ledgers import failure, rule

BODY = "# Lock\n\nTrailing spaces  \n\n---\n\nAlways lock."


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "---\ncaused: [failure/b]\n---\n"),
        (
            "\ufeff---\n# why\nx:   'y' # z\n---\n",
            "\ufeff---\n# why\nx:   'y' # z\ncaused: [failure/b]\n---\n",
        ),
        (
            "---\ncaused: [a]  # old\nid: 07\n---\n",
            "---\ncaused: [a, failure/b]  # old\nid: 07\n---\n",
        ),
        (
            "---\ncaused:\n    - a\nid: 07\n---\n",
            "---\ncaused:\n    - a\n    - failure/b\nid: 07\n---\n",
        ),
        ("---\ntitle: Seen: x -> y\n---\n", "---\ntitle: Seen: x -> y\ncaused: [failure/b]\n---\n"),
    ],
)
def test_one_field_changes_once_and_can_be_undone(repo, before, after, newline):
    before, after = ((text + BODY).replace("\n", newline).encode() for text in (before, after))
    file = repo.write("rules/07-lock.md", before)
    failure(repo, "a")
    failure(repo, "b")
    for _ in range(2):
        repo.ok("caused", "07", "b")
        assert file.read_bytes() == after
    for _ in range(2):
        repo.ok("caused", "7", "failure/b", "--undo")
        assert file.read_bytes() == before


def test_a_failure_listed_by_its_prefix_is_not_listed_again(repo):
    file = rule(repo, "07-lock", "caused: backfill")
    before = file.read_bytes()
    repo.ok("caused", "07", failure(repo, "backfill-blocked"))
    assert file.read_bytes() == before


def test_undo_takes_out_a_failure_that_no_longer_exists(repo):
    file = rule(repo, "07-lock", "caused: [gone]")
    repo.ok("caused", "07", "failure/gone", "--undo")
    assert "caused" not in file.read_text()
    assert "no failure" in repo.refused("caused", "07", "gone", "--undo")


def test_unknown_names_are_refused_with_the_nearest(repo):
    rule(repo, "07-lock")
    failure(repo, "such-failure")
    assert "Nearest: such-failure" in repo.refused("caused", "07", "no-such-failure")
    assert "Nearest" not in repo.refused("caused", "99", "such")
    assert "Nearest" not in repo.refused("caused", "07", "per-work")
    assert "is a failure" in repo.refused("caused", "such-failure", "07")


@pytest.mark.parametrize("typed", ["4", "0004", "0004-long", "Primary"])
def test_a_part_of_a_long_id_suggests_that_id_alone(repo, typed):
    rule(repo, "07-lock")
    repo.write("docs/adr/0004-long-primary-keys.md", "# Long keys\n")
    repo.write("docs/adr/0014-queues.md", "# Queues\n")
    repo.git("add", "-A")
    assert "Nearest: docs/adr/0004-long-primary-keys.md. " in repo.refused("show", typed)


def test_broken_frontmatter_is_refused_with_its_line(repo):
    rule(repo, "07-lock", "id: 07\ncaused: [a")
    assert "rules/07-lock.md:3" in repo.refused("caused", "07", failure(repo, "b"))


def test_a_link_stays_a_link_and_the_file_keeps_its_mode(repo):
    target = repo.write("docs/lock.md", "# Lock\n")
    target.chmod(0o640)
    mode = target.stat().st_mode
    (repo.path / "rules").mkdir()
    (repo.path / "rules/07-lock.md").symlink_to("../docs/lock.md")
    repo.ok("caused", "07", failure(repo, "b"))
    assert "failure/b" in target.read_text()
    assert target.stat().st_mode == mode
