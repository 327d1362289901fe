"""Decisions, acts, observations, problems and outcomes."""
