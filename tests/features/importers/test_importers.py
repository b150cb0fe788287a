import io
import json
import zipfile

import pytest

from turbo.features import importers
from turbo.model.tracks import Track
from turbo.syntax import secrets
from turbo.system.errors import Failure

URL = "https://example.com/a"


def imported(data, present=()):
    return list(importers.tracks_for(importers.jobs_in(data.encode() if isinstance(data, str) else data), present))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, value in files.items():
            archive.writestr(name, json.dumps(value))
    return data.getvalue()


JOBS = {
    "css": ("filter: [{css: {selector: main, exclude: .ad}}, html2text]", {"select": "main", "ignore": [".ad"]}, ""),
    "the old string": ("filter: element-by-id:terms,html2text:re,strip", {"select": "#terms"}, ""),
    "one inside another": ("filters: [{element-by-class: a}, {css: p}]", {"select": ".a p"}, ""),
    "xpath": ("filter: [{xpath: {path: //p, maxitems: 1}}]", {"select": "//p"}, "maxitems of the filter xpath"),
    "a removal": (r"filter: [{re.sub: '\d+ views'}]", {"ignore_text": [r"\d+ views"]}, "check its ignore_text"),
    "a replacement": ("filter: [{re.sub: {pattern: a, repl: b}}]", {}, "the filter re.sub"),
    "dropped lines": ("filter: [{grepi: '(?i)a|b'}]", {"ignore_text": ["(?im)^.*(?:a|b).*$"]}, "check its"),
    "a command as filter": ("filter: [{shellpipe: rm x}]", {}, "the filter shellpipe"),
    "a broken selector": ("filter: [{css: 'p['}]", {}, "left behind: select"),
    "switched off": ("enabled: false\ntimeout: 9", {"paused": True, "timeout": "9s"}, ""),
    "a browser": ("use_browser: true", {}, "it used a browser"),
    "other keys": ("max_tries: 3\nproxy: http://u:p@example.com", {}, "left behind: max_tries, proxy"),
    "nonsense": ("filter: 3\nheaders: [a]\ncookies: 1\nparams: [[]]", {}, ""),
}


@pytest.mark.parametrize("lines, keys, note", JOBS.values(), ids=JOBS)
def test_a_job_of_urlwatch_or_webchanges(lines, keys, note):
    ((_, track, notes),) = imported(f"---\nname: My Terms\nurl: {URL}#2\n{lines}\n---\n")
    assert track == {"name": "my-terms", "url": URL, **keys}
    assert note in " ".join(notes) and bool(notes) == bool(note)


@pytest.mark.parametrize("job", ["command: date", f"url: {URL}\ndata: a=1", "url: file:///a", "url: 'http://'"])
def test_what_is_no_plain_get_is_listed(job):
    ((label, track, (note,)),) = imported(job)
    assert (label, track) == ("job 1", None) and note.startswith("not imported")


SECRETS = {
    "a header": f"url: {URL}\nheaders: {{X-Whatever: hunter22}}",
    "a cookie": f"url: {URL}\ncookies: {{id: hunter22}}",
    "a password": "url: https://me:hunter22@example.com/",
    "a token as the user": "url: https://hunter22@example.com/",
    "a parameter": f"url: {URL}?page=2&apiKey=hunter22",
    "params": f"url: {URL}\nparams: {{access_token: hunter22}}",
    "an address as the name": f"name: {URL}?key=hunter22\nurl: {URL}?key=hunter22",
    "a referer": f"url: {URL}\nheaders: {{Referer: '{URL}?token=hunter22'}}",
    "an address in a parameter": f"url: {URL}?next=%2Fb%3Ftoken%3Dhunter22",
}


@pytest.mark.parametrize("job", SECRETS.values(), ids=SECRETS)
def test_secrets_become_variables(job):
    (result,) = imported(job)
    names = secrets.names_in([repr(result.track)])
    assert "hunter22" not in repr(result)
    assert names and [note.split()[1] for note in result.notes] == names


def test_a_foreign_file_cannot_name_our_variables():
    (result,) = imported(f"name: aws\nurl: {URL}?a=${{HOME}}\nheaders: {{Accept: '${{HOME}}', Secret-Access-Key: x}}")
    assert secrets.names_in([repr(result.track)]) == ["TURBO_SECRET_AWS_ACCEPT", "TURBO_SECRET_AWS_SECRET_ACCESS_KEY"]


def test_present_tracks_keep_their_names_and_variables():
    present = [Track("a", "url", URL + "?key=${TURBO_SECRET_A_2_KEY}", {})]
    same, other = imported(f"url: {URL}?key=x\n---\nname: A\nurl: {URL}b?key=y", present)
    assert same.track is None
    assert other.track == {"name": "a-2", "url": URL + "b?key=${TURBO_SECRET_A_2_KEY_2}"}


WATCH = {
    "url": URL,
    "title": "Shop",
    "tags": ["t1"],
    "paused": True,
    "include_filters": ["xpath://main"],
    "ignore_text": ["Sold (today)", r"/\d+ left/"],
    "time_between_check": {"hours": 1, "minutes": 30, "days": None},
    "trigger_text": ["sale"],
}
TAG = {"subtractive_selectors": [".ad"]}
APPLICATION = {"global_subtractive_selectors": ["footer"], "api_access_token": "hunter22"}
OLD = {"watching": {"w1": WATCH}, "settings": {"application": APPLICATION | {"tags": {"t1": TAG}}}}
NEW = {"changedetection.json": {"settings": {"application": APPLICATION}}, "w1/watch.json": WATCH, "t1/tag.json": TAG}
BACKUPS = {"new": zipped(NEW), "old": zipped({"url-watches.json": OLD}), "unpacked": json.dumps(OLD)}


@pytest.mark.parametrize("backup", BACKUPS.values(), ids=BACKUPS)
def test_a_backup_of_changedetection(backup):
    ((_, track, notes),) = imported(backup)
    assert track == {
        "name": "shop",
        "url": URL,
        "every": "90m",
        "paused": True,
        "select": "//main",
        "ignore": [".ad", "footer"],
        "ignore_text": [r"(?im)^.*Sold \(today\).*$", r"(?im)^.*\d+ left.*$"],
    }
    assert notes[0] == "left behind: trigger_text"


def test_json_filters_make_a_data_track():
    watch = {"url": URL, "include_filters": ["json:$.plans[*].price", "jq:.a | length"]}
    ((_, track, notes),) = imported(json.dumps({"watching": {"w": watch}}))
    assert (track["data"], track["select"], notes) == (URL, "plans[*].price", ["left behind: a jq filter"])


def test_opml():
    opml = f'<opml><body><outline text="News"><outline text="R&amp;D" xmlUrl="{URL}?a=1&b=2"/></outline></body></opml>'
    assert [one.track for one in imported(opml)] == [{"name": "r-d", "feed": URL + "?a=1&b=2"}]


def test_a_list():
    results = imported(f"# mine\r\n{URL} shops\r\n\r\n{URL}\r\noops\r\n".encode("utf-16"))
    assert [(one.label, bool(one.track)) for one in results] == [
        ("line 2 (example-com-a)", True),
        ("line 4", False),
        ("line 5", False),
    ]


BAD = {
    "empty": (b"", "holds no jobs"),
    "a web page": (b"<html><body>Hello</body></html>", "holds no jobs"),
    "broken YAML": (b"url: a\nheaders: {Key: hunter22: [", "line 2 is not valid YAML"),
    "a Python object": (b"url: !!python/name:os.getcwd ''", "not valid YAML"),
    "a cut zip": (BACKUPS["new"][:-30], "damaged"),
}


@pytest.mark.parametrize("data, message", BAD.values(), ids=BAD)
def test_bad_files(data, message):
    with pytest.raises(Failure, match=message):
        importers.jobs_in(data)
