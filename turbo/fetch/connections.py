"""The pools of open connections, each of which is watched by the deadline of its exchange.

setup.cfg caps urllib3 for the sake of this module.
"""

import http.client
import socket
import threading
from functools import lru_cache, partial
from typing import Any

import urllib3
from requests import PreparedRequest
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPSConnection

from turbo.fetch import deadline, http_client, trust
from turbo.fetch.addresses import connect_in_public
from turbo.syntax import urls

_POOLS = 256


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


@lru_cache(maxsize=2)
def adapter(public_only: bool) -> HTTPAdapter:
    """Return the adapter. Guarded requests have their own, so they never reuse a connection to a private host."""
    return _Adapter(public_only)


def _watch_pools(manager: urllib3.PoolManager, public_only: bool = False) -> None:
    """Put the manager's connections under the deadline, whether they are direct or go through a proxy of any kind."""
    plain_pool: Any = manager.pool_classes_by_scheme["http"]

    class Watched(plain_pool.ConnectionCls):  # type: ignore[misc]
        response_class: type[http.client.HTTPResponse] = http_client.Response

        def _new_conn(self) -> socket.socket:
            timeout = self.timeout if isinstance(self.timeout, int | float) else None
            connect = partial(connect_in_public, self.host, self.port, timeout) if public_only else super()._new_conn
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
            self.ssl_context = trust.tls_context()
            if not (self.proxy and self.proxy.scheme == "https"):  # TLS with the proxy itself goes by these
                self.ca_certs = self.ca_cert_dir = None
            super().connect()

    manager.pool_classes_by_scheme = {
        "http": type("Pool", (urllib3.HTTPConnectionPool,), {"ConnectionCls": Watched}),
        "https": type("TLSPool", (urllib3.HTTPSConnectionPool,), {"ConnectionCls": WatchedTLS}),
    }
