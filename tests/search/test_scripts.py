"""Search in scripts that put no space between words."""

import json

import pytest

FOUND = [
    ("迁移之前必须锁定数据库的行", "锁定"),
    ("迁移之前必须锁定数据库的行", "数据库 迁移"),
    ("迁移之前必须锁定数据库的行", "锁"),
    ("不要在生产环境使用Redis缓存", "redis"),
    ("不要在生产环境使用Redis缓存", "Redis缓存"),
    ("デプロイの前にデータベースをロックする", "データベース"),
    ("本番では必ず設定を確認してください", "設定"),
    ("배포하기 전에 데이터베이스를 잠그세요", "배포"),
    ("ต้องล็อกฐานข้อมูลก่อนย้าย", "ข้อมูล"),
    ("तैनाती से पहले डेटाबेस लॉक करें", "डेटाबेस"),
    ("\u26a0\ufe0fNever drop the café table", "never cafe"),
]
NOT_FOUND = [
    ("迁移之前必须锁定数据库的行", "定锁"),
    ("先备份数据。库存稍后处理", "数据库"),
    ("กินข้าวก่อน", "ขาว"),
]


def found_types(repo, text, query):
    repo.ok("rule", "add", text)
    repo.ok("observe", text)
    return [hit["type"] for hit in repo.json("search", query)]


@pytest.mark.parametrize(("text", "query"), FOUND)
def test_a_word_is_found_inside_a_clause(repo, text, query):
    assert found_types(repo, text, query) == ["rule", "observation"]


@pytest.mark.parametrize(("text", "query"), NOT_FOUND)
def test_the_same_letters_are_not_the_word(repo, text, query):
    assert found_types(repo, text, query) == []


def test_the_passage_is_as_it_was_typed(repo):
    repo.write("AGENTS.md", "先备份。再用Redis锁定\u26a0\ufe0f行。\n")
    [hit] = repo.json("search", "锁定")
    assert hit["passage"] == "先备份。再用Redis锁定\u26a0\ufe0f行。"


def test_a_line_that_left_the_log_is_no_longer_counted(repo):
    line = {"v": 1, "op": "new", "type": "observation", "at": "2026-01-01T00:00:00.000Z"}
    repo.write("log/a.jsonl", json.dumps({**line, "id": "o-1", "detail": "数据库很慢"}) + "\n")
    assert len(repo.json("search", "很慢")) == 1
    repo.write("log/a.jsonl", json.dumps({**line, "id": "o-2", "detail": "网络"}) + "\n")
    result = repo.run("search", "很慢", "--json")
    assert (json.loads(result.out), result.err) == ([], "")
