import re

import pytest

from akinator.formats.fingerprint import fingerprint


@pytest.mark.parametrize(
    ("place", "one", "other"),
    [
        ("KeyError at app/db.py:{}", "12", "140:7"),
        ('File "db.py", line {}, in save', "12", "140"),
        ("build of {} failed", "9e390a1", "0123456789abcdef0123"),
        ("segfault at {}", "0x7ffe12", "0xDEADBEEF"),
        ("cannot reach {}", "10.0.0.1:5432", "10.0.7.22:5433"),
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
    assert all(re.fullmatch("[0-9a-f]{12}", it) for it in prints)
