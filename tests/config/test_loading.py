from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pages import table
from turbo import config
from turbo.commands.init import template
from turbo.system.errors import Fatal

TRACK = "tracks:\n  - name: a\n    url: https://example.com/\n"
MISTAKES = {
    "an unknown key": (TRACK + "    selct: main\n", 'line 4: unknown key "selct"; did you mean "select"?'),
    "an unknown key on top": ("hostgap: 5s\n", 'line 1: unknown key "hostgap"; did you mean "host_gap"?'),
    "another tracker's key": (TRACK + "    interval: 1h\n", 'unknown key "interval"; did you mean "every"?'),
    "a top-level key in a track": (
        TRACK + "    notify: json://x\n",
        'line 4: unknown key "notify" here; it belongs at',
    ),
    "a track's key on top": (TRACK + "every: 1h\n", 'line 4: unknown key "every" here; it belongs to a track'),
    "a bare address": ("tracks:\n  - https://example.com/\n", "line 2: a track has a name and an address"),
    "a key twice": (TRACK + "    url: https://example.org/\n", 'line 4: "url" is already set on line 3'),
    "too often": (TRACK + "    every: 30s\n", 'line 4: every: "30s" is too often; write at least 1m'),
    "no unit": (TRACK + "    every: 6\n", 'line 4: every: "6" is no duration'),
    "a selector read as a comment": (TRACK + "    select: #main\n", "line 4: select: the value is empty; quote it"),
    "a broken selector": (TRACK + "    ignore:\n      - p\n      - 'div['\n", 'line 6: ignore: "div[" is no selector'),
    "a broken XPath": (TRACK + "    select: //p[nope()]/@[\n", "line 4: select"),
    "a broken default": ("defaults:\n  ignore: ['p:nope']\n" + TRACK, 'line 2: ignore: "p:nope" is no selector'),
    "a broken selector after a default that data does not take": (
        "defaults:\n  select: 'main > p'\n" + TRACK + "    browser: {click: [a,\n      'b[']}\n",
        'line 7: browser: "b[" is no selector',
    ),
    "a broken field path": (
        "tracks:\n- {name: a, data: x.json, ignore: 'a['}\n",
        'line 2: ignore: "a[" is no field path',
    ),
    "a broken pattern": (TRACK + "    ignore_text: '('\n", "line 4: ignore_text"),
    "backslashes in double quotes": (TRACK + '    ignore_text: "\\d+"\n', "single quotes"),
    "two kinds": (TRACK + "    feed: https://example.com/\n", 'line 2: the track "a" has both url and feed'),
    "no kind": ("tracks:\n  - name: a\n", 'line 2: the track "a" does not say what to read'),
    "no name": ("tracks:\n  - url: https://example.com/\n", 'line 2: "name" is missing'),
    "a name with a path": (TRACK.replace("name: a", "name: ../a"), 'line 2: name: "../a" cannot name a file'),
    "names that differ in case": (TRACK + TRACK[8:].replace("name: a", "name: A"), "line 4: the track on line 2"),
    "no scheme": (TRACK.replace("https://", ""), "line 3: url: this is no web address"),
    "a key of another kind": (TRACK + "    max_pages: 5\n", 'line 4: "max_pages" is for sitemap tracks'),
    "a command as one string": (TRACK + "    via: chromium {url}\n", "line 4: via: expected a list of words"),
    "a time zone": ("timezone: Mars/Base\n", "line 1: timezone"),
    "a tab": ("tracks:\n\t- name: a\n", "line 2: "),
    "an open quote": ("out: 'a\ntracks: []\n", "line 1: "),
    "a list on top": ("- name: a\n", "line 1: expected keys and values"),
    "an address for a track that is not there": (
        TRACK + "notify:\n- {to: 'json://x', tracks: [b]}\n",
        "line 5: there is no track",
    ),
}


def load(text):
    loaded = config.parse(text, Path("/folder/turbo.yaml"))
    config.check_selectors(loaded)
    return loaded


@pytest.mark.parametrize("text, message", **table(MISTAKES))
def test_a_mistake_names_its_line_and_the_remedy(text, message):
    with pytest.raises(Fatal) as raised:
        load(text)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


def test_the_template_loads_also_with_every_example_switched_on():
    text = template("turbo.yaml")
    assert [track.name for track in load(text).tracks] == ["home"]
    assert len(load(text.replace("  # -", "  -").replace("  #   ", "    ")).tracks) == 7


def test_relative_paths_start_at_the_file(monkeypatch):
    assert load("out: pages\n").places == (Path("/folder/.turbo"), Path("/folder/pages"))
    monkeypatch.setenv("TURBO_OUT", "/elsewhere")
    monkeypatch.setenv("TURBO_STATE", "/state")
    assert load("out: pages\n").places == (Path("/state"), Path("/elsewhere"))


def test_a_track_overrides_defaults_which_override_the_top():
    tracks = "tracks:\n- {name: a, url: 'http://a/'}\n- {name: b, url: 'http://b/', every: 1d12h, max_size: 3MB}\n"
    a, b = (track.settings for track in load("host_gap: 9s\ndefaults: {every: 90m, host_gap: 500ms}\n" + tracks).tracks)
    assert (a["every"], a["host_gap"], b["every"], b["max_size"]) == (5400, 0.5, 129_600, 3 << 20)


def test_defaults_reach_only_the_kinds_that_they_fit():
    defaults = "defaults: {select: main, ignore: [.ad, etag]}\n"
    data, go = load(defaults + "tracks:\n- {name: a, data: a.json}\n- {name: b, go: .}\n").tracks
    assert (data.rules, go.rules) == ({"ignore": ["etag"]}, {})


def test_anchors_and_merges():
    text = "tracks:\n- &a {name: a, url: 'http://a/', select: main}\n- {<<: *a, name: b}\n"
    assert [(track.name, track.rules) for track in load(text).tracks][1] == ("b", {"select": ["main"]})


def test_writing_a_default_down_is_no_change_of_rules():
    assert load(TRACK + "    quiet: true\n    ignore: []\n").tracks[0].digest == load(TRACK).tracks[0].digest


@pytest.mark.parametrize("more", ["    headers: {A: b}\n", "    via: [x, '{url}']\n"])
def test_a_track_that_may_see_more_than_the_public_is_private(more):
    assert load(TRACK + more).tracks[0].settings["private"] is True
    assert load(TRACK + more + "    private: false\n").tracks[0].settings["private"] is False


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    (tmp_path / "turbo.yaml").write_bytes(TRACK.replace("\n", "\r\n").encode(encoding))
    assert config.load(str(tmp_path / "turbo.yaml")).tracks[0].address == "https://example.com/"


WORDS = [
    "tracks",
    "name",
    "url",
    "data",
    "select",
    "headers",
    "defaults",
    "notify",
    "repositories",
    "serve",
    "to",
    "<<",
]
WORDS += [": ", "\n", "  ", "- ", "[", "]", "{", "}", ",", "&a ", "*a", "'", "a", "http://a/", "~", "!x ", "\x07", "? "]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.sampled_from(["", TRACK, TRACK + "    "]), st.lists(st.sampled_from(WORDS), max_size=14).map("".join))
def test_any_text_loads_or_is_refused_with_a_line(start, rest):
    try:
        assert load(start + rest).places.out
    except Fatal as error:
        assert " line " in str(error)


def test_a_missing_file_points_to_the_one_that_was_meant(tmp_path):
    (tmp_path / "out").mkdir()
    for made, remedy in ((None, "turbo init"), ("turbo.yaml", "go there"), ("out/turbo.yml", "rename .*turbo.yml")):
        if made:
            (tmp_path / made).touch()
        with pytest.raises(Fatal, match=remedy):
            config.load(str(tmp_path / "out/turbo.yaml"))


@pytest.mark.parametrize("written, name", [("utc", "UTC"), ("america/sao_paulo", "America/Sao_Paulo")])
def test_a_time_zone_may_be_in_any_letter_case(written, name):
    assert config.parse(f"timezone: {written}\n", Path("turbo.yaml")).settings["timezone"] == name


def test_a_file_is_parsed_again_only_when_it_or_its_places_have_changed(tmp_path, monkeypatch):
    path = tmp_path / "turbo.yaml"
    path.write_text(TRACK)
    assert config.load(str(path)) is config.load(str(path))
    monkeypatch.setenv("TURBO_OUT", "/elsewhere")
    assert config.load(str(path)).places.out == Path("/elsewhere")
    path.write_text(TRACK + "    private: true\n")
    assert config.load(str(path)).tracks[0].is_private
