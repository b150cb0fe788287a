"""Answers that stand in for a page or its data, although they come with status 200."""
