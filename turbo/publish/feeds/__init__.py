"""The news as Atom and JSON Feed, for the server and for a folder of static files."""
