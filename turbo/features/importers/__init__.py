"""Other trackers' files become tracks, addresses to notify, and notes on all that was left behind."""
