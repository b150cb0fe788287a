"""Adding a URL, and leaving it again."""

import time
from contextlib import suppress
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.exceptions import TooManyRequests

from turbo.config import website
from turbo.model import tracks
from turbo.model.pages import Page
from turbo.publish.feeds import rows
from turbo.publish.web import accounts
from turbo.publish.web.guards import Rate
from turbo.publish.web.history_routes import plain_rows
from turbo.publish.web.normal_form import normal_url
from turbo.publish.web.site import sentence, site, view
from turbo.store.history import Query
from turbo.system.errors import Failure

routes = Blueprint("adding", __name__)
routes.after_request(accounts.unkept)

PREVIEW_ROWS = 30


@routes.before_request
def writable() -> None:
    if not view().serve["add"]:
        abort(403, "This server is read-only: URLs cannot be added or removed here.")


@routes.get("/add")
def preview() -> Any:
    written = request.args.get("url", "")
    if not written.strip():
        return _form("")
    try:
        url = _allowed(normal_url(written))
    except Failure as failure:
        return _form(written, sentence(failure)), 400
    user = (accounts.visitor() or ("", ""))[1]
    added = next((one for one in view().catalog.added if one.url == url), None)
    about = {"url": url, "mine": bool(added and user in added.users)}
    try:
        page = (added and _stored(added.track)) or _fetched(url)
    except Failure as failure:
        return render_template("preview.html", **about, trouble=str(failure))
    shown, left = plain_rows(page["units"] if page["shape"] == "blocks" else (), page["text"], 0, PREVIEW_ROWS)
    return render_template("preview.html", **about, heading=page["title"], rows=shown, left=left)


@routes.post("/add")
def add() -> Any:
    """Nothing is fetched here; the next run does that, once for all who added the URL."""
    written, users, serve = request.form.get("url", ""), view().catalog.users, view().serve
    try:
        url = normal_url(written)
        _count(site().adds, serve["adds_per_minute"], "URLs")
        _allowed(url)
    except Failure as failure:
        return _form(written, sentence(failure)), 400
    try:
        if not (account := accounts.visitor()):
            _count(site().new_users, serve["users_per_minute"], "new users")
            account = users.create(serve["max_users"])
        added = users.add(account[1], url, serve["max_urls"])
    except Failure as failure:
        return _form(written, sentence(failure)), 403
    return accounts.remembering(redirect(url_for("accounts.me", added=added.track), 303), account[0])


@routes.post("/remove")
def remove() -> Any:
    account = accounts.visitor() or abort(403, "This browser has no account here.")
    with suppress(Failure):  # nobody can be tracking it
        view().catalog.users.remove(account[1], normal_url(request.form.get("url", "")))
    return redirect(url_for("accounts.me"), 303)


def _form(written: str, refusal: str = "") -> str:
    return render_template("add.html", written=written, refusal=refusal, bookmarklet=accounts.bookmarklet())


def _allowed(url: str) -> str:
    if not view().serve["allow_private"]:
        site().helpers.refuse_private(url)
    return url


def _count(rate: Rate, most: int, what: str) -> None:
    if not rate.allows(most, time.monotonic()):
        raise TooManyRequests(f"This server takes up to {most} {what} a minute. Try again in a minute.", retry_after=60)


def _stored(name: str) -> Page | None:
    catalog = view().catalog
    with suppress(Failure):
        for line in catalog.find(Query(tracks=[name]), 1):
            if "objects" in line:
                stored = rows.version_of(catalog.store.objects, line)
                return {
                    "title": line["title"],
                    "text": stored.text,
                    "shape": line["shape"],
                    "units": list(stored.units),
                }
    return None


def _fetched(url: str) -> Page:
    if not site().previews.allows(view().serve["adds_per_minute"], time.monotonic()):
        raise Failure("the server has made as many previews as it does in a minute")
    configuration = view().catalog.configuration
    track = website.added_track(f"{tracks.ADDED}preview", url, configuration.settings, configuration.top)
    return site().helpers.preview(track, configuration.places)
