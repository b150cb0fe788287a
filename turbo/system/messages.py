"""Lines for people to read on a terminal or in cron's mail."""

import os
import re
import sys

_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029]+"
BIDI_CONTROL = "[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"  # these can make "12" read as "21"


def complain(*parts: str) -> None:
    """Print one line on stderr: the command, and then the parts, such as the track and the cause."""
    sys.stderr.write(printable(": ".join([os.path.basename(sys.argv[0]), *filter(None, parts)])) + "\n")
    sys.stderr.flush()


def printable(text: str) -> str:
    """Return the text without the signs that would break a line, reorder it, or steer a terminal."""
    return re.sub(_CONTROL, " ", re.sub(BIDI_CONTROL, "", text))


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        name = error.filename2 or error.filename
        return f"{name}: {error.strerror}" if name else error.strerror
    return str(error)
