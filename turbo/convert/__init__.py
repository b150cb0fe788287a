"""Bytes and rules in, pages out. No I/O."""
