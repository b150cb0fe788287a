"""How the fields of a page have moved, as charts and a table."""

from collections import defaultdict
from itertools import islice
from typing import Any, NamedTuple

from flask import Blueprint, abort, render_template, request

from turbo.model.journal_lines import Line
from turbo.publish import values
from turbo.publish.values import Course, Row
from turbo.publish.web import chart, paging
from turbo.publish.web.site import MOST_FILTERS, number, sentence, view
from turbo.store.history import Query
from turbo.system.errors import Fatal

routes = Blueprint("values", __name__)

PATIENCE = 10  # seconds that one request spends on reading versions
PRICE_PATIENCE = 2  # likewise, where the price is only part of the page
CHARTS, ROWS = 6, 200  # on one page


class Trend(NamedTuple):
    course: Course
    rows: list[Row]  # of one field
    chart: chart.Chart | None


@routes.get("/values/<path:path>")
def page(path: str) -> Any:
    catalog = view().catalog
    lines = catalog.find(Query(paths=[path, f"{path}.md"])) or abort(404, "There is no such page.")
    path = catalog.history.path_of(lines[0])
    fields = list(dict.fromkeys(filter(None, map(str.strip, request.args.getlist("field")))))
    if len(fields) > MOST_FILTERS:
        abort(400, f"An address may name up to {MOST_FILTERS} fields.")
    about, start = {"line": lines[0], "path": path, "fields": fields}, number("start") or 0
    try:
        course = values.course(catalog.store, lines, fields, PATIENCE) if fields else None
        mistake = ""
    except Fatal as error:
        course, mistake = None, sentence(str(error)).replace("?.", "?")
    listed = course.rows[::-1] if course else list(values.latest(catalog.store, lines).items())
    more = paging.changed(start=start + ROWS) if listed[start + ROWS :] else ""
    shown = {"course": course, "trends": _trends(course) if course else [], "listed": listed[start : start + ROWS]}
    return render_template("values.html", **about, **shown, more=more, mistake=mistake), 404 if mistake else 200


def has_fields(path: str, last: Line) -> bool:
    """Whether a page has any field. Data always has, and may be too large to open for the question."""
    catalog = view().catalog
    return last.get("shape") == "fields" or bool(values.latest(catalog.store, catalog.lines(Query(paths=[path]))))


def price_of(path: str, last: Line) -> Trend | None:
    """Return how the price on a product's page has moved, or None for any other page."""
    catalog, query = view().catalog, Query(paths=[path])
    if last.get("shape") == "fields" or "price" not in values.latest(catalog.store, catalog.lines(query), "price"):
        return None
    course = values.course(catalog.store, catalog.lines(query), ["price"], PRICE_PATIENCE)
    return next(iter(_trends(course)), None)


def _trends(course: Course) -> list[Trend]:
    """Return the trends of the fields that moved most often."""
    by_field = defaultdict(list)
    for row in course.rows:
        by_field[row.field].append(row)
    liveliest = islice(sorted(by_field.values(), key=len, reverse=True), CHARTS)
    return [Trend(course, rows, chart.of(course, rows)) for rows in liveliest]
