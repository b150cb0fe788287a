"""The certificates that turbo trusts."""

import os
import ssl
import threading
from functools import lru_cache

import urllib3
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from turbo.system.errors import Failure

_BUNDLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")
_loading = threading.Lock()


def authorities() -> str:
    """Return the file or folder of the certificates to trust."""
    return next(filter(None, map(os.environ.get, _BUNDLES)), DEFAULT_CA_BUNDLE_PATH)


def tls_context() -> ssl.SSLContext:
    """Return the one context of all connections. urllib3 would load the bundle for each, at a high cost."""
    with _loading:
        return _load(authorities())


@lru_cache(maxsize=1)
def _load(path: str) -> ssl.SSLContext:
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
