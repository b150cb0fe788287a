"""One request, against servers that misbehave, over TLS and through proxies."""

import gzip
import select
import socket
import ssl
import threading

import pytest
import trustme

from tests.support.fetching import fetch, no_proxies, resolve_to, wire  # noqa: F401
from tests.support.servers import free_port, serving
from tests.support.site import Site

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
SLOW = {
    "silence": wire(b"", b"", 0.02),
    "dripped headers": wire(OK + b"X-Drip: ", b"x", 0.02),
    "dripped body": wire(OK + b"Content-Length: 99999\r\n\r\n", b"x", 0.02),
    "dripped body of no length": wire(OK + b"\r\n", b"x", 0.02),
    "dripped chunks": wire(CHUNKED, b"1\r\nx\r\n", 0.02),
    "endless 100 Continue": wire(b"", b"HTTP/1.1 100 Continue\r\n\r\n", 0.02),
}
BROKEN = {
    "no answer": (wire(b""), "hung up without an answer"),
    "another protocol": (wire(b"SSH-2.0-OpenSSH\r\n"), "is not HTTP"),
    "endless header": (wire(OK + b"X: ", b"x" * 9999), "is not HTTP"),
    "endless headers": (wire(OK, b"X: y\r\n" * 99), "is not HTTP"),
    "shorter than its length": (wire(OK + b"Content-Length: 99\r\n\r\nTea"), "cut short"),
    "no last chunk": (wire(CHUNKED + b"3\r\nTea\r\n"), "cut short"),
    "chunk of negative size": (wire(CHUNKED + b"-1\r\n", b"x" * 999, 0.01), "cut short"),
    "half a gzip stream": (wire(OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"Tea")[:14]), "cut short"),
    "a coding that was not asked for": (wire(OK + b"Content-Encoding: compress\r\n\r\nTea"), "cannot unpack"),
    "endless body": (wire(OK + b"\r\n", b"x" * 99999), "over the limit of 20 MB"),
    "304 out of the blue": (wire(b"HTTP/1.1 304 Not Modified\r\n\r\n"), "HTTP 304"),
    "a part": (wire(b"HTTP/1.1 206 Partial Content\r\n\r\nTea"), "HTTP 206"),
}


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def tls_site(authority, tmp_path, monkeypatch):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    for name in ("CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    server = Site(tls=context)
    server.serve("/", "Tea")
    yield server
    server.close()


def open_tunnel(proxy, target, monkeypatch):
    def relay(handler):
        with socket.create_connection(("127.0.0.1", int(target.host.partition(":")[2]))) as far:
            handler.wfile.write(OK + b"\r\n")
            peers = {handler.connection: far, far: handler.connection}
            while data := (ready := select.select(list(peers), [], [])[0][0]).recv(65536):
                peers[ready].sendall(data)

    monkeypatch.setenv("https_proxy", proxy.url)
    proxy.answers[target.host] = relay


@pytest.mark.parametrize("answer", SLOW.values(), ids=SLOW)
def test_the_timeout_covers_the_whole_answer(site, answer):
    site.answers["/"] = answer
    source = fetch(site.url, timeout=0.15, robots=False)
    assert source["error"] == f"timeout: {site.host} gave no whole answer within 0.15s"
    assert source["transient"]


@pytest.mark.parametrize("tunnel", [False, True])
def test_the_timeout_holds_on_a_kept_tls_connection(tls_site, other_site, monkeypatch, tunnel):
    if tunnel:
        open_tunnel(other_site, tls_site, monkeypatch)
    assert fetch(tls_site.url)["body"] == "Tea"
    tls_site.answers["/"] = SLOW["dripped body of no length"]
    assert "timeout" in fetch(tls_site.url, timeout=0.15, robots=False)["error"]


@pytest.mark.parametrize("answer, cause", BROKEN.values(), ids=BROKEN)
def test_a_broken_answer_is_never_a_body(site, answer, cause):
    site.answers["/"] = answer
    assert cause in fetch(site.url, robots=False, timeout=20)["error"]


def test_an_answer_may_have_hundreds_of_headers(site):
    site.answers["/"] = wire(OK + b"Set-Cookie: a=b\r\n" * 300 + b"\r\nTea")
    assert fetch(site.url)["body"] == "Tea"


def test_early_hints_are_not_the_answer(site):
    site.answers["/"] = wire(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + OK + b"\r\nTea")
    assert fetch(site.url)["body"] == "Tea"


def test_the_body_of_a_redirect_is_never_read(site):
    site.serve("/new", "Tea")
    site.answers["/"] = wire(b"HTTP/1.1 302 Found\r\nLocation: /new\r\n\r\n", b"x", 0.02)
    assert fetch(site.url)["body"] == "Tea"


def test_a_connection_is_kept_and_opened_anew_when_the_server_drops_it(site):
    ports = []

    def second_is_dropped(handler):
        ports.append(handler.client_address[1])
        return None if len(ports) == 2 else site.answers["/tea"]

    site.serve("/tea", "Tea")
    site.answers["/"] = second_is_dropped
    assert [fetch(site.url, robots=False)["body"] for _ in range(2)] == ["Tea", "Tea"]
    assert ports[0] == ports[1] != ports[2]


def test_a_closed_port_may_open_again():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        source = fetch(f"http://127.0.0.1:{closed.getsockname()[1]}/")
    assert source["error"].endswith("Connection refused")
    assert source["transient"]


@pytest.mark.parametrize("guarded", [False, True])
def test_a_name_that_does_not_resolve(monkeypatch, guarded):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert fetch("http://gone.test/", public_only=guarded)["error"] == "the name gone.test does not resolve"


@pytest.mark.parametrize("guarded, proxy", [(False, ""), (True, ""), (True, "http://127.0.0.1:1")])
def test_the_timeout_covers_looking_up_the_name(monkeypatch, guarded, proxy):
    given_up, returned = threading.Event(), threading.Event()

    def silent(*_, **__):
        given_up.wait(20)
        returned.set()
        raise socket.gaierror(socket.EAI_AGAIN, "no answer")

    monkeypatch.setattr(socket, "getaddrinfo", silent)
    monkeypatch.setenv("http_proxy", proxy)
    source = fetch("http://slow.test/", timeout=0.1, public_only=guarded)
    assert not returned.is_set()
    given_up.set()
    assert source["error"] == "timeout: slow.test gave no whole answer within 0.1s"


@pytest.mark.parametrize("url", ["http://", "http://a..test/", "http://a.test:99999/", f"http://{'a' * 70}.test/"])
def test_an_address_that_names_no_host(monkeypatch, url):
    resolve_to(monkeypatch)
    assert "valid" in fetch(url)["error"]


def test_netrc_is_never_read(site, tmp_path, monkeypatch):
    (tmp_path / ".netrc").write_text("default login me password s3cret\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NETRC", str(tmp_path / ".netrc"))
    fetch(site.url, robots=False)
    fetch(site.url, robots=False, headers={"Authorization": "Bearer x"})
    assert [request.headers.get("authorization") for request in site.requests] == [None, "Bearer x"]


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_certificate_is_trusted_only_with_its_authority(tls_site, tmp_path, monkeypatch, variable):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    assert "is not trusted" in fetch(tls_site.url)["error"]
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
    assert fetch(tls_site.url)["body"] == "Tea"


def test_a_certificate_must_name_the_host(tls_site, monkeypatch):
    resolve_to(monkeypatch, "127.0.0.1")
    assert "mismatch" in fetch(tls_site.url.replace("127.0.0.1", "other.test"))["error"]


def test_a_bundle_that_cannot_be_read_is_named(tls_site, tmp_path, monkeypatch):
    (tmp_path / "empty.pem").touch()
    for name in ("empty.pem", "absent.pem"):
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / name))
        assert name in fetch(tls_site.url)["error"]


def test_http_goes_through_the_proxy_with_its_login(site, other_site, monkeypatch):
    monkeypatch.setenv("http_proxy", other_site.url.replace("//", "//me:pw@"))
    other_site.serve(site.url + "/", "From the proxy")
    assert fetch(site.url)["body"] == "From the proxy"
    assert other_site.requests[-1].headers["proxy-authorization"] == "Basic bWU6cHc="
    assert not site.requests


def test_no_proxy_is_obeyed(site, other_site, monkeypatch):
    monkeypatch.setenv("http_proxy", other_site.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert fetch(site.serve("/", "Tea"))["body"] == "Tea"
    assert not other_site.requests


def test_https_goes_through_a_tunnel_that_sees_no_header(tls_site, other_site, monkeypatch):
    open_tunnel(other_site, tls_site, monkeypatch)
    assert fetch(tls_site.url, headers={"X-Key": "1"})["body"] == "Tea"
    assert {(request.method, request.headers.get("x-key")) for request in other_site.requests} == {("CONNECT", None)}


def test_a_proxy_that_refuses_is_named_without_its_password(tls_site, other_site, monkeypatch):
    open_tunnel(other_site, tls_site, monkeypatch)
    other_site.serve(tls_site.host, status=407)
    monkeypatch.setenv("https_proxy", other_site.url.replace("//", "//me:s3cret@"))
    error = fetch(tls_site.url)["error"]
    assert f"the proxy for {tls_site.host}" in error
    assert "407" in error
    assert "s3cret" not in error


@pytest.fixture
def socks_proxy():
    """Its login and address."""
    port = free_port()
    with serving(port, "microsocks", "-i", "127.0.0.1", "-p", str(port), "-u", "me", "-P", "s3cret"):
        yield f"me:s3cret@127.0.0.1:{port}"


@pytest.mark.needs("microsocks")
@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_socks_proxy_carries_http_and_https_under_the_timeout(site, tls_site, socks_proxy, monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://{socks_proxy}")
    for server in (site, tls_site):
        assert fetch(server.serve("/", "Tea"))["body"] == "Tea"
        server.answers["/"] = SLOW["dripped body of no length"]
        assert "timeout" in fetch(server.url, timeout=0.15, robots=False)["error"]


@pytest.mark.needs("microsocks")
def test_a_socks_proxy_that_refuses_is_not_bypassed(site, socks_proxy, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks5h://{socks_proxy.replace('s3cret', 'wr0ng')}")
    error = fetch(site.serve("/", "Tea"))["error"]
    assert error == f"cannot read from {site.host} or its proxy: SOCKS5 authentication failed"
    assert not site.requests
