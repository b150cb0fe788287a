"""The tracks: how each is doing, its pages, and the versions that are held back."""

import threading
import time
from collections.abc import Iterable
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for

from turbo.model.tracks import Track
from turbo.publish.web import reading
from turbo.publish.web.paging import changed
from turbo.publish.web.site import number, sentence, site, view
from turbo.store import health
from turbo.store.health import SourceTrouble, Standing
from turbo.system.errors import Failure

routes = Blueprint("watching", __name__)

_asking = threading.Lock()  # the tracks' locks share one descriptor


@routes.get("/tracks")
def tracks() -> str:
    found = standings(view().catalog.tracks).values()
    return render_template("tracks.html", all=sorted(found, key=lambda one: not one.is_trouble))


@routes.get("/tracks/<path:name>")
def track(name: str) -> Any:
    """List a track's pages. One that has left the configuration may have private ones, so it has only a timeline."""
    paths = view().catalog.history.paths(_track(name).name)
    if paths == [f"{name}.md"]:
        return redirect(url_for("reading.page", path=paths[0]))
    return render_template("track.html", name=name, paths=paths)


@routes.get("/held/<path:name>")
def held(name: str) -> str:
    """Show a version that is held back. Only its bytes are stored, so they are converted for this look."""
    found, store = _track(name), view().catalog.store
    key = request.args.get("source", found.key)
    trouble = next((one for one in health.source_troubles(store, found) if one.key == key and one.held), None)
    if trouble is None:
        abort(404, "No version of this page is held back now.")
    try:
        source = site().helpers.held(found, key, view().catalog.configuration.places)
        if "error" in source:
            raise Failure(source["error"])
    except Failure as failure:
        abort(503, f"The held version cannot be shown. {sentence(failure)}")
    waiting = store.load(name).sources.get(key, {}).get("held", {}).get("pages", {})
    pages = [page for page in source.get("pages", []) if not found.traits.has_items or page.get("key") in waiting]
    start = number("start") or 0
    parts = [(page, reading.of_page(page, key, start)) for page in pages]
    following = max((part.following or 0 for _, part in parts), default=0)
    more = following and changed(start=following)
    return render_template("held.html", name=name, trouble=trouble, time=source.get("fetched"), held=parts, more=more)


@routes.app_template_global()
def standings(names: Iterable[str]) -> dict[str, Standing]:
    """Return how each of these tracks stands, of those that are configured and may be shown."""
    catalog, now = view().catalog, time.time()
    known = [catalog.tracks[name] for name in names if name in catalog.tracks]
    with _asking:
        return {one.name: health.standing(catalog.store, one, now) for one in known}


@routes.app_template_global()
def source_troubles(standing: Standing) -> list[SourceTrouble]:
    """Return a track's failing and held sources. A healthy track's state is not read."""
    report, catalog = standing.report, view().catalog
    has_any = report["error"] or report["held"]
    return health.source_troubles(catalog.store, catalog.tracks[report["track"]]) if has_any else []


def _track(name: str) -> Track:
    return view().catalog.tracks.get(name) or abort(404, "There is no such track.")
