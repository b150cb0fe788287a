import pytest

from turbo.publish.web.normal_form import normal_url
from turbo.system.errors import Failure

FORMS = {
    "case and port": ("HTTP://Example.COM:80/Terms", "http://example.com/Terms"),
    "another port": ("https://example.com:80", "https://example.com:80/"),
    "no scheme": (" example.com:8443/a ", "https://example.com:8443/a"),
    "fragment and tracking": ("https://example.com/a?utm_source=x&id=2#top", "https://example.com/a?id=2"),
    "order of the query": ("https://example.com/?b=2&a=9&a=1", "https://example.com/?a=9&a=1&b=2"),
    "dots": ("https://example.com./a/./b/../../../c/%2e", "https://example.com/c/"),
    "escapes": ("https://example.com/%7ea%2fb c/é/100%", "https://example.com/~a%2Fb%20c/%C3%A9/100%25"),
    "international": ("https://Straße.example/", "https://xn--strae-oqa.example/"),
    "a variable": ("https://example.com/?k=${HOME}", "https://example.com/?k=$%7BHOME%7D"),
    "IPv6": ("http://[2001:DB8::1]:81", "http://[2001:db8::1]:81/"),
}
REFUSED = {
    "empty": "",
    "a file": "file:///notes.txt",
    "a path": "/notes.txt",
    "a relative path": "../notes.txt",
    "a script": "javascript:alert(document.title)",
    "a login": "https://ann:secret@example.com/",
    "a backslash": "https://example.com\\.example.org/",
    "a variable for a host": "https://${HOST}/",
    "no host": "https:///a",
    "a bad port": "https://example.com:99999/",
    "an open bracket": "http://[::1/",
    "two lines": "https://example.com/\r\nX: y",
    "too long": "https://example.com/" + "a" * 2000,
}


@pytest.mark.parametrize("written, normal", FORMS.values(), ids=FORMS)
def test_one_resource_has_one_form(written, normal):
    assert normal_url(written) == normal == normal_url(normal)


@pytest.mark.parametrize("written", REFUSED.values(), ids=REFUSED)
def test_what_is_no_public_web_address_is_refused(written):
    with pytest.raises(Failure):
        normal_url(written)
