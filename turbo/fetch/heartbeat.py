"""The request that tells a monitor of a run. No message repeats its address, since that is its password."""

from turbo.fetch import exchange, sizes
from turbo.fetch.hosts import Hosts
from turbo.fetch.web import Asking, Web
from turbo.model.settings import Settings
from turbo.syntax import secrets, urls
from turbo.system.errors import Failure

_TIMEOUT = 10


class _Discreet(Asking):
    def host(self, url: str) -> str:
        return "the monitor"


def send(written: str, settings: Settings) -> None:
    """Send a GET to an address that may hold ${NAME}. Raises Failure unless it ends in success."""
    url = secrets.expand_address(written)
    if not _is_valid(url):
        raise Failure("this is no web address; write it like https://example.com/ping")
    asking = _Discreet(settings | {"robots": False, "host_gap": 0, "timeout": _TIMEOUT}, url)
    try:
        status = Web(Hosts(None)).get(url, asking, sizes.FILE).status
    except Failure as failure:  # a redirect may repeat a secret
        raise Failure(secrets.mask(str(failure), secrets.names_in([written]))) from None
    if not 200 <= status < 300:
        raise Failure(f"HTTP {status} from the monitor")


def _is_valid(url: str) -> bool:
    try:
        return urls.is_web(exchange.as_sent(url))
    except Failure:
        return False
