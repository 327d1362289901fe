#!/bin/sh
# Builds, in the current folder, the repository that the README's examples run in. It has an
# AGENTS.md that has fallen behind the code, a revert, and a branch that repeats the mistake.
set -eu
. "$(dirname "$0")/dated-commits.sh"

mkdir -p src/quota
cat >AGENTS.md <<'END'
# Quota service

- Change a quota only through `src/quota/apply.sql`.
- Run `npm run lint` before you push.
END
echo '{"scripts": {"lint": "sqlfluff lint"}}' >package.json
echo "UPDATE quota SET used = used + delta WHERE account_id = locked_account;" >src/quota/apply.sql
commit_on 2026-03-02 -m "Add the quota service"

git mv src/quota/apply.sql src/quota/writer.sql
commit_on 2026-05-11 -m "Name the single writer"

echo '{"scripts": {"check": "sqlfluff lint"}}' >package.json
commit_on 2026-06-08 -m "Rename the script"

echo "UPDATE quota SET used = used - 100 WHERE account_id = :account;" >src/quota/bonus.sql
commit_on 2026-09-01 -m "Grant the signup bonus"
bonus=$(git rev-parse HEAD)
git revert --no-commit "$bonus"
commit_on 2026-09-03 -m 'Revert "Grant the signup bonus"' -m "This reverts commit $bonus." \
  -m "Writing without the row lock lost updates."

git switch -qc bonus-again
git restore --source="$bonus" src/quota/bonus.sql
commit_on 2026-12-14 -m "Grant a bonus"
git switch -q main
