"""Conflicts between rules: matches, dismissals and the grammar that finds them."""
