"""Two versions in, a change out; the wording of notes; file names. No I/O."""
