"""Bringing the past of a file in from a git repository."""
