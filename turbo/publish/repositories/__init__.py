"""Carrying revisions into Subversion and git; turbo-commit(1) describes what they hold."""
