"""Noticing that a change brings back what a revert took out."""
