"""The web pages. They are made on the server, need no script, and load nothing from elsewhere."""
