"""A page's past, from the Internet Archive."""
