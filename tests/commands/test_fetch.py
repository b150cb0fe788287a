"""turbo-fetch as a process, alone and at the head of the pipeline."""

import json
import os
import random
import signal
import socket
import struct
import sys
import zlib
from contextlib import suppress

import pytest

from tests.support.fetching import gaps, track, urlset, wire
from tests.support.project import PATIENCE, records
from tests.support.site import Answer, Site, html

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
MEMORY = 300 << 20  # for the largest process of a run
PEAK = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(r.RUSAGE_CHILDREN)[2])"


def outcomes(result):
    return [record["outcome"] for record in records(result.stdout) if record["type"] == "source"]


def test_a_url_or_file_needs_no_configuration_and_leaves_nothing(project, site, tmp_path):
    (tmp_path / "a.txt").write_text("Cake")
    made = records(project.run("turbo-fetch", str(tmp_path / "a.txt")).stdout)
    assert [(record["type"], record.get("body")) for record in made] == [
        ("track", None),
        ("source", "Cake"),
        ("end", None),
    ]
    site.serve("/robots.txt", "User-agent: *\nDisallow: /")
    refused = project.run("turbo-fetch", site.url, status=1)
    assert refused.stderr.endswith(f"robots.txt of {site.host} forbids this address\n")
    assert not any(project.root.iterdir())


def test_records_on_stdin_say_what_to_read_and_strange_ones_pass(project, site):
    lines = [{"type": "note"}, track(site.serve("/", "Tea")) | {"mine": 1}]
    made = records(project.run("turbo-fetch", "-", input="".join(json.dumps(one) + "\n" for one in lines)).stdout)
    assert (made[0], made[1]["mine"], made[2]["body"]) == ({"type": "note"}, 1, "Tea")
    assert not any(project.root.iterdir())


@pytest.mark.parametrize(
    "words, cause",
    [(["home"], "no turbo.yaml"), (["-", "home"], "with -"), (["ftp://me:pw@a.test/"], "ftp://a.test/ is no web")],
)
def test_wrong_usage(project, words, cause):
    assert cause in project.run("turbo-fetch", *words, status=2).stderr


def test_fresh_sends_no_validators_and_ignores_lastmod(project, site):
    page = site.serve("/a", html("Tea"), ETag='"1"')
    project.configure({"url": page}, {"name": "all", "sitemap": site.serve("/map", urlset((page, "2020")))})
    project.turbo("once")
    assert outcomes(project.run("turbo-fetch")) == ["unchanged"]
    assert outcomes(project.run("turbo-fetch", "--fresh")) == ["read", "read"]
    assert outcomes(project.shell("turbo-tracks | turbo-fetch --fresh -")) == ["read", "read"]


def test_the_gap_holds_between_processes(project, site):
    project.configure(*({"name": name, "url": site.serve(f"/{name}", "Tea")} for name in "abcdef"), host_gap="0.2s")
    for process in [project.start("turbo-fetch", *names) for names in ("ab", "cd", "ef")]:
        assert process.wait(PATIENCE) == 0
    assert len(site.paths()) == 6
    assert min(gaps(site)) >= 0.2


def test_a_signal_closes_the_open_track_and_ends_its_command(project, site):
    os.mkfifo(project.root / "alive")
    project.configure({"url": site.url, "via": ["sh", "-c", "exec 3>alive; sleep 600; true", "{url}"]})
    process = project.start("turbo-fetch")
    with (project.root / "alive").open() as alive:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert alive.read() == ""
    assert json.loads(process.stdout.readline())["outcome"] == "interrupted"
    assert process.wait(PATIENCE) == 143


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux chooses cores")
def test_a_browser_may_use_every_core(project, site):
    script = "import os; print(sorted(os.sched_getaffinity(0)))"
    project.configure({"url": site.url, "via": [sys.executable, "-c", script, "{url}"]})
    source = json.loads(project.turbo("fetch").stdout.splitlines()[1])
    assert json.loads(source["body"]) == sorted(os.sched_getaffinity(0))


def test_raw_makes_a_revision_of_bytes_and_of_the_media_type(project, site):
    project.configure({"url": site.url, "raw": True}, {"name": "cooked", "url": site.url})
    for body, content_type in [("Tea", "text/plain"), ("Tea\n", "text/plain"), ("Tea\n", "text/x-log")]:
        site.serve("/", body, content_type=content_type)
        project.turbo("once")
    assert sorted(line["track"] for line in project.journal()) == ["cooked", "t", "t", "t"]


def test_secrets_reach_the_server_and_nothing_else(project, site):
    project.env = {"KEY": "Zq9-key+/=", "PASSWORD": "Zq9-pass/word", "TOKEN": "Zq9-token"}
    site.serve("/robots.txt", "# Zq9-key+/= Zq9-token Zq9-pass/word")
    site.answers["/?*"] = lambda handler: Answer(html(handler.path, handler.headers["X-Token"]).encode())
    site.serve("/broken?*", status=302, Location="http://127.0.0.1:99999/Zq9-token")
    site.serve("/Zq9-token/map", urlset(site.serve("/Zq9-token/a", html("Tea")), "/Zq9-token/absent"))
    home = site.url.replace("//", "//me:${PASSWORD}@")
    project.configure(
        {"url": home + "/?key=${KEY}"},
        {"name": "broken", "url": home + "/broken?key=${KEY}"},
        {"name": "all", "sitemap": home + "/${TOKEN}/map?${KEY}"},
        defaults={"headers": {"X-Token": "${TOKEN}"}},
    )
    site.answers["/Zq9-token/map?*"] = site.answers["/Zq9-token/map"]
    result = project.shell("turbo-fetch | tee stream | turbo-convert | turbo-diff-note | turbo-write", status=1)
    assert "/?key=${KEY}" in project.page()["text"].replace("\\", "")
    assert len(project.files()) == 2
    written = [str(path).encode() + unpacked(path) for path in project.root.rglob("*") if path.is_file()]
    assert not [data for data in (*written, (result.stdout + result.stderr).encode()) if b"zq9" in data.lower()]


def unpacked(path):
    with suppress(zlib.error):
        return zlib.decompress(path.read_bytes(), 32 + zlib.MAX_WBITS)
    return path.read_bytes()


def reset(handler):
    handler.wfile.write(OK + b"\r\n<p>Tea")
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    os.close(handler.connection.detach())


def bomb():
    """A gigabyte in a megabyte. After a full flush, the same block can follow again and again."""
    packer = zlib.compressobj(wbits=31)
    first, more = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + more * 1023


def faults():
    """The kind of track, the answer, and the cause that must be told."""
    packed, gzip = bomb(), {"Content-Encoding": "gzip"}
    return {
        "hang": ("url", wire(b"", b"", 0.05), "timeout"),
        "drip-headers": ("url", wire(OK + b"X: ", b"x", 0.05), "timeout"),
        "drip-body": ("feed", wire(OK + b"\r\n", b"x", 0.05), "timeout"),
        "reset": ("url", reset, "reset"),
        "loop": ("url", Answer(status=302, headers={"Location": "/"}), "loop"),
        "refresh-loop": ("url", wire(OK + b'\r\n<meta http-equiv=refresh content="0;url=./x/">'), "loop"),
        "false-length": ("url", Answer(b"<p>Tea", headers={"Content-Length": str(10**30)}), "cut short"),
        "false-coding": ("data", Answer(b"{}", headers=gzip), "damaged"),
        "flood": ("url", wire(OK + b"\r\n", bytes(1 << 16)), "over the limit"),
        "false-chunk": ("url", wire(OK + b"Transfer-Encoding: chunked\r\n\r\n-1\r\n", bytes(1 << 16)), "cut short"),
        "bomb": ("url", Answer(packed, headers=gzip), "over the limit"),
        "double-bomb": ("doc", Answer(zlib.compress(packed, wbits=31), headers=gzip), "over the limit"),
        "redirect-bomb": ("url", Answer(packed, 302, gzip | {"Location": "/"}), "loop"),
        "sitemap-bomb": ("sitemap", Answer(packed), "over the limit"),
    }


@pytest.mark.parametrize("seed", [1])
def test_bad_servers_fail_alone_among_healthy_ones(project, seed, request):
    chance, bad, tracks = random.Random(seed), faults(), []
    for name, (kind, answer, cause) in bad.items():
        site = Site()
        request.addfinalizer(site.close)
        site.answers = {f"/{'x/' * depth}": answer for depth in range(12)}
        tracks.append({"name": name, kind: site.url, "timeout": "1s" if cause == "timeout" else "60s"})
        tracks[-1]["robots"] = cause != "timeout"  # on a busy machine, the second could pass over robots.txt
        for number in range(chance.randint(0, 2)):
            tracks.append({"name": f"ok-{name}-{number}", "url": site.serve(f"/{number}", html(f"Tea {number}"))})
    chance.shuffle(tracks)
    project.configure(*tracks)
    result = project.run(sys.executable, "-c", PEAK, "turbo", "once")
    told = dict(line.split(": ", 2)[1:] for line in result.stderr.splitlines())
    assert {name: cause if cause in told.get(name, "") else told.get(name) for name, (*_, cause) in bad.items()} == {
        name: cause for name, (*_, cause) in bad.items()
    }
    assert set(project.files()) == {f"{one['name']}.md" for one in tracks if one["name"] not in bad}
    assert int(result.stdout.split()[-1]) * (1 if sys.platform == "darwin" else 1024) < MEMORY
