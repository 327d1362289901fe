"""Scopes: the globs that say which files a record governs."""
