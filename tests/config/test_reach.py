import json
from pathlib import Path

import pytest

from tests.config.test_loading import TRACK, load
from tests.support.pages import table
from turbo import config
from turbo.commands import spread
from turbo.config import website
from turbo.model import digests, record_faults
from turbo.system.errors import Failure, Fatal

LOGIN = "login: {url: 'https://example.com/in', form: {user: ada, password: %s}}"
MISTAKES = {
    "a post as text": ("post: a=b", "post: expected one of form, json and body"),
    "two things to post": ("post: {form: {a: b}, body: c}", "expected one of form, json and body"),
    "fields without form": ("post: {query: tea}", 'unknown key "query"'),
    "a form as text": ("post: {form: a=b}", "form: expected the fields by name"),
    "a field with fields": ("post: {form: {a: {b: c}}}", "expected one value here"),
    "text that is no JSON": ("post: {json: tea}", "json: this is no JSON"),
    "no media type": ("post: {body: x, type: xml}", "type: this is no media type"),
    "a login as text": ("login: hunter22", "login: write it like {url:"),
    "a login without a form": ("login: {url: 'https://example.com/'}", '"form" is missing'),
    "a login without fields": ("login: {url: 'https://example.com/', form: {}}", "has no fields"),
    "a login without a scheme": ("login: {url: example.com, form: {a: b}}", "url: this is no web address"),
    "a password in the login's address": ("login: {url: 'http://a:hunter22@b/', form: {a: b}}", "under form"),
    "a broken selector to wait for": ("browser: 'div['", 'browser: "div[" is no selector'),
    "many selectors to wait for": ("browser: [a, b]", "expected true or one selector"),
    "a broken selector to click": ("browser: {click: [a, 'div[']}", 'browser: "div[" is no selector'),
    "an unknown step": ("browser: {clicks: a}", 'did you mean "click"'),
    "a broken next": ("next: 'a:nope'", 'next: "a:nope" is no selector'),
    "an empty next": ("next: #more", "next: the value is empty"),
    "follow on one page": ("follow: a", '"follow" is for links tracks'),
    "a browser beside a command": ("browser: true\n    via: [x, '{url}']", '"browser" cannot work with "via"'),
}


def track_with(keys, start=TRACK):
    return load(f"{start}    {keys}\n").tracks[0]


@pytest.mark.parametrize("keys, message", **table(MISTAKES))
def test_a_wrong_value_gets_one_line(keys, message):
    with pytest.raises(Fatal, match=r"^\S+ line \d: [^\n]+$") as raised:
        track_with(keys)
    assert message in str(raised.value)
    assert "hunter22" not in str(raised.value)


@pytest.mark.parametrize("kind, keys", [("links", "follow: 'a['"), ("data", "next: 'a['")])
def test_the_selectors_of_other_kinds_are_checked(kind, keys):
    with pytest.raises(Fatal, match=r'line 4: \w+: "a\[" is no (selector|field path)'):
        track_with(keys, TRACK.replace("url:", f"{kind}:"))


def test_json_is_posted_as_it_is_written():
    post = track_with("post: {json: {in: NO, zip: 01234, v: 1.10, n: '7', on: true, day: 2026-01-02, no: ~, l: [1]}}")
    written = '"in": "NO", "zip": "01234", "v": 1.10, "n": "7", "on": true, "day": "2026-01-02", "no": null, "l": [1]'
    assert post.settings["post"] == {"json": f"{{{written}}}"}


@pytest.mark.parametrize(
    "keys, private, at_home",
    [
        (LOGIN % "'${P}'", True, True),
        ("post: {json: {key: '${K}'}}", True, True),
        ("post: {form: {q: tea}}", False, False),
        ("browser: true", False, True),
        ("next: true", False, False),
    ],
)
def test_what_is_private_and_what_stays_at_home(keys, private, at_home):
    track = track_with(keys)
    assert (track.is_private, bool(spread.hosts_at_home([track]))) == (private, at_home)
    assert list(record_faults.settings_faults(track.settings)) == []


@pytest.mark.parametrize("text", [f"{TRACK}    {LOGIN}\n", f"defaults:\n  {LOGIN}\n{TRACK}"], ids=["own", "default"])
def test_a_password_that_is_written_out_stays_in_the_file(tmp_path, text):
    (path := tmp_path / "turbo.yaml").write_text(text % "hunter22")
    settings = config.load(str(path)).tracks[0].settings
    assert "hunter22" not in json.dumps(settings)
    assert config.login_form("a", settings["login"]) == {"user": ["ada"], "password": ["hunter22"]}
    path.write_text(text.replace("example.com/in", "example.org/in") % "another")
    with pytest.raises(Failure, match="no longer has this login"):
        config.login_form("a", settings["login"])


def test_browser_takes_clicks_and_without_them_means_its_short_form():
    written = ("{click: a, wait: p}", "{click: [], wait: p}", "{}")
    read = [track_with(f"browser: {steps}").settings["browser"] for steps in written]
    assert read == [{"click": ["a"], "wait": "p"}, "p", True]


def test_next_reads_twenty_parts_unless_told_otherwise():
    assert [track_with(f"next: true{more}").settings["max_pages"] for more in ("", "\n    max_pages: 3")] == [20, 3]


def test_a_track_without_these_keys_has_the_digest_that_it_had_before_them():
    before = digests.of_settings({"url": "https://example.com/"}, {}, [None, None, True, None])
    assert load(TRACK).tracks[0].digest == track_with("browser: false\n    next: no").digest == before
    assert track_with("browser: true").digest != before


def test_a_url_added_through_the_web_gets_none_of_these_keys():
    defaults = f"defaults:\n  {LOGIN % 'x'}\n  post: {{body: x}}\n  browser: true\n  next: true\n  follow: a\n"
    loaded = config.parse(defaults + TRACK, Path("/folder/turbo.yaml"))
    added = website.added_track("_added/a", "url", "https://example.com/${HOME}", loaded.settings, loaded.top)
    keys = {"login", "post", "browser", "next"}
    assert keys <= loaded.tracks[0].settings.keys()
    assert (added.settings.keys() & {*keys, "follow"}, added.secret_names) == (set(), [])


@pytest.mark.parametrize(
    "settings",
    [{"post": {}}, {"post": {"form": {"a": 1}}}, {"login": {"url": "x"}}, {"login": {"url": "x", "form": {"a": None}}}],
)
def test_a_record_with_a_malformed_key_is_refused(settings):
    assert "must hold" in next(record_faults.settings_faults(settings))
