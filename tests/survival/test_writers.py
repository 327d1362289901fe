import json

import pytest

from tests.ledgers import errors, failure, ids, log_files, rule
from tests.survival.harness import answers, begin, fresh_index, launch, size

pytestmark = pytest.mark.survival
WRITERS, EACH = size(4, 16), size(20, 625)


def test_many_processes_write_while_others_read_and_nothing_is_lost_torn_or_doubled(repo, tmp_path):
    rule(repo, "01-lock")
    repo.commit()
    shapes = (
        ["observe"],
        ["decide", "--on", "01", "--"],
        ["--as", "worker", "observe"],
        ["problem", "add"],
    )
    processes = []
    for writer in range(WRITERS):
        commands = [
            [*shapes[(writer + number) % 4], f"Record {writer} {number}"] for number in range(EACH)
        ]
        with (tmp_path / f"{writer}.txt").open("w") as printed:
            processes.append(launch(repo, commands, stdout=printed))
    for process in processes:
        begin(process)

    seen = set()
    while any(process.poll() is None for process in processes):
        now = ids(repo.json("log"))
        assert len(now) == len(set(now))
        assert seen <= set(now)
        seen = set(now)
        repo.ok("sync")

    assert [(process.communicate()[1], process.returncode) for process in processes] == [
        ("", 0)
    ] * WRITERS
    printed = sorted(" ".join(path.read_text() for path in tmp_path.glob("*.txt")).split())
    repo.ok("sync")
    lines = [line for file in log_files(repo) for line in file.read_bytes().splitlines()]
    assert len(printed) == WRITERS * EACH
    assert (
        sorted(json.loads(line)["id"] for line in lines) == sorted(ids(repo.json("log"))) == printed
    )
    warm = answers(repo, ["log", "check"])
    with fresh_index(repo):
        assert answers(repo, ["log", "check"]) == warm
    assert errors(repo) == []


def test_racing_edits_of_one_file_and_racing_numbers_all_land(repo):
    rule(repo, "01-lock")
    names = [
        [failure(repo, f"w{writer}-{number}") for number in range(size(3, 20))]
        for writer in range(size(3, 16))
    ]
    plans = [
        [words for name in own for words in (["caused", "01", name], ["rule", "add", name])]
        for own in names
    ]
    processes = [launch(repo, plan) for plan in plans]
    for process in processes:
        begin(process)
    added = [rule_id for process in processes for rule_id in process.communicate()[0].split()]
    every = sorted(name for own in names for name in own)
    assert sorted(repo.json("evolve", "01")["caused"]) == every
    assert len(set(added)) == len(every)
    assert errors(repo) == []
