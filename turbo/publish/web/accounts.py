"""A user is a private id in a cookie. There is no login."""

import hmac
import json
import os
from typing import Any, NamedTuple

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from werkzeug import Response

from turbo.publish.feeds.catalog import selecting
from turbo.publish.web import guards
from turbo.publish.web.site import root, site, view
from turbo.publish.web.track_routes import standings
from turbo.store.history import Query

routes = Blueprint("accounts", __name__)

TICKET_LENGTH = 32
_COOKIE = "turbo_"
_KEPT = 400 * 86400  # the longest that browsers allow; every visit to /me starts it anew


class Account(NamedTuple):
    private_id: str = ""
    user: str = ""  # the public id


def visitor() -> Account:
    """Return this browser's account, which is empty if it has none."""
    offered = [value for name, value in request.cookies.items(multi=True) if name.startswith(_COOKIE)]
    return next((Account(one, user) for one in offered if (user := view().catalog.users.identify(one))), Account())


def private_id_for(ticket: str) -> str:
    """Return the id of the account that a form's ticket opens, so that a form that is sent twice opens one."""
    sent = ticket.encode("utf-8", "replace") if len(ticket) >= TICKET_LENGTH else os.urandom(TICKET_LENGTH)
    return hmac.new(site().secret, sent, "sha256").hexdigest()[:48]


def remembering(response: Response, private_id: str) -> Response:
    """Set the account's cookie. Cookies do not tell ports apart, so each installation names its own."""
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
    private_id, user = visitor()
    catalog, stopped = view().catalog, request.args.get("stopped")
    left = (one for one in catalog.users.ever_added() if one.track == stopped and user not in one.users)
    if user and stopped and (added := next(left, None)):
        return render_template("stopped.html", url=added.url)
    own = [
        (one, next(iter(catalog.find(Query(tracks=[one.track]), 1)), None), standings([one.track])[one.track])
        for one in reversed(catalog.added)
        if user in one.users and one.track in catalog.tracks
    ]
    page = render_template(
        "me.html",
        user=user,
        own=own,
        preview=next((view().looks.find(one.url) for one, *_ in own if one.track == request.args.get("added")), None),
        selection=selecting("user", user) if user else None,
        root=root(),
        bookmarklet=bookmarklet(),
        carrying=f"{root()}/me/carry?id={private_id}",
    )
    return remembering(make_response(page), private_id) if user else page


@routes.route("/me/carry", methods=["GET", "POST"])
def carry() -> Any:
    """Give this browser an account. It is asked first if it would lose another, or if another site sent it here."""
    private_id, present = request.values.get("id", ""), visitor().user
    user = view().catalog.users.identify(private_id) or abort(404, "This link belongs to no account here.")
    replaces = present not in ("", user)
    sent = guards.is_from_elsewhere(request.headers.get, request.host, view().serve["base_url"])
    if request.method != "POST" and (replaces or sent):
        return render_template("carry.html", private_id=private_id, replaces=replaces)
    return remembering(redirect(url_for(".me"), 303), private_id)
