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


EDITIONS = {
    "a version": (["dpa-v1.pdf"], ["dpa-v2.1.pdf"], True),
    "a first version mark": (["DPA.pdf"], ["dpa_rev2.pdf"], True),
    "a query": (["sla.pdf?v=1a"], ["sla.pdf?v=9f"], True),
    "a dated folder": (["2025/03/terms.docx"], ["2026/01/terms.docx"], True),
    "another document": (["dpa-v1.pdf"], ["sla-v2.pdf"], False),
    "the old edition stays": (["dpa-v1.pdf", "a"], ["dpa-v2.pdf", "dpa-v1.pdf"], False),
    "a series": (["minutes-1.pdf", "minutes-2.pdf"], ["minutes-3.pdf", "minutes-2.pdf"], False),
    "a numbered web page": (["news/1.html"], ["news/2.html"], False),
}


@pytest.mark.parametrize("before, now, is_heir", **table(EDITIONS))
def test_the_next_edition_of_a_document_takes_over_its_page(before, now, is_heir):
    before, now = ([f"https://example.com/{path}" for path in paths] for paths in (before, now))
    paths = {url: names.first_choice("t", url, "links") for url in before}
    assert names.heirs(now, paths, "t", "links") == ({now[0]: before[0]} if is_heir else {})
