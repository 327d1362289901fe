"""The reasons to doubt that a missing path is a mistake.

Each is a function that returns whether it applies, and whose docstring states the reason.
"""
