"""A package, so that its tests can share a browser and servers that end with them."""
