"""turbo's nouns and their types."""
