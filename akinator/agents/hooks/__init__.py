"""One module for each coding agent that runs hooks."""
