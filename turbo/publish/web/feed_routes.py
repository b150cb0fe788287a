"""The feeds, and the lists of them."""

from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, Response, abort, render_template, request

from turbo.model import digests
from turbo.publish.feeds import formats
from turbo.publish.feeds.catalog import KEYS
from turbo.publish.web.site import root, selected, site, view

routes = Blueprint("subscribing", __name__)


@routes.get("/feeds")
def index() -> str:
    return render_template("feeds.html", offered=list(view().catalog.offered()), root=root())


@routes.get("/feeds.opml")
def opml() -> Any:
    offered = [(group, one.title, f"{root()}/feeds/{one.address()}") for group, one in view().catalog.offered()]
    return _conditional(formats.opml(offered), "text/x-opml")


@routes.get("/feeds/all")
@routes.get(f"/feeds/<any({', '.join(KEYS)}, domin):key>/<path:value>")
def feed(key: str = "", value: str = "") -> Any:
    name = request.args.get("format", "atom")
    if name not in formats.FORMATS:
        abort(400, "The format of a feed is atom or json.")
    if key and not value.strip():
        abort(404)
    selection, form = selected((key, value))[0], formats.FORMATS[name]
    made = view().feeds.feed(selection, f"{root()}/feeds/{selection.address(name)}", root())
    return _conditional(form.write(made), form.media_type)


def _conditional(data: bytes, media_type: str) -> Any:
    response, digest = Response(data, content_type=f"{media_type}; charset=utf-8"), digests.short(data)
    response.set_etag(digest)
    response.last_modified = datetime.fromtimestamp(site().modified(digests.short(request.url), digest), UTC)
    return response.make_conditional(request)
