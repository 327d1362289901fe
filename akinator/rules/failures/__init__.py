"""Failures: recording one, counting its occurrences, and tying it to the rule that caused it."""
