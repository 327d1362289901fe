import os

from akinator import Ledger
from akinator.store import schema

LINE = '{"v":1,"op":"new","type":"observation","id":"o-%d","at":"2027-01-01T00:00:00.000Z"}\n'


def test_an_impatient_reader_of_many_log_files_still_sees_appends_and_new_files(repo):
    def seen():
        with Ledger(repo.path, patient=False) as ledger:
            return len(list(ledger.log()))

    def settle():
        for path in (repo.path / "log", repo.path / ".git/akinator/last-log.json"):
            os.utime(path, (1, 1))

    for number in range(1000):
        repo.write(f"log/{number}.jsonl", LINE % number)
    repo.ok("observe", "First")
    settle()
    assert seen() == seen() == 1001
    repo.ok("observe", "Appended")
    assert seen() == 1002
    settle()
    repo.ok("log")
    repo.write("log/pulled.jsonl", LINE % 1000)
    assert seen() == 1003


def test_the_signature_of_the_code_follows_its_content_alone(tmp_path, monkeypatch):
    def signature(source):
        (tmp_path / "limits.py").write_text(source)
        return schema.code_signature.__wrapped__("")

    monkeypatch.setattr(schema, "_SOURCE", tmp_path)
    assert signature("MOST = 60") == signature("MOST = 60") != signature("MOST = 90")


def test_only_a_long_indexing_run_shows_progress(repo):
    def labels():
        shown = []
        with Ledger(
            repo.path, progress=lambda label, steps: shown.append(label) or steps
        ) as ledger:
            assert len(list(ledger.log())) == 1
        return shown

    repo.write("log/a.jsonl", LINE % 1)
    assert labels() == []
    repo.write("log/b.jsonl", (LINE % 1 + (" " * 60_000 + "\n") * 100).encode())
    assert labels() == ["Reading log", "Indexing log"]
