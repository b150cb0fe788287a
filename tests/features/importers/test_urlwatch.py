import apprise
import pytest
import yaml

from tests.support.imports import URL, imported, is_named, said
from turbo.syntax import secrets

FORM = "application/x-www-form-urlencoded"
JOBS = {
    "css": ("filter: [{css: {selector: main, exclude: .ad}}, html2text]", {"select": "main", "ignore": [".ad"]}, ""),
    "the old string": ("filter: element-by-id:terms,html2text:re,strip", {"select": "#terms"}, ""),
    "one inside another": ("filters: [{element-by-class: a}, {css: p}]", {"select": ".a p"}, ""),
    "xpath": ("filter: [{xpath: {path: //p, maxitems: 1}}]", {"select": "//p"}, "maxitems of the filter xpath"),
    "a relative xpath": ("filter: [{xpath: body/p}]", {"select": "/*/body/p"}, ""),
    "a removal": (r"filter: [{re.sub: '\d+ views'}]", {"ignore_text": [r"\d+ views"]}, "check its ignore_text"),
    "a replacement": ("filter: [{re.sub: {pattern: a, repl: b}}]", {}, "the filter re.sub"),
    "dropped lines": ("filter: [{grepi: '(?i)a|b'}]", {"ignore_text": ["(?m)^.*(?i:a|b).*$"]}, "check its"),
    "kept lines": ("filter: [html2text, grep: a]", {"ignore_text": ["(?m)^(?!.*a).+$"], "quiet": False}, "keeps only"),
    "kept lines of markup": ("filter: [grep: <b>, html2text]", {}, "the filter grep"),
    "kept lines of data": ("filter: [format-json, grep: price]", {"data": URL}, "the filter grep"),
    "jq": ("filter: [jq: '.plans[] | .price']", {"data": URL, "select": "plans[*].price"}, ""),
    "jq that computes": ("filter: [jq: {query: length}]", {"data": URL}, "the filter jq"),
    "a feed": ("filter: [xpath: //item/title/text()]", {"feed": URL}, "now a feed track"),
    "XML": ("filter: [css: {selector: a > b, method: xml}]", {"data": URL, "select": "**.a.b"}, ""),
    "a class called item": ("filter: [css: ul .item]", {"select": "ul .item"}, ""),
    "a command as filter": ("filter: [{shellpipe: rm x}]", {}, "the filter shellpipe"),
    "a broken selector": ("filter: [{css: 'p['}]", {}, "left behind: select"),
    "additions": ("additions_only: true", {"when": {"added": "."}}, "an edited paragraph"),
    "deletions by a diff filter": ("diff_filter: [grep: '^[@-]']", {"when": {"removed": "."}}, "an edited paragraph"),
    "switched off": ("enabled: false\ntimeout: 9", {"paused": True, "timeout": "9s"}, ""),
    "a browser": ("use_browser: true\nwait_for_selector: '#a'", {"browser": "#a"}, ""),
    "Playwright's prefix": ("use_browser: true\nwait_for_selector: xpath=//p", {"browser": "//p"}, ""),
    "Playwright's text": ("use_browser: true\nwait_for_selector: text=Price", {"browser": True}, "wait_for_selector"),
    "Playwright's chain": ("use_browser: true\nwait_for: p >> nth=1", {"browser": True}, "left behind: wait_for"),
    "a browser's GET with data": ("use_browser: true\nmethod: GET\ndata: a=1", {"browser": True}, ""),
    "a form as text": ("data: q=green+tea&n=1&n=2", {"post": {"form": {"q": "green tea", "n": ["1", "2"]}}}, ""),
    "a form in another encoding": ("data: q=%E9", {"post": {"body": "q=%E9", "type": FORM}}, ""),
    "JSON": ("data: {n: 1}\ndata_as_json: true", {"post": {"json": '{"n": 1}', "type": "application/json"}}, ""),
    "XML to post": (
        "data: <a/>\nheaders: {content-type: text/xml}",
        {"post": {"body": "<a/>", "type": "text/xml"}},
        "",
    ),
    "an empty POST": ("method: post", {"post": {"body": ""}}, ""),
    "another method": ("method: PURGE", {"via": ["curl", "-fgsSL", "-X", "PURGE", "{url}"]}, "curl sends"),
    "other keys": ("max_tries: 3\nproxy: http://u:p@example.com", {}, "left behind: max_tries, proxy"),
    "nonsense": ("filter: 3\nheaders: [a]\nparams: [[]]", {}, "left behind: headers, the filter 3"),
}


@pytest.mark.parametrize("lines, keys, note", JOBS.values(), ids=JOBS)
def test_a_job(lines, keys, note):
    result = imported(f"---\nname: My Terms\nurl: {URL}#2\n{lines}\n---\n")
    address = {} if keys.keys() & {"data", "feed"} else {"url": URL}
    assert result.tracks == [{"name": "my-terms", **address, **keys}]
    assert note in said(result) and bool(result.notes) == bool(note)


@pytest.mark.parametrize("job", [f"url: {URL}\nmethod: HEAD", "url: file:///a", "url: 'http://'"])
def test_a_job_that_cannot_come_over_is_listed(job):
    result = imported(job)
    assert not result.tracks and said(result).startswith("job 1: not imported")


@pytest.mark.needs("curl")
@pytest.mark.parametrize("field", ["q", "token"])
def test_a_get_with_data_sends_it_as_the_body(project, site, field):
    result = imported({"name": "t", "url": site.serve("/a", "Tea"), "method": "GET", "data": {field: "green tea"}})
    assert ("green" in repr(result)) == (field == "q")
    project.env["TURBO_SECRET_T_BODY"] = "token=green+tea"
    project.configure(*result.tracks)
    project.turbo("once")
    request = site.requests[-1]
    assert (request.method, request.body) == ("GET", f"{field}=green+tea".encode())
    assert request.headers["content-type"] == FORM


# The keys and filters of urlwatch 2.29 and webchanges 3.37. Those in the mappings must shape the track.
CARRIED_KEYS = {
    "name": "Tea", "enabled": False, "headers": {"Accept": "a/b"}, "cookies": {"a": "b"}, "data": "a=b",
    "method": "POST", "encoding": "koi8-r", "timeout": 5, "params": {"a": "b"}, "same_site_delay": 2,
    "ignore_cached": True, "no_conditional_request": True, "additions_only": True, "deletions_only": True,
    "filter": "css:p", "filters": "css:p", "diff_filter": "grep:^-", "diff_filters": "grep:^-", "useragent": "Tea",
    "referer": URL, "http_credentials": "a:b", "wait_for": "p", "wait_for_selector": "p", "command": "date",
}  # fmt: skip
NAMED_KEYS = """block_elements browser compared_versions connect_over_cdp contextlines diff_tool differ
empty_as_transient evaluate fingerprints http_client http_proxy http_version https_proxy ignore_connection_errors
ignore_default_args
ignore_dh_key_too_small ignore_http_error_codes ignore_https_errors ignore_incomplete_reads ignore_timeout_errors
ignore_too_many_redirects impersonate index_number init_script initialization_js initialization_url is_markdown kind
markdown_padded_tables max_tries monospace no_redirects note proxy retries ssl_no_verify stderr suppress_error_ended
suppress_errors suppress_repeated_errors switches tags treat_new_as_changed user_data_dir user_visible_url
wait_for_function wait_for_navigation wait_for_timeout wait_for_url wait_until a_key_of_a_later_release"""
CARRIED_FILTERS = """css xpath element-by-id element-by-class element-by-style element-by-tag csv2text format-json
format-xml jsontoyaml pretty-xml pdf2text pypdf jq grep grepi keep_lines_containing delete_lines_containing re.sub"""
NAMED_FILTERS = """ascii85 base64 between execute hexdump ical2text ocr re.findall remove-duplicate-lines
remove_repeated reverse sha1sum sha256sum shellpipe sort"""
NAMED_OPTIONS = {"css": "namespaces skip maxitems sort", "pdf2text": "password", "strip": "chars"}


def test_every_key_is_carried_over_or_named():
    job = {"url": URL, "use_browser": True}
    plain = imported(job).tracks
    assert [key for key, value in CARRIED_KEYS.items() if imported(job | {key: value}).tracks in (plain, [])] == []
    assert [key for key in NAMED_KEYS.split() if not is_named(key, imported(job | {key: 1}))] == []


def test_every_filter_is_carried_over_or_named():
    def filtered(name, value="p"):
        return imported({"url": URL, "filter": ["html2text", {name: "." if name == "jq" else value}]})

    plain = imported({"url": URL}).tracks
    assert [name for name in CARRIED_FILTERS.split() if filtered(name).tracks in (plain, [])] == []
    assert [name for name in NAMED_FILTERS.split() if not is_named(name, filtered(name))] == []
    options = [(name, key) for name, keys in NAMED_OPTIONS.items() for key in keys.split()]
    assert [key for name, key in options if not is_named(key, filtered(name, {"selector": "p", key: 1}))] == []


def with_settings(folder, name, settings, jobs=f"url: {URL}"):
    (folder / name).write_text(settings if isinstance(settings, str) else yaml.safe_dump(settings))
    (folder / "my.yaml").write_text(jobs)
    return imported(folder / "my.yaml")


@pytest.mark.parametrize("name, own", [("urlwatch.yaml", ["Accept"]), ("config.yaml", ["Authorization", "Accept"])])
def test_default_headers_go_where_the_tracker_sent_them(tmp_path, name, own):
    defaults = {"job_defaults": {"all": {"headers": {"Authorization": "hunter22"}}}}
    result = with_settings(tmp_path, name, defaults, f"url: {URL}\n---\nurl: {URL}b\nheaders: {{Accept: a/b}}")
    assert [list(track["headers"]) for track in result.tracks] == [["Authorization"], own]


def test_settings_that_cannot_be_read_are_named(tmp_path):
    assert is_named("urlwatch.yaml", with_settings(tmp_path, "urlwatch.yaml", "job_defaults: ["))


SMTP = {"host": "mail.example.com", "port": 587, "user": "a@example.com", "insecure_password": "hunter22"}
REPORTERS = {
    "email": ({"from": "a@example.com", "to": "b@example.com", "smtp": SMTP}, "p/w", "mailtos://"),
    "telegram": ({"bot_token": "hunter22", "chat_id": [11, -22]}, "123456789:abcdefg_hijklmnop", "tgram://"),
    "slack": ({"webhook_url": "hunter22"}, "https://hooks.slack.com/services/T1/B2/c3", "slack://"),
    "discord": ({"webhook_url": "hunter22"}, "https://discord.com/api/webhooks/12/ab", "discord://"),
    "pushover": ({"app": "hunter22", "user": "hunter22"}, "abc", "pover://"),
    "pushbullet": ({"api_key": "hunter22"}, "abc", "pbul://"),
    "prowl": ({"api_key": "hunter22"}, "a" * 40, "prowl://"),
    "ifttt": ({"key": "hunter22", "event": "news"}, "abc", "ifttt://"),
}


@pytest.mark.parametrize("name", REPORTERS)
def test_a_reporter_becomes_an_address_that_apprise_takes(tmp_path, monkeypatch, name):
    options, secret, scheme = REPORTERS[name]
    report = {name: {"enabled": True, **options}, "xmpp": {"enabled": True}, "matrix": {"enabled": False}}
    result = with_settings(tmp_path, "urlwatch.yaml", {"report": report})
    (entry,) = result.notify
    for variable in secrets.names_in([entry["to"]]):
        monkeypatch.setenv(variable, secret)
    assert apprise.Apprise.instantiate(secrets.expand_address(entry["to"])).url().startswith(scheme)
    assert entry["tracks"] == ["example-com-a"] and "hunter22" not in repr(result)
    assert is_named("xmpp", result) and not is_named("matrix", result)
