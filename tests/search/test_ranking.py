"""The one ranking, as `search`, briefings and near-duplicates use it."""

from akinator.search.ranking import rank
from akinator.store.context import Context
from tests.trials.histories import given, lesson


def scores(repo, words, among=None):
    index = Context(repo.path).index
    index.need("rules")
    ranked = rank(index, words, ["knowledge"], among).matches
    index.close()
    return [(match.id, match.score, match.words_held) for match in ranked]


def test_partial_matches_are_ranked_with_rare_words_and_titles_first(repo):
    lesson(repo, "both", "Rotate the certificate")
    lesson(repo, "rare", "Renew certificates")
    lesson(repo, "common", "Rotate the keys")
    lesson(repo, "how", "Tidy the logs", how="Rotate them")
    lesson(repo, "other", "Rotate the staff")
    lesson(repo, "none", "Mind the gap")
    ranked = [(name, held) for name, _, held in scores(repo, ["rotating", "certificate"])]
    assert ranked == [("k-both", 2), ("k-rare", 1), ("k-common", 1), ("k-other", 1), ("k-how", 1)]


def test_no_file_but_the_candidates_moves_a_score(repo):
    among = {lesson(repo, "a", "Lock rows"), lesson(repo, "b", "Cache reads")}
    before = scores(repo, ["lock", "cache"], among)
    for number in range(5):
        repo.write(f"rules/{number}-lock.md", "# Lock\n")
        lesson(repo, f"n{number}", "Lock tables")
    assert len(before) == 2
    assert scores(repo, ["lock", "cache"], among) == before


def test_search_puts_a_title_first_and_then_the_file_that_dwells_on_the_word(repo):
    padding = "Other words stand here. " * 20
    repo.write("rules/1-a.md", f"# Deploys\n\nMind postgres. {padding}\n")
    repo.write("rules/2-b.md", f"# Storage\n\n{'Tune postgres. ' * 8}{padding}\n")
    repo.write("rules/3-c.md", f"# Postgres\n\n{padding * 2}\n")
    repo.write("rules/4-d.md", "# Caching\n")
    assert [hit["id"] for hit in repo.json("search", "postgres")] == ["rule/3", "rule/2", "rule/1"]
    partial = repo.json("search", "the postgres caching")
    assert [hit["id"] for hit in partial] == ["rule/4", "rule/3", "rule/2", "rule/1"]
    assert all(hit["partial"] for hit in partial)


def test_a_briefing_prefers_the_lesson_that_shares_chinese_words_with_the_work(repo):
    wanted = lesson(repo, "old", "迁移之前必须锁定数据库", created="2020-01-01")
    for number in range(30):
        lesson(repo, f"n{number}", f"部署后清理缓存 {number}", created="2026-01-01")
    assert wanted not in given(repo, "--budget", 200)
    assert wanted in given(repo, "--budget", 200, "--about", "修复数据库迁移脚本")


def test_a_near_duplicate_is_found_among_more_lessons_than_are_compared(repo):
    for number in range(230):
        lesson(repo, f"n{number:03}", f"Restart worker {number} after a deploy")
    added = repo.run("knowledge", "add", "--statement", "Always restart worker 229 after deploys")
    assert "near-duplicate of k-n229" in added.err
