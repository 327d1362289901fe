import re

import pytest

from akinator.formats.fingerprint import are_alike, fingerprint


@pytest.mark.parametrize(
    ("place", "one", "other"),
    [
        ("KeyError at app/db.py:{}", "12", "140:7"),
        ('File "db.py", line {}, in save', "12", "140"),
        ("build of {} failed", "9e390a1", "0123456789abcdef0123"),
        ("segfault at {}", "0x7ffe12", "0xDEADBEEF"),
        ("cannot reach {}", "10.0.0.1:5432", "10.0.7.22:5432"),
        ("read tcp {}->10.0.0.9:5432: reset", "127.0.0.1:51234", "127.0.0.1:40112"),
        ("no route to {}", "10.0.0.1", "10.0.7.22"),
        ("panic at main.rs:{}", "41", "120"),
        ("panic at src/a.b.rs:{}", "443", "8443"),
        ("ConnectionError in client.py:{}", "80", "443"),
        ("blob {} is missing", "0123456789abcdef0123", "f123456789abcdef0124"),
        ("deploy failed at {}", "14:32", "9:05"),
        ("worker pid {} was killed", "4242", "77"),
        ("sshd[{}]: no more sessions", "4242", "31337"),
        ("request id {} failed", "12345678", "9f3b2c1d"),
        ("revert of commit {} failed", "1234567", "abcdefa"),
        ("lease lost at {}", "1798873200", "1798873999123"),
        ("SyntaxError on line {}", "3", "140"),
        ("timed out after {}", "500s", "30s"),
        ("1 failed in {}", "0.52s", "3s"),
        ("cannot open {}", "/tmp/tmpa8x_k2", "/tmp/tmpq0zz71"),
        (
            "job {} died",
            "123e4567-e89b-12d3-a456-426614174000",
            "00000000-aaaa-4bbb-8ccc-dddddddddddd",
        ),
        ("{} disk full", "2027-01-02T07:00:00.123Z", "2026-12-31 23:59:59"),
        ("{} disk full", "Jan  2 07:00:00", "Dec 31 23:59:59"),
        ("cannot open {}", "/tmp/pytest-3/a.db", "C:\\Users\\me\\AppData\\Local\\Temp\\x9\\a.db"),
        ("timed out after {} in sync", "30.5s", "1h 2m"),
        ("timed out after {}", "250 ms", "8 hours"),
        ("{} in billing", "Timeout", "  TIMEOUT "),
    ],
)
def test_incidental_details_do_not_count(place, one, other):
    assert fingerprint(place.format(one)) == fingerprint(place.format(other))


def test_different_errors_differ():
    errors = [
        "HTTP 404 in billing",
        "HTTP 500 in billing",
        "HTTP 500 in quota",
        "exit code 1",
        "exit code 137",
    ]
    errors += [
        "error in a.py:1",
        "error in b.py:1",
        "TS2345",
        "TS2322",
        "磁盘已满",
        "连接超时",
        "C++ fails",
        "C# fails",
    ]
    prints = {fingerprint(error) for error in errors}
    assert len(prints) == len(errors)
    assert all(re.fullmatch("[0-9a-f]{12}", mark) for mark in prints)


@pytest.mark.parametrize(
    ("place", "one", "other"),
    [
        ("Spike of {} in billing", "404s", "500s"),
        ("Spike in {}", "404s", "503s"),
        ("Crash in {} export", "2D", "3D"),
        ("Connection refused on {}", "localhost:5432", "localhost:6379"),
        ("Connection refused on {}", "10.0.0.1:5432", "10.0.0.1:6379"),
        ("Connection refused on {}", "db.example.com:5432", "db.example.com:6379"),
        ("Migration {} fails", "20240101", "20240315"),
        ("Migration {} fails", "ae1027a6acf", "27c6a30d7c2"),
        ("Migration {} fails", "2024-01-01", "2024-03-15"),
        ("Line {} conveyor stops", "1", "2"),
        ("Jam on line {}", "1", "2"),
        ("Decoder {} overheats", "1", "2"),
        ("{} retention deletes too much", "30 days", "90 days"),
        ("Invoice {} is wrong", "1234567", "7654321"),
        ("Version {} does not start", "1.2.3.4", "1.2.3.5"),
        ("Device reports {}", "0x1f04", "0x2a00"),
        ("backup of {} is empty", "2027-01-02", "2027-01-03"),
        ("{}_init migration fails", "2024-01-01", "2024-03-15"),
        ("{}_init fails", "20240101_120000", "20240315_093000"),
        ("{}_init fails", "20240101T120000", "20240315T093000"),
        ("{}-AddUsers fails", "1700000000000", "1710000000000"),
        ("API {} rejects refunds", "2023-10-16", "2024-06-20"),
        ("Refused on {}", "127.0.0.1:50051", "127.0.0.1:50052"),
        ("Refused on {}", "localhost:50051", "localhost:50052"),
        ("Refused on api.example.rs:{}", "443", "8443"),
        ("Refused on db.example.pl:{}", "25", "587"),
        ("Refused on example.sh:{}", "5432", "6379"),
        ("GET https://example.py:{}/a fails", "81", "82"),
        ("Alembic revision {} fails", "3ab5c5741b19", "9cd1e2f3a4b5"),
        ("Upgrade to {} fails", "3ab5c5741b19", "9cd1e2f3a4b5"),
        ("Cannot run {}_add_users.py", "3ab5c5741b19", "9cd1e2f3a4b5"),
        ("Upgrade to {} fails", "1.2.3.4", "1.2.3.5"),
        ("Upgrade from {} fails", "1.2.3.4", "1.2.3.5"),
        ("The job at {} fails", "03:00", "04:00"),
        ("Order {} is wrong", "1712345678", "1712345679"),
        ("Child exits with {}", "-1", "1"),
    ],
)
def test_a_number_that_may_tell_errors_apart_counts_and_they_are_alike(place, one, other):
    assert fingerprint(place.format(one)) != fingerprint(place.format(other))
    assert are_alike(place.format(one), place.format(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [("No /tmp/mysql.sock", "No /tmp/redis.sock"), ("404", "500"), ("when x < 0", "when x > 0")],
)
def test_other_words_are_neither_the_same_nor_alike(one, other):
    assert fingerprint(one) != fingerprint(other)
    assert not are_alike(one, other)
