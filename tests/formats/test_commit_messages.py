import pytest

from akinator.formats.commits.reverts import read_reland, read_revert
from akinator.formats.commits.statements import could_state_failure, stated_failures

STOCK = "This reverts commit 1a2b3c4d5e."


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        (f'Revert "Cache"\n\n{STOCK}\n\nBroke prod.', "revert"),
        (f'Revert "Cache"\r\n\r\nQuotas were an hour behind.\r\n\r\n{STOCK}', "revert"),
        ('Revert "Cache" because quotas lag', "revert"),
        ('Revert "Cache" (#9)\n\nReverts acme/quota#7\n\nIt doubled latency.', "revert"),
        ('[API-1] Revert "Cache"\n\nReason for revert: crashes', "revert"),
        ("revert(api): drop the cache\n\nIt served stale numbers.", "revert"),
        ('Revert "Reapply "Cache""\n\nIt still fails.', "revert"),
        ('Revert "キャッシュ"\n\n本番で古い値が返されたため', "revert"),
        ('Revert "Cache"\n\nTenants saw foreign rows. We need a different approach.', "revert"),
        (f"Mend hashing\n\n{STOCK}\nIt broke logins.", "revert"),
        ('Lock it\n\nFixes: 1a2b3c4d5e6f ("Cache")', "fixes"),
        ("Lock it\n\nRegression from 1a2b3c4, shipped in 8.1", "regression"),
        ("Lock it\n\nThis fixes a leak that was\nintroduced in commit 1a2b3c4.", "regression"),
        ("Lock it\n\nFixes #14 that was introduced by #12", "regression"),
        ("Fix the lock\n\nIntroduced in #12.", "regression"),
        ("Lock it\n\nBroken since https://example.com/a/b/pull/12", "regression"),
    ],
)
def test_a_stated_failure_is_read(message, kind):
    assert could_state_failure(message.encode())
    assert stated_failures(message)[0].kind == kind


@pytest.mark.parametrize(
    "message",
    [
        "Fix a crash in the cache\n\nFixes #12",
        f'Revert "Fix a crash"\n\n{STOCK}',
        f'Revert "Cache"\n\n{STOCK}\n\nCloses #12\n\nSigned-off-by: A B C D <a@example.com>',
        f'Revert "Cache"\n\n{STOCK}\n\n# Conflicts:\n#\tsrc/broken file name.py',
        f'Revert "Cache" (#9)\n\n* Revert "Cache"\n\n{STOCK}\n\n* add a note to the docs',
        f'Revert "Pin it"\n\n{STOCK}\n\nThe pin is no longer needed.',
        f'Revert "Revert "Cache""\n\n{STOCK}\n\nThe crash is gone.',
        'Reland "Cache"\n\nMends the regression from #7.',
        "ui: revert to the old colour\n\n- Restore the blue of the header",
        "Use the helper introduced in 1a2b3c4",
        "Lock it\n\nFixes #14 with the helper introduced in #12",
        "Fix its name\n\nThe error message introduced in #12 is long.",
        "Lock it\n\nMay be a regression from 1a2b3c4.",
        "Lock it\n\nThis is not a regression from #12.",
        "Add a test for the lock\n\nIt shows the regression from #12.",
        "Lock it\n\nIt is still broken after #12.",
        f'Revert "Pin it"\n\n{STOCK}\n\nThe crash has since been fixed.',
        'Revert "Cache"\n\nWe will attempt a simpler approach.',
        'Revert "Cache"\n\nDocker-DCO-1.1-Signed-off-by: A B C D <a@example.com>',
        "Lock it\n\n> Regression from 1a2b3c4",
        "Bump lib from 1.0 to 1.1\n\n- Fix a regression introduced in #12",
    ],
)
def test_nothing_is_guessed(message):
    assert stated_failures(message) == []


@pytest.mark.parametrize(
    "subject",
    ['Revert "Revert "A""', 'Reapply "A"', "Reland: A", 'Revert of Revert "A"', 'Revert^2 "A"'],
)
def test_a_reland_is_no_revert(subject):
    assert read_reland(subject)
    assert read_revert(subject) is None
