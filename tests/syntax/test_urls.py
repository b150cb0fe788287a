import pytest

from turbo.syntax import urls

HOSTS = {
    "letter case": ("HTTP://Example.COM/A", "example.com"),
    "the scheme's own port": ("https://example.com:443/", "example.com"),
    "the other scheme's port": ("https://example.com:80/", "example.com:80"),
    "login": ("http://me:p@ss@example.com:8080/", "example.com:8080"),
    "@ in the path": ("http://example.com/@me", "example.com"),
    "@ in the query": ("http://example.com?to=me@example.org", "example.com"),
    "IPv6": ("http://[::1]:80/", "[::1]"),
    "international": ("http://Straße.example:81/", "xn--strae-oqa.example:81"),
    "no valid name": ("http://é..example/", "é..example"),
    "a file": ("./prices.csv", ""),
}
TRACKING = {
    "campaign": ("/a?utm_source=x&id=3&fbclid=y#top", "/a?id=3#top"),
    "nothing left": ("/a?gclid=1", "/a"),
    "session in the path": ("/a;jsessionid=AB12?x=1", "/a?x=1"),
    "ASP.NET session": ("/(S(abcdefghijklmnopqrstuvwx))/a", "/a"),
    "a token as sid": ("/a?sid=0123456789abcdef0123456789abcdef", "/a"),
    "a story as sid": ("/a?sid=42", "/a?sid=42"),
    "signed": ("/a?v=2&Expires=1&Signature=0123456789abcdefg", "/a?v=2"),
    "a product beside a signature": ("/a?sku=7&sig=0123456789abcdefg", "/a?sku=7"),
    "a token alone": ("/a?token=0123456789abcdefg", "/a?token=0123456789abcdefg"),
    "a slug as session": ("/a?session=day-2-how-to-grow-a-pear-tree", "/a?session=day-2-how-to-grow-a-pear-tree"),
    "expires, unsigned": ("/a?expires=2030", "/a?expires=2030"),
    "order and spelling stay": ("/a?b=%20&a=+", "/a?b=%20&a=+"),
}
LINKS = {
    "relative": ("../c", "https://example.com/c"),
    "no scheme": ("//example.org/x", "https://example.org/x"),
    "wrapped": (" /a\n/b ", "https://example.com/a/b"),
    "signs that end a link": ("/a b<c>", "https://example.com/a%20b%3Cc%3E"),
    "login": ("https://me:pw@example.org/", "https://example.org/"),
    "broken": ("http://[bad/", ""),
}


@pytest.mark.parametrize("url, host", HOSTS.values(), ids=HOSTS)
def test_a_host_has_one_spelling(url, host):
    assert urls.ascii_host_of(url) == host


@pytest.mark.parametrize("dirty, clean", TRACKING.values(), ids=TRACKING)
def test_only_what_tells_visitors_apart_is_dropped(dirty, clean):
    assert urls.without_tracking(f"https://example.com{dirty}") == f"https://example.com{clean}"


@pytest.mark.parametrize("reference, url", LINKS.values(), ids=LINKS)
def test_links_become_absolute(reference, url):
    assert urls.resolve("https://example.com/a/b", reference) == url


def test_a_login_is_told_from_the_rest():
    url = "https://me:p@ss@example.com/@you?q#f"
    assert (urls.login_of(url), urls.without_login(url)) == ("me:p@ss", "https://example.com/@you?q#f")
    assert (urls.login_of("https://example.com/@you"), urls.path_of(url)) == ("", "/@you")
