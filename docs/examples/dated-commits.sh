# Starts a repository in the current folder, whose commits have the same ids on every machine.
git init -q -b main
export GIT_AUTHOR_NAME=demo GIT_AUTHOR_EMAIL=demo@example.com
export GIT_COMMITTER_NAME=demo GIT_COMMITTER_EMAIL=demo@example.com

commit_on() {
  day=$1
  shift
  git add -A
  GIT_AUTHOR_DATE="${day}T09:00:00Z" GIT_COMMITTER_DATE="${day}T09:00:00Z" \
    git -c commit.gpgsign=false commit -q "$@"
}
