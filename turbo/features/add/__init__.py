"""Looking at an address before it is tracked."""
