"""`make bench`, or `make bench ONLY="scale idle"`."""

import sys
from importlib import import_module

ALL = [
    "peers",
    "scale",
    "idle",
    "gaps",
    "blocks",
    "items",
    "data",
    "stdlib",
    "history",
    "values",
    "commits",
    "feeds",
    "serving",
]

if __name__ == "__main__":
    missed = []
    for name in sys.argv[1:] or ALL:
        print(f"\n{name}", flush=True)
        if not import_module(f"tests.bench.{name}").main():
            missed.append(name)
    sys.exit(f"\nA goal was missed in: {', '.join(missed)}" if missed else 0)
