"""Measuring what a lesson does."""
