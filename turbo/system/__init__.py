"""The operating system: files, time, processes and messages."""
