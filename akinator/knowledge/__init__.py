"""Lessons, facts, constraints, preferences and bans."""
