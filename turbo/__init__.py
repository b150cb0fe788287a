"""turbo watches things that have no change feed and says, in one line, what changed in them."""

VERSION = "0.2.0"
