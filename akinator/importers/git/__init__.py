"""Failures from what authors stated in their commit messages."""
