"""The timeline, and a page's history, diffs and versions."""

from functools import partial
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for

from turbo.model.journal_lines import Line, base_of, silenced_between
from turbo.model.pages import Version
from turbo.publish.web import paging, reading, redline_file, value_routes
from turbo.publish.web.site import line_at, number, selected, sentence, view
from turbo.store import purge, search, versions
from turbo.store.history import Query
from turbo.system import clock
from turbo.system.errors import Failure

routes = Blueprint("reading", __name__)

TIMELINE, HISTORY = 50, 200  # revisions on one page, besides those that are folded
SEARCH_PATIENCE = 10  # seconds that one request spends on taking new revisions into the search index


@routes.get("/")
def timeline() -> tuple[str, int]:
    catalog, selection = view().catalog, selected()
    show, asked = request.args.get("show"), request.args.get("q", "").strip()
    try:
        words, refusal = search.terms(asked) if asked else [], ""
    except Failure as failure:
        words, refusal = [], sentence(failure)
    found = search.find(catalog.store, words, SEARCH_PATIENCE) if words else None
    matching = found.revisions if found else [] if refusal else None
    query = catalog.query(selection)._replace(news_only=show == "news", revisions=matching)
    folds = not words and show != "unfolded"
    paged = paging.paged(query, TIMELINE, folds=folds)
    total = paging.total(query) if selection.pairs or asked or query.news_only else ""
    names = dict.fromkeys([*catalog.tracks_under(query), *map(catalog.track_of, paged.lines)])
    about = {"selection": selection, "folds": folds, "words": words, "is_partial": found and not found.is_whole}
    html = render_template("timeline.html", **about, paged=paged, names=names, total=total, refusal=refusal)
    return html, 400 if refusal else 200


@routes.get("/pages/<path:path>")
def page(path: str) -> str:
    paged = paging.paged(Query(paths=[path]), HISTORY)
    if not paged.lines:
        abort(404, "There is no such page.")
    has_fields, price = value_routes.fields_of(path, paged.lines[0])
    gone = purge.purged(view().catalog.store)
    return render_template("page.html", path=path, paged=paged, gone=gone, has_fields=has_fields, price=price)


@routes.get("/diff")
def compare() -> Any:
    """Lead from the form on a page's history to a diff, which runs forwards in whichever order the two were chosen."""
    new, old = number("to") or abort(400, "Choose two versions to compare."), number("from")
    if old and _is_later(line_at(old), line_at(new)):
        old, new = new, old
    return redirect(url_for(".diff", revision=new) + (f"?from={old}" if old and old != new else ""))


@routes.get("/diff/<int:revision>")
def diff(revision: int) -> str:
    catalog, new, chosen = view().catalog, line_at(revision), number("from")
    old, path = line_at(chosen) if chosen else None, catalog.history.path_of(new)
    try:
        old = old or catalog.before(new)
        before, after = (versions.load(catalog.store.objects, line) for line in (old, new))
        links = _own_links(old, before) | _own_links(new, after)
        part, lost = reading.of_diff(before, after, links, number("start"), silenced_between(old, new)), ""
    except Failure:
        part, lost = None, _why_lost(old, new)
    return render_template(
        "diff.html",
        line=new,
        old=old,
        own=not chosen or chosen == base_of(new),
        is_backwards=old and chosen and _is_later(old, new),
        path=path,
        earlier=catalog.find(Query(paths=[path], before=revision), 1),
        later=paging.newer(Query(paths=[path]), revision, 1),
        retitled=reading.retitled(old, new),
        part=part,
        lost=lost,
    )


@routes.get("/diff/<int:revision>/html")
def diff_file(revision: int) -> Any:
    catalog, new, chosen = view().catalog, line_at(revision), number("from")
    old = line_at(chosen) if chosen else None
    load, zone = partial(versions.load, catalog.store.objects), catalog.configuration.settings["timezone"]
    try:
        old = old or catalog.before(new)
        html = redline_file.of(old, new, load, lambda line: clock.shown(line["time"], zone))
    except Failure:
        abort(410, _why_lost(old, new))
    return html, {"Content-Disposition": f'attachment; filename="changes-{revision}.html"'}


@routes.get("/versions/<int:revision>")
def version(revision: int) -> str:
    catalog, line = view().catalog, _stored(revision)
    try:
        stored = versions.load(catalog.store.objects, line)
    except Failure:
        abort(410, _why_lost(line))
    part = reading.of_version(stored, _own_links(line, stored), number("start"))
    return render_template("version.html", line=line, path=catalog.history.path_of(line), part=part)


@routes.get("/versions/<int:revision>/<any(markdown, source):part>")
def download(revision: int, part: str) -> Response:
    """Send a stored file, but never under the type that it came with: a browser would run its scripts as ours."""
    line = _stored(revision)
    try:
        data = view().catalog.store.objects.get(line["objects"]["text" if part == "markdown" else "source"])
    except Failure:
        abort(410, _why_lost(line))
    response = Response(data, mimetype="text/plain" if part == "markdown" else "application/octet-stream")
    response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
    if part == "source":
        suffix = PurePosixPath(line["origin"]["key"].partition("?")[0]).suffix.lower()
        kept = suffix if suffix in (".pdf", ".docx", ".odt", ".xlsx", ".csv", ".json") else ".txt"
        response.headers["Content-Disposition"] = f'attachment; filename="revision-{revision}{kept}"'
    return response


def _own_links(line: Line | None, stored: Version) -> dict[str, str]:
    """Lead a page's links to itself to the stored version, and not to today's page."""
    if line is None:
        return {}
    address = partial(url_for, ".version", revision=line["revision"])
    return reading.own_links(stored, line["source"], lambda start: address(start=start or None))


def _is_later(line: Line, other: Line) -> bool:
    """Whether a revision follows another. Only an imported one goes by its time, since a clock may be wrong."""
    is_imported = "archive" in (line["cause"], other["cause"])
    return line["time"] > other["time"] if is_imported else line["revision"] > other["revision"]


def _stored(revision: int) -> Line:
    line = line_at(revision)
    return line if "objects" in line else abort(404, "This revision removed the page, so it has no text.")


def _why_lost(*lines: Line | None) -> str:
    reasons = (purge.why_gone(view().catalog.store, line["revision"]) for line in lines if line)
    return f"The text is not available: {next(filter(None, reasons), 'a version is damaged, lost or private')}."
