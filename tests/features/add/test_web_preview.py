import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.project import ROOT, environment
from tests.support.site import html
from turbo.features.add import web_preview
from turbo.model import places, tracks
from turbo.model.settings import DEFAULTS
from turbo.system.errors import Failure


def test_a_name_is_judged_by_all_that_it_resolves_to(monkeypatch):
    names = {"public.example": ["93.184.216.34"], "both.example": ["93.184.216.34", "127.0.0.1"]}

    def resolve(host, port, **_):
        if host not in names:
            raise socket.gaierror
        return [(0, 0, 0, "", (address, port)) for address in names[host]]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    web_preview.refuse_private("https://public.example/")
    web_preview.refuse_private("https://unknown.example/")
    for host in ("both.example", "app.localhost"):
        with pytest.raises(Failure, match="private address"):
            web_preview.refuse_private(f"https://{host}/")


def test_previews_are_bounded_and_can_be_stopped(site, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", [str(ROOT / "bin/turbo-serve")])
    monkeypatch.setattr("os.environ", environment())
    monkeypatch.setattr(web_preview, "AT_ONCE", 1)
    track = tracks.Track("t", "url", site.serve("/", html("Slow.")), {**DEFAULTS, "host_gap": 0})
    previews, where, (asked, _) = web_preview.Previews(), places.Places(tmp_path, tmp_path), site.hold("/")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(previews.look, track, where)
        assert asked.wait(60)
        with pytest.raises(Failure, match="busy"):
            previews.look(track, where)
        previews.stop()
        assert "cut short" in str(first.exception())
