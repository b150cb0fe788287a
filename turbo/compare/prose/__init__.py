"""Comparing prose: web pages, documents, feed items and plain text."""
