"""The only code that touches disk, SQLite or git.

- One open ledger: `context`, `location`, `finding`, `settings` and `roles`.
- The index: `index`, `connection`, `schema`, `tokens`, `cache` and `places`.
- Listing the files: `areas`, `listing`, `scanning`, `imports` and `log_glance`.
- Loading those that changed: `refresh`, `updating`, `file_bytes`, `load_documents`,
  `document_rows`, `load_log` and `citations`. For a first index, `parsing_ahead` has
  `parser_process` run on other cores.
- Reading records, and saying what could not be read: `documents`, `links`, `log`, `records`,
  `merges`, `streaming`, `backlog`, `audit`, `queries`, `gaps` and `inventory`.
- Treating one line of a guide as a rule: `rule_lines` and `adoptions`.
- Staging a change, and landing it whole: `writer`, `staging`, `planning`, `landing`, `appender`,
  `log_home`, `workspace`, `lock` and `disk`.
- Keeping what a work tree could lose: `outbox`, `proposals`, `reconciling`, `syncing` and `moves`.
- Removing scrubbed text: `scrubbing`, `redacting` and `copies`.
- Asking git: `git_process`, `git`, `merge_base`, `history`, `reuse`, `diffs`, `commits`, `blobs`
  and `ancestry`.
- Reading files that are not records: `worktree`, `tree_status` and `named_files`.
"""
