"""Ranked text search, for `search`, for briefings and for near-duplicates."""
