# A GitHub workflow that runs an agent and keeps its records, whether or not the work succeeds.
#
# ./ci/agent and ./ci/test stand for your own commands. AKINATOR_SOURCE is where pip finds akinator.
# Only the job `keep` can write, and it runs none of the work's code. If the default branch is
# protected, have it open a pull request.
#
# Each run adds a file of its own, and an identical log line counts once. So these commits conflict
# neither with each other nor with the work's branch. The failures and lessons that the agent
# proposes are Markdown files, which travel with its branch.
name: agent
on:
  workflow_dispatch:
    inputs:
      work:
        description: The work's name
        required: true
permissions:
  contents: read
env:
  LOG: log # or `folders.log`, if akinator.toml has it
jobs:
  work:
    runs-on: ubuntu-latest
    env:
      WORK: ${{ inputs.work }}
    steps:
      - uses: actions/checkout@v5
      - run: pipx install "akinator-ledger @ $SOURCE"
        env:
          SOURCE: ${{ vars.AKINATOR_SOURCE }}
      - name: Start the work
        run: akinator start --run "$GITHUB_RUN_ID" -- "$WORK" > "$RUNNER_TEMP/briefing.md"
      - name: Run the agent
        run: ./ci/agent < "$RUNNER_TEMP/briefing.md"
        env:
          AKINATOR_ROLE: worker
          AKINATOR_START: ${{ inputs.work }}
      - name: Let the tests decide
        if: ${{ !cancelled() }}
        run: akinator outcome --exec -- "$WORK" ./ci/test
      - name: Collect the records
        if: always()
        run: |
          akinator sync
          git add "$LOG"
          git diff --cached --name-only --diff-filter=A -z "$GITHUB_SHA" -- "$LOG" |
            xargs -0r cat > "$RUNNER_TEMP/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT.jsonl"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: records-${{ github.run_attempt }}
          path: ${{ runner.temp }}/${{ github.run_id }}-${{ github.run_attempt }}.jsonl
  keep:
    needs: work
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
      - uses: actions/download-artifact@v8
        with:
          pattern: records-*
          merge-multiple: true
          path: ${{ env.LOG }}/ci
      - name: Commit the records
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add --force "$LOG/ci/*.jsonl"
          git diff --cached --quiet && exit 0
          git commit -m "Record run $GITHUB_RUN_ID"
          for _ in 1 2 3; do git pull --rebase && git push && exit 0; done
          exit 1
