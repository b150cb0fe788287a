"""Comparing data files, field by field and element by element."""
