"""The cookies of one reading. They live in memory only."""

from requests.cookies import RequestsCookieJar

from turbo.syntax import urls


def is_within(url: str, home: str) -> bool:
    """Say whether a URL may get what is meant for `home`: it has that origin, or that origin's https."""
    origin = urls.origin_of(home)
    return urls.origin_of(url) in (origin, origin.replace("http://", "https://", 1))


class Cookies:
    """Keeps a login's cookies to the origins that the user named. A jar alone would share them among ports and
    subdomains.
    """

    def __init__(self, session: RequestsCookieJar | None = None, homes: tuple[str, ...] = ()) -> None:
        self._session, self._homes, self._others = session, homes, RequestsCookieJar()

    def jar_for(self, url: str) -> RequestsCookieJar:
        is_home = any(is_within(url, home) for home in self._homes)
        return self._session if self._session is not None and is_home else self._others
