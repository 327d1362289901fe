"""The one list of checks. The manual and SARIF give their codes in this order."""

from akinator.checks.builtin import (
    bad_pattern,
    claims,
    cycle,
    dangling_citation,
    dead_enforcement,
    deleted_record,
    duplicate_id,
    duplicate_number,
    empty_scope,
    log_folding,
    log_lines,
    log_rewritten,
    log_secret,
    missing_folder,
    no_successor,
    other_format,
    outside_checkout,
    playbook,
    record_files,
    retired_mandate,
    returned_change,
    stale,
    stray_log,
    unknown_setting,
    unresolved_link,
    violation,
)

CHECKS = [
    # Files and settings
    record_files.CHECK,
    claims.CHECK,
    bad_pattern.CHECK,
    unknown_setting.CHECK,
    missing_folder.CHECK,
    stray_log.CHECK,
    other_format.CHECK,
    outside_checkout.CHECK,
    # Ids and links
    duplicate_id.CHECK,
    duplicate_number.CHECK,
    unresolved_link.CHECK,
    dangling_citation.CHECK,
    cycle.CHECK,
    no_successor.CHECK,
    retired_mandate.CHECK,
    # The log
    log_lines.CHECK,
    log_folding.CHECK,
    log_secret.CHECK,
    # The repository
    violation.CHECK,
    returned_change.CHECK,
    dead_enforcement.CHECK,
    empty_scope.CHECK,
    stale.CHECK,
    playbook.CHECK,
    # What a change took away
    deleted_record.CHECK,
    log_rewritten.CHECK,
]

CODES = {code.name: code for check in CHECKS for code in check.codes}
