"""The feeds, and the lists of them."""

from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, render_template, request

from turbo.model import digests
from turbo.publish.feeds import formats
from turbo.publish.feeds.catalog import KEYS, selecting
from turbo.publish.feeds.entries import ITEMS_KEY
from turbo.publish.web import accounts
from turbo.publish.web.site import root, selected, site, view

routes = Blueprint("subscribing", __name__)

_OUR_KEYS = (*KEYS, "domin", "format")


@routes.get("/feeds")
def index() -> Any:
    user = accounts.visitor().user
    folders = sorted(set(view().catalog.known_values("subtree")))
    offered = [*view().catalog.offered(), *(("All below a path", selecting("subtree", one)) for one in folders)]
    page = render_template("feeds.html", offered=offered, own=user and selecting("user", user), root=root())
    return page, {"Cache-Control": "private, no-cache"}


@routes.get("/feeds.opml")
def opml() -> Any:
    catalog = view().catalog
    offered = [(group, catalog.title(one), f"{root()}/feeds/{one.address()}") for group, one in catalog.offered()]
    return _conditional(formats.opml(offered), "text/x-opml")


@routes.get("/feeds/all")
@routes.get(f"/feeds/<any({', '.join(KEYS)}, domin):key>/<path:value>")
def feed(key: str = "", value: str = "") -> Any:
    name = _format()
    if key and not value.strip():
        abort(404)
    others = [pair for pair in request.args.items(multi=True) if pair[0] not in _OUR_KEYS]
    if key == "url" and others and view().catalog.knows(key, with_query := f"{value}?{urlencode(others)}"):
        value, others = with_query, []  # the query is the tracked URL's own
    for other, _ in others:  # any other is a reader's way past a cache
        if meant := get_close_matches(other.lower(), _OUR_KEYS, 1, 0.8):
            abort(400, f'A feed has no key "{other}". Did you mean "{meant[0]}"?')
    selection, form = selected((key, value)), formats.FORMATS[name]
    if selection.pairs and not view().catalog.knows_any(selection):
        _refuse_unknown(*selection.pairs[0])
    made = view().feeds.feed(selection, f"{root()}/feeds/{selection.address(name)}", root())
    return _conditional(form.write(made), form.media_type)


@routes.get("/feeds/items/<path:track>")
def items(track: str) -> Any:
    name = _format()
    if not view().catalog.knows("track", track):
        abort(404, "There is no such track.")
    address, form = f"{root()}/feeds/{selecting(ITEMS_KEY, track).address(name)}", formats.FORMATS[name]
    return _conditional(form.write(view().feeds.of_items(track, address, root())), form.media_type)


def _format() -> str:
    name = request.args.get("format", "atom")
    return name if name in formats.FORMATS else abort(400, "The format of a feed is atom or json.")


def _refuse_unknown(key: str, value: str) -> None:
    """Refuse a feed of unknown names only, since a reader would show it as one where nothing happens."""
    meant = get_close_matches(value[:200], view().catalog.known_values(key), 1, 0.8)
    hint = f"Did you mean {meant[0]}?" if meant else "The page of each track links to its feed."
    abort(404, f"Nothing is tracked at this {'address' if key == 'url' else key}. {hint}")


def _conditional(data: bytes, media_type: str) -> Any:
    response, digest = Response(data, content_type=f"{media_type}; charset=utf-8"), digests.short(data)
    response.set_etag(digest)
    response.last_modified = datetime.fromtimestamp(site().modified(digests.short(request.url), digest), UTC)
    return response.make_conditional(request)
