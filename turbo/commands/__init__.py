"""One thin module per executable: arguments, streams and exit status."""

import gc

# At Python's 700, the collector would search the modules that a command imports dozens of times, and find nothing.
gc.set_threshold(50_000)
