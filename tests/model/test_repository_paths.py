import pytest

from turbo.model import repository_paths

PATHS = {
    "the root": ("https://Example.com:443", "example.com/index"),
    "a port": ("http://example.com:8080/a/", "example.com_8080/a/index"),
    "a query, sorted and cleaned": ("https://example.com/a?y=2&utm_source=x&x=a+b#top", "example.com/a,x=a b,y=2"),
    "dots": ("https://example.com/../.git/a.", "example.com/%2E%2E/%2Egit/a%2E"),
    "an escaped slash": ("https://example.com/a%2Fb", "example.com/a%2Fb"),
    "the sign that marks a track": ("https://example.com/~me", "example.com/%7Eme"),
    "what XML cannot hold": ("https://example.com/%EF%BF%BF", "example.com/%EF%BF%BF"),
}


@pytest.mark.parametrize("url, path", PATHS.values(), ids=PATHS)
def test_a_url_has_one_safe_path(url, path):
    assert repository_paths.of_url(url) == path


@pytest.mark.parametrize("start", ["é" * 300, "a/" * 3000], ids=["a long name", "many folders"])
def test_long_urls_stay_apart_and_fit_on_a_disk(start):
    paths = {repository_paths.of_url(f"https://example.com/{start}{end}/page") for end in "12"}
    assert len(paths) == 2
    assert all(len(path.encode()) < 700 and len(max(path.encode().split(b"/"), key=len)) <= 150 for path in paths)
