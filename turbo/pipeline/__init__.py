"""A run: the work of the stages, where it spans several packages."""
