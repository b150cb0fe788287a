"""The tracks: how each is doing, its pages, and the versions that are held back."""

import threading
import time
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for

from turbo.compare import redline
from turbo.compare.redline import Piece
from turbo.model.journal_lines import Line, is_news
from turbo.model.pages import Page, version_of
from turbo.model.tracks import Track
from turbo.publish import wording
from turbo.publish.web import paging, reading
from turbo.publish.web.site import number, sentence, site, view
from turbo.store import health, versions
from turbo.store.health import SourceTrouble, Standing
from turbo.store.history import Query
from turbo.system.errors import Failure

routes = Blueprint("watching", __name__)

PAGES = 100  # on one screen of a track
_REST = 12  # blocks
_SEARCHED = itemgetter("track", "address", "kind")  # what the filter looks at in a track's report

_asking = threading.Lock()  # the tracks' locks share one descriptor


class Row(NamedTuple):
    """A page on its track's screen."""

    path: str  # empty if it has no history
    title: str
    source: str
    change: Line | None  # its last news, or else its last revision
    marks: list[str]  # of "held", "failing" and "removed"
    trouble: SourceTrouble | None


class Waiting(NamedTuple):
    """A page of an answer that is held back."""

    stored: Line | None  # the version that it would follow
    title: Sequence[Piece]
    shape: str
    rest: reading.Part | None  # how it starts, if so much is gone that the diff would bury what is left
    diff: reading.Part


@routes.get("/tracks")
def tracks() -> str:
    every = sorted(standings(view().catalog.tracks).values(), key=lambda one: not one.is_trouble)
    found = [one for one in every if _is_asked_for(_marks_of(one), *_SEARCHED(one.report))]
    return render_template("tracks.html", all=every, found=found)


@routes.get("/tracks/<path:name>")
def track(name: str) -> Any:
    """List a track's pages. One that has left the configuration may have private ones, so it has only a timeline."""
    rows = _rows(_track(name))
    if [row.path for row in rows] == [f"{name}.md"]:
        return redirect(url_for("reading.page", path=rows[0].path))
    found = [row for row in rows if _is_asked_for(row.marks, row.title, row.source, row.path.removeprefix(name))]
    shown, following = paging.screen(found, PAGES)
    return render_template("track.html", name=name, all=rows, found=found, shown=shown, following=following)


@routes.get("/held/<path:name>")
def held(name: str) -> str:
    """Show what a version that is held back would change. Only its bytes are stored, so they are converted anew."""
    found, store = _track(name), view().catalog.store
    key, state = request.args.get("source", found.key), store.load(name)
    troubles = health.source_troubles(store, found)
    trouble = next((one for one in troubles if one.key == key and (one.held or one.is_wall)), None)
    path = state.pages.get("" if found.traits.has_one_page else key, {}).get("path")
    if trouble is None:
        return render_template("held.html", name=name, path=path)
    waiting = state.sources.get(key, {}).get("held", {}).get("pages", {})
    diffs = []
    try:
        source = site().helpers.held(found, key, view().catalog.configuration.places)
        if "error" in source:
            raise Failure(source["error"])
        for page in source.get("pages", []):
            page_key = key if found.traits.has_listing else page.get("key", "")
            if page_key in waiting or trouble.is_wall or not found.traits.has_items:
                line = store.journal.find(state.pages[page_key]["revision"]) if page_key in state.pages else None
                diffs.append(_waiting(line, page))
    except Failure as failure:
        abort(503, f"The held version cannot be shown. {sentence(failure)}")
    following = max((one.diff.following or 0 for one in diffs), default=0)
    about = {"name": name, "path": path, "trouble": trouble, "time": source.get("fetched")}
    return render_template("held.html", **about, diffs=diffs, following=following)


def _waiting(line: Line | None, page: Page) -> Waiting:
    old, new = versions.load(view().catalog.store.objects, line), version_of(page)
    title = redline.pieces(old.title if line else new.title, new.title)
    has_shrunk = 2 * len(new.text) < len(old.text)
    rest = reading.of_version(new, {}, count=_REST) if has_shrunk else None
    return Waiting(line, title, new.shape, rest, reading.of_diff(old, new, {}, number("start")))


def _rows(track: Track) -> list[Row]:
    """Return a track's pages: those that are held back first, then by their last news, then by their last revision."""
    catalog = view().catalog
    troubles = health.source_troubles(catalog.store, track)
    held_paths = {path for one in troubles for path in one.items}
    own = {one.key: one for one in troubles if track.traits.has_listing}
    rows = []
    for path, lines in catalog.history.last_lines(track.name).items():
        last, change = lines[-1], next(filter(is_news, lines), lines[-1])
        trouble = own.pop(last["key"], None)
        marks = _marks_of_page(trouble) or ["held"] * (path in held_paths)
        marks += ["removed"] * (last["change"] == "removed")
        rows.append(Row(path, wording.title_of(last), last["source"], change, marks, trouble))
    rows += [Row("", key, key, None, _marks_of_page(one), one) for key, one in own.items()]
    return sorted(rows, key=_urgency, reverse=True)


def _urgency(row: Row) -> tuple[bool, bool, str, int]:
    line = row.change
    when = (is_news(line), line["time"], line["revision"]) if line else (False, "", 0)
    return "held" in row.marks, *when


def _marks_of_page(trouble: SourceTrouble | None) -> list[str]:
    return ["held"] * trouble.is_held + ["failing"] * bool(trouble.error) if trouble else []


def _marks_of(standing: Standing) -> list[str]:
    """Return all that a track can be filtered by. One that fails may hold pages back too."""
    return [standing.word, *["held"] * bool(standing.report["held"])]


def _is_asked_for(marks: list[str], *texts: str) -> bool:
    """Whether a row passes the request's filter: it has the mark, and its texts have all the words."""
    mark, words, text = request.args.get("show"), request.args.get("q", "").casefold().split(), " ".join(texts)
    return (not mark or mark in marks) and all(word in text.casefold() for word in words)


@routes.app_template_global()
def remedy(name: str, code: str | None) -> str:
    return health.remedy(_track(name), code)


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


@routes.app_template_global()
def last_news(track: str) -> list[Line]:
    """Return the track's last revision that was news, if it has one."""
    return view().catalog.find(Query(tracks=[track], news_only=True), 1)


def _track(name: str) -> Track:
    return view().catalog.tracks.get(name) or abort(404, "There is no such track.")
