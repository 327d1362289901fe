"""The checks that `akinator check` runs."""
