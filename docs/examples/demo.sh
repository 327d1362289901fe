#!/bin/sh
# The main job, on a scratch copy of the quota example.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/quota/." "$scratch"
cd "$scratch"
git init -q -b main
git config user.name demo
git config user.email demo@example.com
git config commit.gpgsign false
export AKINATOR_NOW=2027-01-02T09:00:00Z
export GIT_AUTHOR_DATE=$AKINATOR_NOW GIT_COMMITTER_DATE=$AKINATOR_NOW

say() {
  printf '\n# %s\n' "$*"
}

run() {
  printf '\n$ akinator'
  for word in "$@"; do
    case $word in
    *[\ *]*) printf " '%s'" "$word" ;;
    *) printf ' %s' "$word" ;;
    esac
  done
  printf '\n'
  akinator "$@" 2>&1 || [ $? -eq 1 ] # 1 means findings
}

commit() {
  git add -A
  git commit -q "$@"
}

commit -m "Add the example"

say "Someone wrote to the quota table directly, and reverted it. Git still knows why."
echo "UPDATE quota SET used = used - 100 WHERE account_id = :account;" >src/quota/bonus.sql
commit -m "Grant the signup bonus"
cause=$(git rev-parse HEAD)
git revert --no-commit HEAD
commit -m 'Revert "Grant the signup bonus"' -m "This reverts commit $cause." \
  -m "Writing without the row lock lost updates, so accounts went over their quota."
fix=$(git rev-parse --short=8 HEAD)
run import git
commit -m "Import the failures"

say "A branch brings the change back. With no rule, that is a warning."
git switch -qc bonus
git restore --source="$cause" src/quota/bonus.sql
run check --since main

say "A rule from that failure is proven on history, and makes it an error."
run rule add "Write quotas only through apply_quota" --from "$fix" --scope "src/**"
run rule set 11 --forbid "UPDATE quota SET" --except src/quota/writer.sql
run rule test 11
run check --since main
rm src/quota/bonus.sql

say "Offline jobs need what the rule forbids. After three waivers it awaits evolution."
for job in expire refund reset; do
  echo "UPDATE quota SET used = 0 WHERE account_id IN (TABLE to_$job);" >"src/quota/backfill/$job.sql"
  run waive "src/quota/backfill/$job.sql:1" --why "The $job job locks a whole range"
done
run evolve 11 --draft
run rule set 12 --except "src/quota/backfill/**"
run rule test 12
run supersede 11 --by 12

say "The ledger remembers what each rule answered and cost, and what is still owed."
run graph
run conflicts
run evolve 07
run orient
