"""Comparing code: the API of a Go package, and the dependencies of a project."""
