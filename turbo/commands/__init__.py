"""One thin module per executable: arguments, streams and exit status."""
