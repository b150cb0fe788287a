"""Notations that several packages read."""
