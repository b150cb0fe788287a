import pytest
import yaml

from turbo.config import editor
from turbo.system.errors import Fatal

NEW = "- name: b\n{0}  doc: b.pdf\n"
TRACKS = {
    "no file": ("", "tracks:\n  " + NEW.format("  ")),
    "no line break": ("out: é # ours", "out: é # ours\ntracks:\n  " + NEW.format("  ")),
    "an empty list": ("tracks: [] # none\nout: o\n", "tracks: # none\n  " + NEW.format("  ") + "out: o\n"),
    "no value": ("tracks:\nout: o\n", "tracks:\n  " + NEW.format("  ") + "out: o\n"),
    "no indent": ("tracks:\n- name: a\n# next\nout: o\n", "tracks:\n- name: a\n" + NEW.format("") + "# next\nout: o\n"),
    "a track's comment": (
        "tracks:\n- name: a\n  # every: 1h\n",
        "tracks:\n- name: a\n  # every: 1h\n" + NEW.format(""),
    ),
    "brackets": ("tracks: [{name: a}]\n", "tracks: [{name: a}, {name: b, doc: b.pdf}]\n"),
    "CRLF": ("tracks:\r\n- name: a\r\n", "tracks:\r\n- name: a\r\n- name: b\r\n  doc: b.pdf\r\n"),
}


@pytest.mark.parametrize("old, new", TRACKS.values(), ids=TRACKS)
def test_a_track_is_appended(old, new):
    assert editor.with_tracks(old, [{"name": "b", "doc": "b.pdf"}]) == new


KEYS = {
    "new": ("  url: u # here\n", "  url: u # here\n  ignore: [x, y]\n"),
    "one value": ("  ignore: x # why\n", "  ignore: [x, y] # why\n"),
    "a block list": ("  ignore:\n  - x # why\n  url: u\n", "  ignore:\n  - x # why\n  - y\n  url: u\n"),
    "brackets": ("  ignore: [\n    x, # why\n  ]\n", "  ignore: [\n    x, y, # why\n  ]\n"),
    "an empty list": ("  ignore: []\n", "  ignore: [x, y]\n"),
    "an alias": ("  ignore: *usual # why\n", "  ignore: [x, y] # why\n"),
    "after an alias": ("  select: *usual\n", "  select: *usual\n  ignore: [x, y]\n"),
    "after a block of text": ("  select: >\n    p\n", "  select: >\n    p\n  ignore: [x, y]\n"),
}


@pytest.mark.parametrize("old, new", KEYS.values(), ids=KEYS)
def test_a_key_is_set(old, new):
    whole = "defaults: {{ignore: &usual [x]}} # 😀\ntracks:\n- name: a\n{}\n# next\n- name: b\n"
    assert editor.with_key(whole.format(old), "a", "ignore", ["x", "y"]) == whole.format(new)


def test_a_key_is_set_in_braces():
    assert editor.with_key("tracks: [{name: a}]", "a", "select", "p") == "tracks: [{select: p, name: a}]"


def test_a_shared_list_is_left_alone():
    with pytest.raises(Fatal, match="anchor"):
        editor.with_key("tracks:\n- name: a\n  ignore: &all [x]\n", "a", "ignore", ["x", "y"])


@pytest.mark.parametrize(
    "value", ["no", "a: b", "#a", r"\d'\"", "a\nb", "a?b=c", "${A}", "é 😀", "😀\t", "[a].b", "a\x85"]
)
def test_values_read_back(value):
    track = {"name": value, "ignore": [value], "headers": {value: value}}
    assert yaml.safe_load(editor.entry(track)) == [track]


def test_saving_keeps_the_link_and_the_mode_and_writes_only_what_loads(tmp_path):
    real, link = tmp_path / "real.yaml", tmp_path / "turbo.yaml"
    real.touch(0o600)
    link.symlink_to(real)
    editor.save(link, "out: o\n")
    with pytest.raises(Fatal):
        editor.save(link, "oot: o\n")
    assert link.is_symlink() and real.read_text() == "out: o\n" and real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("old", [" a://b?c=${D} # mine", " {to: a://b}", "\n  to: a://b\n  tracks: [t]", "\n- a://b"])
def test_an_address_joins_a_list_of_one(old):
    before = yaml.safe_load(text := f"notify:{old}\nout: pages\n")["notify"]
    after = yaml.safe_load(editor.with_entries(text, "notify", [{"to": "${NEW}"}]))
    assert after == {"notify": [*(before if isinstance(before, list) else [before]), {"to": "${NEW}"}], "out": "pages"}
