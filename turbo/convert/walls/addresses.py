"""What the address that was asked for, and the one that answered, say about an answer."""

import re
from urllib.parse import unquote

from turbo.convert.body import Body
from turbo.syntax import urls

# The parameters in which a gate remembers where the visitor wanted to go.
_RETURN = r"""(?ix)
    (?: next | continue | goto | dest(?:ination)? | service | target | back(?:_?url)? | came_from | relaystate
      | samlrequest | rd | done | callback_?url | (?:return|redirect|redir)[_-]?(?:to|ur[il]|path)?
    ) = .+
"""


def was_redirected(body: Body) -> bool:
    """Whether another page answered. A new scheme, `www.`, query or closing slash makes no other page."""
    is_other_address = body.asked != body.url and urls.is_web(body.asked) and urls.is_web(body.url)
    return is_other_address and _place(body.asked) != _place(body.url)


def asked_for(subject: str, body: Body) -> bool:
    """Whether the user's own address names the subject, as that of a manual's page on error 404 does."""
    return _names(subject, body.asked or body.url)


def led_to(subject: str, body: Body) -> bool:
    """Whether a redirect ended at an address that names the subject."""
    return was_redirected(body) and _names(subject, body.url)


def promises_return(body: Body) -> bool:
    """Whether a redirect ended at an address that says where to go afterwards, as a gate's does."""
    asked = urls.split(body.asked)[1]
    added = (pair for pair in urls.split(body.url)[1] if pair not in asked)
    return was_redirected(body) and any(re.fullmatch(_RETURN, pair) for pair in added)


def _place(url: str) -> tuple[str, str]:
    return urls.host_of(url).removeprefix("www."), unquote(urls.path_of(url)).rstrip("/").lower()


def _names(subject: str, url: str) -> bool:
    """Whether the subject is a whole word of the path or of a subdomain. The site's own name is on all its pages."""
    if not urls.is_web(url):
        return False
    host, path = _place(url)
    words = " ".join([*host.split(".")[:-2], path])
    return bool(re.search(rf"(?<![^\W_])(?:{subject})(?![^\W_])", words))
