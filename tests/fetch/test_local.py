"""Files, and `via`."""

import os
import select
import shutil

import pytest

from tests.support.fetching import fetch, no_proxies  # noqa: F401
from tests.support.site import html

FAILING = {
    "fails": ("echo start >&2; echo no display >&2; exit 3", "via: sh ended with status 3: no display"),
    "fails after a part": ("echo '<html>'; exit 1", "via: sh ended with status 1"),
    "floods": ("yes", "the body is over the limit of 20 MB"),
}
HANGING = {"silent": "sleep 600", "with closed pipes": "exec >&- 2>&-; sleep 600", "flooding stderr": "yes >&2"}


def via(site, script, **settings):
    return fetch(site.url + "/", via=["sh", "-c", script, "sh", "{url}"], **settings)


def test_a_file_is_found_from_the_folder_and_limited(tmp_path):
    (tmp_path / "a.csv").write_text("a,b")
    assert fetch("a.csv", kind="data", folder=str(tmp_path))["body"] == "a,b"
    assert "over the limit" in fetch("a.csv", kind="data", folder=str(tmp_path), max_size=2)["error"]


def test_what_is_no_file_fails_without_counting_as_missing(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, error in {"pipe": "pipe is not a file", "gone": "cannot read gone: No such file or directory"}.items():
        source = fetch(name, kind="data", folder=str(tmp_path))
        assert (source["outcome"], source["error"]) == ("failed", error)


def test_the_address_is_one_word_that_no_shell_reads(site):
    url = site.url + "/?a=1&b=$(echo x);c"
    assert fetch(url, via=["echo", "at={url}"])["body"] == f"at={url}\n"
    assert not site.paths()


def test_via_obeys_robots_txt(site, tmp_path):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /")
    assert "forbids" in via(site, "touch ran", folder=str(tmp_path))["error"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("script, error", FAILING.values(), ids=FAILING)
def test_a_command_that_goes_wrong_gives_no_body(site, script, error):
    assert via(site, script)["error"] == error


@pytest.mark.parametrize("script", HANGING.values(), ids=HANGING)
def test_a_command_that_hangs_is_ended(site, script):
    assert via(site, script, timeout=0.2, robots=False)["error"] == "timeout: sh did not finish within 0.2s"


def test_a_command_that_is_not_there(site):
    assert fetch(site.url, via=["no-such-browser", "{url}"])["error"].startswith("via: cannot run no-such-browser")


def test_what_a_command_leaves_running_is_ended_not_waited_for(site, tmp_path):
    os.mkfifo(tmp_path / "alive")
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    assert via(site, "exec 3>alive; sleep 600 & echo Tea", folder=str(tmp_path))["body"] == "Tea\n"
    assert select.select([alive], [], [], 60)[0]
    assert os.read(alive, 1) == b""
    os.close(alive)


@pytest.mark.needs("chromium")
def test_a_browser_gives_the_page_that_javascript_builds(project, site, tmp_path):
    script = "<script>document.querySelector('main').append('Caf\\u00e9 costs ' + 6 * 7)</script>"
    url = site.serve("/", html('<meta charset="latin1">', script), content_type="text/html")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
        *("--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    project.configure({"url": url, "via": [shutil.which("chromium"), *flags, "--dump-dom", "{url}"]})
    project.turbo("once")
    assert project.page()["text"].strip() == "Café costs 42"


@pytest.mark.parametrize("name", ["a\0", "a\ud800"])
def test_a_name_that_no_file_can_have_fails_alone(name):
    assert "no file can have such a name" in fetch(name)["error"]


@pytest.mark.parametrize("words", [[], ["echo", "\0"]])
def test_a_command_that_cannot_be_one_fails_alone(site, words):
    assert "via: the command is empty, or" in fetch(site.url, via=words)["error"]
