"""Ranked text search."""
