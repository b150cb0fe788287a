"""A user is a private id in a cookie. There is no login."""

import json
from typing import Any

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from werkzeug import Response

from turbo.publish.feeds.catalog import selecting
from turbo.publish.web import guards
from turbo.publish.web.site import root, view
from turbo.store.history import Query

routes = Blueprint("accounts", __name__)

_COOKIE = "turbo_"
_KEPT = 400 * 86400  # the longest that browsers allow; every visit to /me starts it anew


def visitor() -> tuple[str, str] | None:
    """The private id and the public id."""
    offered = [value for name, value in request.cookies.items(multi=True) if name.startswith(_COOKIE)]
    return next(((one, user) for one in offered if (user := view().catalog.users.identify(one))), None)


def remembering(response: Response, private_id: str) -> Response:
    """Cookies do not tell ports apart, so each installation names its own."""
    response.set_cookie(
        _COOKIE + view().feeds.installation.hex[:8],
        private_id,
        max_age=_KEPT,
        path=request.script_root or "/",
        secure=root().startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response


def bookmarklet() -> str:
    target = json.dumps(f"{root()}/add?url=").replace("%", "%25")
    return f"javascript:void(location.href={target}+encodeURIComponent(location.href))"


@routes.after_request
def unkept(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


@routes.get("/me")
def me() -> Any:
    private_id, user = visitor() or ("", "")
    catalog = view().catalog
    own = [
        (one, next(iter(catalog.find(Query(tracks=[one.track]), 1)), None), catalog.store.summary(one.track))
        for one in reversed(catalog.added)
        if user in one.users
    ]
    page = render_template(
        "me.html",
        user=user,
        own=own,
        selection=selecting("user", user) if user else None,
        root=root(),
        bookmarklet=bookmarklet(),
        carrying=f"{root()}/me/carry?id={private_id}",
    )
    return remembering(make_response(page), private_id) if user else page


@routes.route("/me/carry", methods=["GET", "POST"])
def carry() -> Any:
    """It asks first if that would cost this browser another account, or if another site sent it here."""
    private_id, present = request.values.get("id", ""), visitor()
    user = view().catalog.users.identify(private_id) or abort(404, "This link belongs to no account here.")
    replaces = present is not None and present[1] != user
    sent = guards.is_from_elsewhere(request.headers.get, request.host, view().serve["base_url"])
    if request.method != "POST" and (replaces or sent):
        return render_template("carry.html", private_id=private_id, replaces=replaces)
    return remembering(redirect(url_for(".me"), 303), private_id)
