"""The guard. Tables only classify text; whatever could connect names a loopback server."""

import pytest

from tests.support.fetching import fetch, no_proxies, resolve_to  # noqa: F401
from turbo.fetch import addresses

PRIVATE = [
    *("127.0.0.1", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "224.0.0.1"),
    *("::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1"),
    *("::ffff:100.64.0.1", "::127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"),
]
REFUSAL = "is a private address"


@pytest.fixture
def public_site(other_site, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.2")
    return other_site


@pytest.mark.parametrize("address", PRIVATE)
def test_private_in_any_disguise(address):
    assert not addresses.is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
def test_public(address):
    assert addresses.is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "127.1"])
def test_loopback_is_refused_in_any_spelling(site, host):
    source = fetch(site.serve("/", "Tea").replace("127.0.0.1", host), public_only=True)
    assert REFUSAL in source["error"]
    assert not source["transient"]
    assert not site.requests


def test_an_open_connection_is_no_way_in(site):
    assert fetch(site.serve("/", "Tea"), robots=False)["body"] == "Tea"
    assert REFUSAL in fetch(site.url + "/", robots=False, public_only=True)["error"]


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_no_redirect_leads_in(site, public_site, path):
    public_site.serve(path, status=302, Location=site.serve("/", "Tea"))
    assert REFUSAL in fetch(public_site.url + "/", public_only=True)["error"]
    assert not site.requests


def test_a_name_is_resolved_once_for_the_check_and_the_connection(public_site, monkeypatch):
    asked = resolve_to(monkeypatch, "127.0.0.2")
    url = public_site.serve("/", "Tea").replace("127.0.0.2", "once.test")
    assert fetch(url, public_only=True, robots=False)["body"] == "Tea"
    assert asked == ["once.test"]


def test_one_private_address_among_public_ones_refuses_the_name(public_site, monkeypatch):
    resolve_to(monkeypatch, "127.0.0.2", "127.0.0.1")
    assert REFUSAL in fetch(public_site.url.replace("127.0.0.2", "mixed.test"), public_only=True)["error"]


def test_a_proxy_is_no_way_in(site, other_site, monkeypatch):
    monkeypatch.setenv("http_proxy", other_site.url)
    assert REFUSAL in fetch(site.url, public_only=True)["error"]
    assert not other_site.requests


def test_an_added_url_reads_no_file_command_or_variable(site, tmp_path, monkeypatch):
    (tmp_path / "diary").write_text("private")
    assert "neither read a file" in fetch(str(tmp_path / "diary"), added=True)["error"]
    assert "nor run a command" in fetch(site.url, added=True, via=["echo", "{url}"])["error"]
    monkeypatch.setenv("KEY", "s3cret-value")
    fetch(site.url + "/${KEY}", added=True)
    assert site.paths() == ["/$%7BKEY%7D"]
