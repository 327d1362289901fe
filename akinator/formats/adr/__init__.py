"""Reading architecture decision records."""
