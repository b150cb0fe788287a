"""Servers that turn bad among healthy ones: each fails alone, in one line, and its last version stays."""

import os
import random
import socket
import ssl
import struct
import sys
import zlib
from functools import cache

import brotli
import pytest
import trustme

from tests.support.faults import SOAK, assert_sound, news
from tests.support.fetching import index, urlset, wire
from tests.support.site import Answer, Site, html

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
MEMORY = 400 << 20  # for the largest process of a run, in which several bombs may go off at once
PEAK = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:]).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status)
"""


def reset(handler):
    handler.wfile.write(OK + b"\r\n<p>Tea")
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    os.close(handler.connection.detach())


def packed(body, coding):
    return Answer(body, headers={"Content-Encoding": coding})


@cache
def faults():
    """Each answer, and the cause that must be told."""
    packer = zlib.compressobj(wbits=31)  # after a full flush, the same block can follow again and again
    first, more = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    gigabyte, squeezer = first + more * 1023, brotli.Compressor(quality=1)
    squeezed = b"".join(squeezer.process(bytes(1 << 20)) for _ in range(512)) + squeezer.finish()
    return {
        "hang": (wire(b"", b"", 0.05), "timeout"),
        "dripped-headers": (wire(OK + b"X: ", b"x", 0.05), "timeout"),
        "dripped-body": (wire(OK + b"\r\n", b"x", 0.05), "timeout"),
        "dripped-chunks": (wire(CHUNKED, b"1\r\nx\r\n", 0.05), "timeout"),
        "endless-trailers": (wire(CHUNKED + b"1\r\nx\r\n0\r\n", b"X: y\r\n", 0.05), "timeout"),
        "reset": (reset, "reset"),
        "loop": (lambda handler: Answer(status=302, headers={"Location": handler.path}), "loop"),
        "false-length": (Answer(b"<p>Tea", headers={"Content-Length": str(10**30)}), "cut short"),
        "false-chunk": (wire(CHUNKED + b"-1\r\n", bytes(1 << 16)), "cut short"),
        "false-coding": (packed(b"<p>Tea", "gzip"), "damaged"),
        "unknown-coding": (packed(b"<p>Tea", "compress"), "cannot unpack"),
        "endless-headers": (wire(OK, b"X: y\r\n" * 99), "not HTTP"),
        "endless-body": (wire(OK + b"\r\n", bytes(1 << 16)), "over the limit"),
        "endless-chunks": (wire(CHUNKED, b"10000\r\n" + bytes(1 << 16) + b"\r\n"), "over the limit"),
        "gzip-bomb": (packed(gigabyte, "gzip"), "over the limit"),
        "nested-bomb": (packed(zlib.compress(gigabyte, wbits=31), "gzip, gzip"), "over the limit"),
        "brotli-bomb": (packed(squeezed, "br"), "over the limit"),
    }


# RFC 9309 has such a robots.txt count as missing, or read as far as it fits.
HARMLESS = {("loop", "/robots.txt"), ("endless-body", "/robots.txt"), ("endless-chunks", "/robots.txt")}
PLACES = ["/page", "/robots.txt", "/index.xml", "/part.xml", "/listed"]


def publish(site, edition):
    listed = [site.serve(path, html(f"Edition {edition}")) for path in ("/listed", "/other")]
    site.serve("/index.xml", index(site.serve("/part.xml", urlset(*listed))))
    site.serve("/page", html(f"Edition {edition}"))


def track(name, site, place):
    alone = place in ("/page", "/robots.txt")
    return {"name": name} | ({"url": f"{site.url}/page"} if alone else {"sitemap": f"{site.url}/index.xml"})


def mix(seed):
    """Every fault once. Five seeds in a row bring each to every place."""
    names = list(faults())
    return {name: PLACES[(at + seed) % len(PLACES)] for at, name in enumerate(names)}


@pytest.mark.parametrize("seed", range(SOAK))
def test_bad_servers_fail_alone_and_keep_their_last_versions(project, request, seed):
    chance, bad = random.Random(seed), mix(seed)
    places = bad | {f"healthy-{number}": chance.choice(PLACES) for number in range(5)}
    sites = {name: Site() for name in chance.sample(list(places), len(places))}
    for site in sites.values():
        request.addfinalizer(site.close)
        publish(site, 1)
    tracks = {name: track(name, site, places[name]) for name, site in sites.items()}
    project.configure(*tracks.values(), defaults={"robots": False})  # so that none is remembered
    project.turbo("once")
    before = project.files()

    for name, site in sites.items():
        publish(site, 2)
        if name in bad:
            site.answers[bad[name]], cause = faults()[name]
            tracks[name]["timeout"] = "3s" if cause == "timeout" else "60s"
    project.configure(*tracks.values())
    result = project.run(sys.executable, "-c", PEAK, "turbo", "once", status=1)

    failing = {name: faults()[name][1] for name, place in bad.items() if (name, place) not in HARMLESS}
    told = sorted(line.split(": ", 2)[1:] for line in result.stderr.splitlines())
    assert [name for name, _ in told] == sorted(failing), result.stderr
    assert [(name, line) for name, line in told if failing[name] not in line] == []
    kept = {path for path in before if path.removesuffix(".md").split("/")[0] in failing}
    kept -= {f"{name}/other.md" for name, place in bad.items() if place == "/listed"}
    assert {path for path, text in project.files().items() if text == before[path]} == kept
    assert news(project) == {(path, "changed"): 1 for path in before.keys() - kept}
    assert int(result.stdout.split()[-1]) < MEMORY
    assert_sound(project)


@pytest.mark.parametrize("start", [b"", b"\x16\x03\x03\x40\x00"], ids=["silent", "dripped"])
def test_a_tls_handshake_ends_at_the_deadline(project, site, request, start):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(project.root / "ca.pem")
    project.env["REQUESTS_CA_BUNDLE"] = str(project.root / "ca.pem")
    secure = Site(tls=context)
    request.addfinalizer(secure.close)
    # It announces a record of 16 KB, and sends it byte by byte.
    site.on_connection = wire(start, start[-1:], 0.05)
    project.configure(
        {"name": "stalling", "url": f"https://{site.host}/", "timeout": "1s"},
        {"name": "healthy", "url": secure.serve("/", html("Tea"))},
    )
    [line] = project.turbo("once", status=1).stderr.splitlines()
    assert f"stalling: timeout: {site.host} gave no whole answer within 1s" in line
    assert list(project.files()) == ["healthy.md"]
