"""The connections under an exchange: watched by its deadline, kept open, and guarded where strangers ask.

setup.cfg caps requests and urllib3 for the sake of this module. The three private names of http.client have no cap:
should one go, its override does nothing, and a test in test_exchange.py fails.
"""

import http.client
import os
import socket
import ssl
import threading
from functools import lru_cache, partial
from typing import Any

import urllib3
from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.connection import HTTPConnection, HTTPSConnection

from turbo.fetch import deadline
from turbo.fetch.addresses import public_addresses
from turbo.syntax import urls
from turbo.system.errors import Failure

_BUNDLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")
_POOLS = 256
_loading = threading.Lock()

# Sites with many cookies pass http.client's 100, which only Python 3.15 lets a caller raise:
# https://github.com/python/cpython/issues/131724
MAX_HEADERS = 300
http.client._MAXHEADERS = MAX_HEADERS + 1  # type: ignore[attr-defined]  # it counts the blank line


class _Response(http.client.HTTPResponse):
    def _read_status(self) -> tuple[str, int, str]:
        """Report every interim status as 100, the only one that http.client skips, or Early Hints are the answer."""
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if 101 < status < 200 else status, reason

    def _read_next_chunk_size(self) -> int:
        """Refuse a chunk of negative size, which http.client would read without any limit."""
        size: int = super()._read_next_chunk_size()  # type: ignore[misc]
        if size < 0:
            raise ValueError(size)
        return size


class _Adapter(HTTPAdapter):
    """Makes requests use our connections, through the methods that it offers to subclasses."""

    def __init__(self, public_only: bool) -> None:
        super().__init__(pool_connections=_POOLS, pool_maxsize=2)
        _watch_pools(self.poolmanager, public_only)
        self._making = threading.Lock()
        self._pools: dict[str, Any] = {}

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        with self._making:  # no other thread may use a new manager before it is watched
            if proxy not in self.proxy_manager:
                _watch_pools(super().proxy_manager_for(proxy, **options))
            return self.proxy_manager[proxy]

    def get_connection_with_tls_context(self, request: PreparedRequest, *arguments: Any, **options: Any) -> Any:
        """Find the pool by origin, since proxy and trust never change in a run. That saves 13% of a 304's cost."""
        if (pool := self._pools.get(origin := urls.origin_of(str(request.url)))) is None:
            if len(self._pools) >= _POOLS:
                self._pools.clear()
            pool = self._pools[origin] = super().get_connection_with_tls_context(request, *arguments, **options)
        return pool

    def build_response(self, req: PreparedRequest, resp: Any) -> Response:
        """Leave out the cookies and the encoding, which the exchange reads itself. That saves 6% of a 304's cost."""
        response = Response()
        response.status_code, response.headers, response.raw = resp.status, resp.headers, resp
        return response


@lru_cache(maxsize=2)
def adapter(public_only: bool) -> HTTPAdapter:
    """Guarded requests have connections of their own, so they cannot pick up an open one to a private host."""
    return _Adapter(public_only)


def _watch_pools(manager: urllib3.PoolManager, public_only: bool = False) -> None:
    """Put the manager's connections under the deadline, whether they are direct or go through a proxy of any kind."""
    plain_pool: Any = manager.pool_classes_by_scheme["http"]

    class Watched(plain_pool.ConnectionCls):  # type: ignore[misc]
        response_class: type[http.client.HTTPResponse] = _Response

        def _new_conn(self) -> socket.socket:
            connect = partial(_connect_in_public, self) if public_only else super()._new_conn
            connected: socket.socket = deadline.current().wait_for(connect)
            deadline.current().watch(connected)
            self.used = False
            return connected

        def request(self, *args: Any, **options: Any) -> None:
            if self.sock and self.used:
                deadline.current().watch(self.sock)
                deadline.current().reused = True
            super().request(*args, **options)
            self.used = True

    class WatchedTLS(Watched, HTTPSConnection):
        def connect(self) -> None:
            with _loading:
                self.ssl_context = _trust(authorities())
            if not (self.proxy and self.proxy.scheme == "https"):  # TLS with the proxy itself goes by these
                self.ca_certs = self.ca_cert_dir = None
            super().connect()

    manager.pool_classes_by_scheme = {
        "http": type("Pool", (urllib3.HTTPConnectionPool,), {"ConnectionCls": Watched}),
        "https": type("TLSPool", (urllib3.HTTPSConnectionPool,), {"ConnectionCls": WatchedTLS}),
    }


def authorities() -> str:
    """The file or folder of the certificates to trust."""
    return next(filter(None, map(os.environ.get, _BUNDLES)), DEFAULT_CA_BUNDLE_PATH)


@lru_cache(maxsize=1)
def _trust(path: str) -> ssl.SSLContext:
    """Made once: urllib3 would load the bundle for each connection, which costs more than all the rest of it."""
    context = urllib3.util.create_urllib3_context()
    try:
        context.load_verify_locations(*((None, path) if os.path.isdir(path) else (path, None)))
    except OSError:
        raise Failure(f"the CA bundle {path} holds no certificates that can be read") from None
    context.set_alpn_protocols(["http/1.1"])
    # urllib3 sets them anew for each connection, which OpenSSL does not allow while other threads connect:
    # https://github.com/python/cpython/issues/141012
    context.set_alpn_protocols = lambda _: None  # type: ignore[method-assign, assignment]
    return context


def _connect_in_public(connection: HTTPConnection) -> socket.socket:
    *others, last = public_addresses(connection.host, connection.port)
    timeout = connection.timeout if isinstance(connection.timeout, int | float) else None
    for address in others:
        try:
            return socket.create_connection((address, connection.port), timeout)
        except OSError:
            continue
    return socket.create_connection((last, connection.port), timeout)
