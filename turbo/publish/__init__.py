"""What the history is handed on to: feeds, web pages, notifications, Subversion and git."""
