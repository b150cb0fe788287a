"""The timeline, the tracks, and a page's history, diffs and versions."""

import threading
import time
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for

from turbo.compare import diff as diffing
from turbo.compare.edits import Edit
from turbo.model.journal_lines import Line
from turbo.model.pages import Unit, Units
from turbo.publish.feeds import rows
from turbo.publish.web import chart
from turbo.publish.web.site import line_at, number, selected, view
from turbo.store import health
from turbo.store.history import Query
from turbo.system.errors import Failure

routes = Blueprint("reading", __name__)

TIMELINE, HISTORY = 50, 200  # revisions on one page
_LOST = "The text is not available: it was purged, or its file is damaged."
_asking = threading.Lock()  # the tracks' locks share one descriptor


@routes.get("/")
def timeline() -> str:
    selection, query = selected()
    news = request.args.get("show") == "news"
    lines, older = _paged(query._replace(news_only=news), TIMELINE)
    return render_template("timeline.html", selection=selection, news=news, lines=lines, older=older)


@routes.get("/tracks")
def tracks() -> str:
    catalog, now = view().catalog, time.time()
    with _asking:
        reports = [health.report(catalog.store, track, now) for track in catalog.tracks.values()]
    return render_template("tracks.html", reports=sorted(reports, key=lambda report: report["outcome"] != "failed"))


@routes.get("/tracks/<path:name>")
def track(name: str) -> Any:
    """Its pages. A track that has left the configuration may have private ones, so it has only a timeline."""
    catalog = view().catalog
    if name not in catalog.tracks:
        abort(404, "There is no such track.")
    paths = catalog.history.paths(name)
    if paths == [f"{name}.md"]:
        return redirect(url_for(".page", path=paths[0]))
    return render_template("track.html", name=name, paths=paths)


@routes.get("/pages/<path:path>")
def page(path: str) -> str:
    lines, older = _paged(Query(paths=[path]), HISTORY)
    if not lines:
        abort(404, "There is no such page.")
    return render_template("page.html", path=path, lines=lines, older=older, bars=chart.bars(lines))


@routes.get("/diff")
def compare() -> Any:
    """Where the form on a page's history leads."""
    new = number("to") or abort(400, "Choose two versions to compare.")
    return redirect(url_for(".diff", revision=new) + f"?from={number('from') or ''}")


@routes.get("/diff/<int:revision>")
def diff(revision: int) -> str:
    catalog, new, chosen = view().catalog, line_at(revision), number("from")
    old = line_at(chosen) if chosen else None
    try:
        old = old or catalog.before(new)
        stretches, rest = rows.folded(rows.edits_of(catalog.store.objects, old, new), number("start") or 0)
    except Failure:
        stretches, rest = None, None
    own = not chosen or chosen == new.get("previous")
    about = {"line": new, "old": old, "own": own, "path": catalog.history.path_of(new)}
    return render_template("diff.html", **about, stretches=stretches, more=rest and _with(start=rest), lost=_LOST)


@routes.get("/versions/<int:revision>")
def version(revision: int) -> str:
    catalog, line, start = view().catalog, _stored(revision), number("start") or 0
    try:
        stored = rows.version_of(catalog.store.objects, line)
    except Failure:
        abort(410, _LOST)
    shown, left = plain_rows(stored.units, stored.text, start, rows.PAGE_ROWS)
    more = left and _with(start=start + rows.PAGE_ROWS)
    return render_template("version.html", line=line, path=catalog.history.path_of(line), rows=shown, more=more)


@routes.get("/versions/<int:revision>/<any(markdown, source):part>")
def download(revision: int, part: str) -> Response:
    """Never under the type that it came with: a browser would run its scripts as ours."""
    line = _stored(revision)
    try:
        data = view().catalog.store.objects.get(line["objects"]["text" if part == "markdown" else "source"])
    except Failure:
        abort(410, _LOST)
    response = Response(data, mimetype="text/plain" if part == "markdown" else "application/octet-stream")
    response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
    if part == "source":
        suffix = PurePosixPath(line["origin"]["key"].partition("?")[0]).suffix.lower()
        kept = suffix if suffix in (".pdf", ".docx", ".odt", ".xlsx", ".csv", ".json") else ".txt"
        response.headers["Content-Disposition"] = f'attachment; filename="revision-{revision}{kept}"'
    return response


def plain_rows(units: Units, text: str, start: int, count: int) -> tuple[list[rows.Row], int]:
    """Some rows of a version, and how many follow them. Without units, its lines serve."""
    units = units or diffing.lines_of(text)
    shown = [Edit("same", Unit(*unit), Unit(*unit)) for unit in units[start : start + count]]
    return [rows.row_of(edit) for edit in shown if not rows.is_fence(edit)], max(0, len(units) - start - count)


def _stored(revision: int) -> Line:
    line = line_at(revision)
    return line if "objects" in line else abort(404, "This revision removed the page, so it has no text.")


def _paged(query: Query, count: int) -> tuple[list[Line], str]:
    """The lines, and the address of the older ones."""
    before = number("before")
    lines = view().catalog.find(query._replace(before=line_at(before)["revision"] if before else None), count + 1)
    return lines[:count], _with(before=lines[count - 1]["revision"]) if lines[count:] else ""


def _with(**changed: int) -> str:
    kept = [(key, value) for key, value in request.args.items(multi=True) if key not in changed and value]
    return f"?{urlencode([*kept, *changed.items()])}"
