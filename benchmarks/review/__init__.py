"""Checks of `check` and `review` that need a program or files from outside the repository."""
