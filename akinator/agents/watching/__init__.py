"""Watching the commands that an agent runs, so that outcomes and errors record themselves.

The hook itself runs none of them. `planned_commands` and `ended_commands` take each one in.
`check_runs` turns the checks among them into an outcome, `overcoming` logs the errors that were
mended, and `error_help` gives the agent what is known of an error. What lasts between calls is
in `agents/watch_state.py`.
"""
