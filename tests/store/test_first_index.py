import io
import os
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from msgspec import msgpack

from akinator import Ledger
from akinator.store import load_log, parsing_ahead, refresh, schema
from akinator.store.context import Context
from akinator.store.document_rows import DocumentRows, rows_of
from akinator.store.parser_process import ParsedFile, received
from akinator.store.parsing_ahead import ParsedAhead
from tests.ledgers import ids, lesson, line, rule

LESSON = b"---\nstatus: accepted\nkind: odd\n---\nUse the password=Tr0ub4dor&3 here.\n"


@pytest.fixture
def with_a_parser_process(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(parsing_ahead, "_BYTES_FOR_A_PROCESS", 1)


def ask(repo, sql):
    with closing(sqlite3.connect(repo.path / ".git/akinator/index.sqlite")) as db:
        return [value for (value,) in db.execute(sql)]


def test_another_process_gives_the_same_rows_and_only_for_the_same_bytes(
    repo, monkeypatch, with_a_parser_process
):
    # The user's repository is the current folder, and none of it may be imported.
    repo.write("akinator/__init__.py", "raise SystemExit")
    monkeypatch.chdir(repo.path)
    first, edited = "knowledge/1.md", "knowledge/2.md"
    for name in (first, edited, "knowledge/3.md"):
        repo.write(name, LESSON)
    ahead = ParsedAhead(repo.path, [Context(repo.path).index.lister.area("knowledge")])
    (repo.path / "knowledge/3.md").unlink()
    deadline = time.monotonic() + 60

    with ahead:
        # The first file is the last that the process comes to.
        while not (encoded := ahead.take(first, "knowledge", LESSON)):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert ahead.take(edited, "knowledge", LESSON + b"More.") is None
        assert ahead.take(edited, "note", LESSON) is None
        assert ahead.take(edited, "knowledge", LESSON)

    rows = msgpack.decode(encoded, type=DocumentRows)
    assert rows == rows_of(first, "knowledge", LESSON)
    assert {finding.code for finding in rows.findings} == {"unknown-kind", "secret"}


def test_output_that_is_cut_off_anywhere_gives_the_whole_files_before_the_cut():
    parsed = ParsedFile("rules/01.md", b"digest", b"rows")
    message = msgpack.encode(parsed)
    framed = len(message).to_bytes(4) + message
    for cut in range(len(framed)):
        assert list(received(io.BytesIO(framed + framed[:cut]))) == [parsed]


@pytest.mark.parametrize("program", ["absent", "true"])
def test_a_parser_process_that_fails_changes_no_answer(
    repo, monkeypatch, with_a_parser_process, program
):
    monkeypatch.setattr(sys, "executable", program)
    rule(repo, "01-lock")
    lesson(repo, "k-1")
    assert ids(repo.json("rule", "list")) == ["rule/01"]
    assert ids(repo.json("knowledge", "list")) == ["k-1"]


def test_a_first_index_keeps_what_another_process_has_indexed_meanwhile(repo, monkeypatch):
    rule(repo, "01-lock")
    enter = ParsedAhead.__enter__

    def after_another_writer(ahead):
        monkeypatch.setattr(ParsedAhead, "__enter__", enter)
        rule(repo, "02-new")
        repo.ok("rule", "list")
        return enter(ahead)

    monkeypatch.setattr(ParsedAhead, "__enter__", after_another_writer)
    assert ids(repo.json("rule", "list")) == ["rule/01", "rule/02"]


def test_a_large_first_index_ends_in_the_usual_mode_whoever_has_it_open(repo, monkeypatch):
    monkeypatch.setattr(refresh, "_WRITE_DIRECTLY_FROM_BYTES", 0)
    rule(repo, "01-lock")
    repo.write("log/a.jsonl", line("o-1"))
    with Ledger(repo.path) as reader:
        assert len(reader.rules()) == 1
        assert ask(repo, "PRAGMA journal_mode") == ["wal"]
        assert ids(repo.json("log")) == ["o-1"]
        assert ids(reader.log()) == ["o-1"]


@pytest.mark.parametrize("bulk_from", [0, 60])
def test_a_bulk_load_folds_cites_and_keeps_its_indexes(repo, monkeypatch, bulk_from):
    # With 60, it is the folded rows that make the load a large one.
    monkeypatch.setattr(load_log, "_BULK_FROM_LINES", bulk_from)
    monkeypatch.setattr(load_log, "_ROWS_BETWEEN_CITATIONS", 50)
    lines = [line(f"p-{number}", refs=["rule/01"]) for number in range(30)]
    lines[1] = line("p-1", refs=["cut\0short"])
    lines += [line(f"p-{number}", "set", seq=1, refs=["rule/02"]) for number in range(1, 30)]
    repo.write("log/a.jsonl", "".join(lines))

    assert len(repo.json("log")) == 30
    citing = "SELECT id FROM cites JOIN entries ON n = entry WHERE target = '{}' AND live"
    assert ask(repo, citing.format("rule/01")) == ["p-0"]
    assert len(ask(repo, citing.format("rule/02"))) == 29
    assert ask(repo, "SELECT count(*) FROM cites") == [30]
    assert set(ask(repo, "SELECT name FROM sqlite_master")) >= set(schema.ENTRY_INDEXES)


def test_a_name_that_is_not_utf8_keeps_no_other_file_from_the_process(repo, with_a_parser_process):
    repo.write("knowledge/1.md", LESSON)
    repo.write(os.fsdecode(b"knowledge/caf\xe9.md"), LESSON)
    deadline = time.monotonic() + 60
    with ParsedAhead(repo.path, [Context(repo.path).index.lister.area("knowledge")]) as ahead:
        while not ahead.take("knowledge/1.md", "knowledge", LESSON):
            assert time.monotonic() < deadline
            time.sleep(0.01)
