import json

import pytest

from tests.support.imports import URL, imported, is_named, said
from turbo.convert import formats
from turbo.convert.body import Body, Rules


def declaration(key="terms", **terms):
    return {"name": "Tea & Co", key: {"Privacy Policy": {"fetch": URL} | terms}}


@pytest.mark.parametrize("key", ["terms", "documents"])
def test_every_key_is_carried_over_or_named(key):
    filters = ["cleanUrls", {"removeQueryParams": ["a"]}]
    written = declaration(key, select=["h1", "main"], remove=".ad", executeClientScripts=True, filter=filters, later=1)
    result = imported(written | {"importedFrom": URL})
    assert result.tracks == [
        {"name": "tea-co-privacy-policy", "url": URL, "select": ["h1", "main"], "ignore": [".ad"], "browser": True}
    ]
    assert all(is_named(name, result) for name in ("cleanUrls", "removeQueryParams", "later", "importedFrom"))


def test_each_combined_source_is_a_track_that_inherits():
    sources = [{"fetch": URL + "1"}, {"fetch": URL + "2", "select": "p"}, {"fetch": URL + ".PDF?v=1"}]
    result = imported(declaration(select="main", combine=sources))
    assert [(track["name"][-2:], track.get("select")) for track in result.tracks] == [
        ("-1", "main"),
        ("-2", "p"),
        ("-3", None),
    ]
    assert "combine became 3 tracks" in said(result)


PAGE = b"""<!doctype html><body><p>one</p><div id="a"><p>two</p><h2 class="s">three</h2><p>four</p></div>
<p>five</p><div id="b"><p>six</p><h2 class="e">seven</h2><p>eight</p></div><h2 class="s e">nine</h2>"""
WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
RANGES = [
    ({"startBefore": ".s", "endBefore": ".e"}, "three", "six"),
    ({"startAfter": ".s", "endAfter": "h6, .e"}, "four", "seven"),
    ({"startBefore": "#a", "endBefore": ".s"}, "two", "two"),
    ({"startAfter": "#b > p", "endAfter": "#b"}, "seven", "eight"),
]


def words(**terms):
    (track,) = imported(declaration(**terms)).tracks
    select = track["select"] if isinstance(track["select"], list) else [track["select"]]
    body = Body(PAGE, URL, "text/html", rules=Rules(select=tuple(select), ignore=tuple(track.get("ignore", ()))))
    return [unit["text"] for unit in formats.convert(body, "url").pages[0]["units"]]


@pytest.mark.parametrize("written, first, last", RANGES)
def test_a_range_holds_what_stands_between_its_ends(written, first, last):
    between = WORDS[WORDS.index(first) : WORDS.index(last) + 1]
    assert words(select=written) == between
    assert words(select=[written, ".s.e"]) == [*between, "nine"]
    assert words(select="body", remove=written) == [word for word in WORDS if word not in between]


@pytest.mark.parametrize("part", ["p::before", {"startBefore": "p::before", "endAfter": "p"}, {"startBefore": "p"}])
def test_a_selection_that_cannot_be_said_gives_way_to_the_whole_page(part):
    result = imported(declaration(select=["h1", part]))
    assert "select" not in result.tracks[0] and is_named("select", result)


def test_a_collection(tmp_path):
    (folder := tmp_path / "declarations").mkdir()
    (folder / "Tea.json").write_text(json.dumps(declaration(select="main")), "utf-8-sig")
    (folder / "Tea.history.json").write_text("{}")
    (folder / "Cut.json").write_text('{"name": ')
    result = imported(tmp_path)
    assert [track["name"] for track in result.tracks] == ["tea-co-privacy-policy"]
    assert [label for label, _ in result.notes] == ["Cut.json", "*.history.json"]
