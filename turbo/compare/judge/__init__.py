"""What a new version is worth: whether it is a revision, whether it must wait, and whether it is news."""
