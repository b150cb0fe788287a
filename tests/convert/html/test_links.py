import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pages import URL, markdown, table
from turbo.convert.html import links
from turbo.syntax import urls

LINKS = {
    "relative": ("<a href=../x>a</a>", "[a](https://example.com/x)"),
    "under a base": ("<base href=/docs/><a href=x>a</a>", "[a](https://example.com/docs/x)"),
    "with spaces": ('<a href=" /x y\n">a</a>', "[a](https://example.com/x%20y)"),
    "with brackets": ('<a href="/x_(y)">a</a>', r"[a](https://example.com/x_\(y\))"),
    "tracking goes, the target stays": (
        "<a href='/x?id=2&utm_source=a&v=3'>a</a>",
        "[a](https://example.com/x?id=2&v=3)",
    ),
    "a script": ("<a href='java\nscript:go()'>a</a>", "a"),
    "no address at all": ("<a href='http://[bad'>a</a>", "a"),
    "a permalink sign": ("<h2>a<a href=#a>¶</a></h2>", "## a"),
    "joined by a minifier": (
        "<a href=/x>a</a><a href=/y>b</a>",
        "[a](https://example.com/x) [b](https://example.com/y)",
    ),
    "a cache-busted image": ("<img alt=a src='/x.png?cb=17&w=80'>", "![a](https://example.com/x.png?w=80)"),
    "a lazy image": ("<img alt=a src=blank.gif data-src=/x.png>", "![a](https://example.com/x.png)"),
    "an inline image": ("<img alt=a src='data:image/gif;base64,AAAA'>", "a"),
}


@pytest.mark.parametrize("markup, expected", **table(LINKS))
def test_addresses(markup, expected):
    assert markdown(markup) == expected


@pytest.mark.parametrize("key", [0x11, 0xC4])
def test_a_protected_address_reads_the_same_under_every_key(key):
    code = bytes([key, *(byte ^ key for byte in b"help@example.com")]).hex()
    markup = f'<a href="/cdn-cgi/l/email-protection#{code}"><span data-cfemail="{code}">[email protected]</span></a>'
    assert markdown(markup) == "[help@example.com](mailto:help@example.com)"


def test_quiet_off_keeps_every_parameter():
    assert markdown("<a href='/x?utm_source=a'>a</a>", quiet=False) == "[a](https://example.com/x?utm_source=a)"


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(
    st.sampled_from([URL, "https://u@a.example:8/b/../c?d=1#e", "http://a.example", "http://a.example/b//c;d/e;f"]),
    st.sampled_from(["/", "#", "a", "a.b", "https://b.example"]),
    st.lists(st.sampled_from([*"//ah.#:?@=&(", "..", "%2", "https://b.example"]), max_size=5).map("".join),
)
def test_a_link_leads_where_parsing_its_address_leads(base, start, rest):
    parsed = urls.resolve(base, start + rest)
    assert links.Addresses(base, quiet=False).of_link({"href": start + rest}) == (parsed if urls.is_web(parsed) else "")
