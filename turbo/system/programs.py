"""Where our own executables are."""

import os
import sys


def sibling(name: str) -> str:
    """Return the path of another of our executables. PATH may lack them, or hold another product's `turbo`."""
    return os.path.join(os.path.dirname(os.path.realpath(sys.argv[0])), name)
