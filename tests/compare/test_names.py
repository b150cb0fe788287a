from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pages import table
from turbo.compare import names
from turbo.store import pagefile

NAMES = {
    "the root": ("https://example.com/", "index"),
    "no extension": ("https://example.com/guide/start.html", "guide/start"),
    "a folder": ("https://example.com/guide/", "guide"),
    "a version is no extension": ("https://example.com/v1.2", "v1.2"),
    "a query": ("https://example.com/list?page=2&utm_source=x", "list-page-2"),
    "a session": ("https://example.com/a;jsessionid=1F", "a"),
    "a fragment": ("https://example.com/changelog#v1", "changelog-v1"),
    "accents": ("https://example.com/caf%C3%A9/हिन्दी", "café/हिन्दी"),
    "dots": ("https://example.com/../%2e%2e/.git/x", "_/_/git/x"),
    "a folder named like a page": ("https://example.com/x.md/y", "x_md/y"),
    "a name that Windows keeps": ("https://example.com/con", "_con"),
    "an id": ("tag:example.com,2026:a/b", "tag-example.com-2026-a-b"),
}


@pytest.mark.parametrize("address, name", **table(NAMES))
def test_the_name_for_an_address(address, name):
    assert names.wanted(address, "feed") == name


PIECES = st.sampled_from([*"/aA.?#%\\ \0\nß", "..", "%2F", "ss", ".md", ".MD", "index", "é", "e\u0301", "x" * 150])
ADDRESSES = st.lists(PIECES, max_size=14).map("".join) | st.text()


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sets(st.one_of(ADDRESSES, ADDRESSES.map("https://example.com/{}".format)), max_size=8))
def test_no_two_sources_share_a_file_and_no_name_leaves_its_folder(addresses):
    handed = names.Names("t", [])
    paths = [handed.claim(names.wanted(address, "feed"), address) for address in sorted(addresses)]
    assert all(pagefile.belongs_to(path, "t", "feed") for path in paths)
    assert len({path.casefold() for path in paths}) == len(paths)
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents}
    assert len({folder.casefold() for folder in folders}) == len(folders)
    assert not {folder.casefold() for folder in folders} & {path.casefold() for path in paths}
