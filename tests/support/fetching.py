"""Fetching inside the test's own process, and the odd answers and sitemaps that tests serve."""

import os
import socket
from itertools import pairwise

import pytest

from turbo.fetch import connections, exchange, sources
from turbo.model.records import track_of
from turbo.pipeline import client


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    _forget_proxies()
    yield
    _forget_proxies()
    connections.adapter.cache_clear()  # an open connection would reach this test's server from one that gets its port


def _forget_proxies():
    """A command reads them once, so whatever the module has cached must go."""
    for value in vars(exchange).values():
        if hasattr(value, "cache_clear"):
            value.cache_clear()


def track(address, kind="url", name="t", known=None, **settings):
    head = {"type": "track", "track": name, "kind": kind, "address": address}
    return head | {"settings": {"host_gap": 0, **settings}, "known": known or {}}


def fetch_all(address, kind="url", state=None, **settings):
    """Each call stands for a new process: it shares nothing but the `state` folder."""
    return [record for record in sources.steps(track(address, kind, **settings), client.web(state)) if record]


def fetch(address, **settings):
    """The one source."""
    return fetch_all(address, **settings)[0]


def fetch_again(source, **settings):
    known = {name: value for name, value in source.items() if name != "body"}
    known["rules"] = track_of(track(source["key"], **settings)).rules_digest
    return fetch(source["key"], known={source["key"]: known}, **settings)


def resolve_to(monkeypatch, *addresses):
    """Every name resolves to these. Returns the names that were looked up."""
    asked = []

    def resolver(host, port, *_, **__):
        numeric = host.replace(".", "").isdigit()
        asked.extend([] if numeric else [host])
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (one, port)) for one in ([host] if numeric else addresses)]

    monkeypatch.setattr(socket, "getaddrinfo", resolver)
    return asked


def gaps(site):
    return [later - earlier for earlier, later in pairwise(sorted(request.at for request in site.requests))]


def wire(start, forever=None, pause=0.0):
    """An answer as bytes. `forever` then follows until the client hangs up."""

    def answer(handler):
        handler.wfile.write(start)
        while forever is not None and not handler.server.site.closing.wait(pause):
            handler.wfile.write(forever)

    return answer


def urlset(*entries):
    """Of addresses, or of pairs with a lastmod."""
    pairs = [(entry, "") if isinstance(entry, str) else entry for entry in entries]
    inner = "".join(f"<url><loc>{url}</loc>{day and f'<lastmod>{day}</lastmod>'}</url>" for url, day in pairs)
    return f'<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{inner}</urlset>'


def index(*addresses):
    return f"<sitemapindex>{''.join(f'<sitemap><loc>{url}</loc></sitemap>' for url in addresses)}</sitemapindex>"
