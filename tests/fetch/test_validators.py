"""When a 304 is earned, and when it is believed."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.fetching import fetch, fetch_again, no_proxies  # noqa: F401
from tests.support.servers import free_port, serving
from tests.support.site import Answer, html

OLD, NEW = "Sun, 06 Nov 1994 08:49:37 GMT", "Mon, 07 Nov 1994 08:49:37 GMT"
ANSWERS = {  # the validators of the first answer, those of the 304, and whether it is believed
    "an older date": ({"Last-Modified": NEW}, {"Last-Modified": OLD}, False),
    "another ETag": ({"ETag": '"2"', "Last-Modified": NEW}, {"ETag": '"1"', "Last-Modified": NEW}, False),
    "an older date, and no ETag": ({"ETag": '"2"', "Last-Modified": NEW}, {"Last-Modified": OLD}, False),
    "the same ETag on a mirror": ({"ETag": '"2"', "Last-Modified": NEW}, {"ETag": '"2"', "Last-Modified": OLD}, True),
    "weak only when compressed": ({"ETag": 'W/"2"'}, {"ETag": '"2"'}, True),
    "no validator repeated": ({"Last-Modified": NEW}, {}, True),
}
APACHE = """
LoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
LoadModule deflate_module /usr/lib/apache2/modules/mod_deflate.so
ServerName localhost
Listen 127.0.0.1:{port}
PidFile pid
ErrorLog errors
User nobody
Group nogroup
DocumentRoot {folder}
SetOutputFilter DEFLATE
"""


@pytest.mark.parametrize("first, later, believed", ANSWERS.values(), ids=ANSWERS)
def test_a_304_about_another_version_is_not_believed(site, first, later, believed):
    source = fetch(site.serve("/", "Tea", **first))

    def replaced(handler):
        is_conditional = any(name.startswith("if-") for name in handler.asked.headers)
        return Answer(b"", 304, later) if is_conditional else Answer(b"Cake", 200, later)

    site.answers["/"] = replaced
    again = fetch_again(source)
    assert (again["outcome"], again.get("body")) == (("unchanged", None) if believed else ("read", "Cake"))


def test_an_etag_that_came_without_a_body_is_not_kept(site):
    source = fetch(site.serve("/", "Tea", Last_Modified=NEW))
    site.serve("/", status=304, ETag='"unseen"')
    assert "etag" not in fetch_again(source)


def test_a_file_with_an_older_date_is_found_in_a_day_however_many_304s_came_between(project, tmp_path):
    page, port = tmp_path / "page.html", free_port()
    page.write_text(html("Tea"))
    with serving(port, sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", tmp_path, str(port)):
        project.configure({"name": "t", "url": f"http://127.0.0.1:{port}/page.html"})
        project.run("turbo", "once")
        page.write_text(html("Cake"))
        os.utime(page, (1e9, 1e9))
        project.age(20 * 3600)
        project.run("turbo", "once")
        assert "Tea" in (project.root / "out/t.md").read_text()
        project.age(4 * 3600 - 300)  # a daily run may start a little early
        project.run("turbo", "once")
    assert "Cake" in (project.root / "out/t.md").read_text()


@pytest.mark.needs("apache2")
def test_apache_answers_304_for_what_it_compresses(tmp_path):
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:  # Apache gives up root, and then cannot enter tmp_path
        os.chmod(folder, 0o755)
        page = Path(folder, "page")
        page.write_text("Tea " * 100)
        page.chmod(0o644)
        os.utime(page, (1e9, 1e9))
        (tmp_path / "conf").write_text(APACHE.format(port=port, folder=folder))
        with serving(port, "/usr/sbin/apache2", "-d", tmp_path, "-f", "conf", "-DFOREGROUND"):
            first = fetch(f"http://127.0.0.1:{port}/page")
            assert first["etag"].endswith('-gzip"')
            again = fetch_again(first)
            assert (again["outcome"], "digest" in again) == ("unchanged", False)  # no body came
            page.write_text("Cake " * 100)
            assert fetch_again(first)["body"] == "Cake " * 100


def test_any_track_that_is_fetched_takes_recheck(project, site):
    project.configure({"data": site.serve("/a.json", '{"tea": 1}', ETag='"1"'), "recheck": "1h"})
    for seconds in (1800, 1801, 0, 0):
        project.run("turbo", "once")
        project.age(seconds)
    assert [request.status for request in site.requests if request.path == "/a.json"] == [200, 304, 200, 304]


def test_an_etag_is_believed_for_longer_than_a_day(project, site):
    project.configure({"url": site.serve("/a", html("Tea"), ETag='"1"', Last_Modified=NEW)})
    for seconds in (6 * 86400, 86400 + 1, 0):
        project.run("turbo", "once")
        project.age(seconds)
    assert [request.status for request in site.requests if request.path == "/a"] == [200, 304, 200]
