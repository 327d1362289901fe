"""Versions, package managers and dependencies, with one module for each ecosystem's manifests.

A line is compared with the manifests in its guide's folder and below, leaving out fixtures,
examples and templates. A version that dates a feature, as in "Use `slog` (Go 1.21)", is passed
over. A difference in the third number is only possibly stale, and so is a line about CI.
"""
