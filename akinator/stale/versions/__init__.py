"""Versions, package managers and dependencies, with one module for each ecosystem's manifests."""
