"""How the fields of a page have moved, as charts and a table."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import Blueprint, abort, render_template, request

from turbo.model.journal_lines import Line
from turbo.publish import values
from turbo.publish.values import Course, Row
from turbo.publish.web import chart, paging
from turbo.publish.web.site import MOST_FILTERS, sentence, view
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
    about: dict[str, object] = {"line": lines[0], "path": path, "fields": fields}
    try:
        course = values.course(catalog.store, lines, fields, PATIENCE) if fields else None
        mistake = ""
    except Fatal as error:
        course, mistake = None, sentence(str(error)).replace("?.", "?")
    listed: Sequence[object] = course.rows[::-1] if course else list(values.latest(catalog.store, lines).items())
    listed, following = paging.screen(listed, ROWS)
    about |= {"course": course, "trends": _trends(course) if course else [], "listed": listed, "following": following}
    return render_template("values.html", **about, mistake=mistake), 404 if mistake else 200


def fields_of(path: str, last: Line) -> tuple[bool, Trend | None]:
    """Return whether a page has any field and, if it is a product's, how its price has moved."""
    if last.get("shape") == "fields":  # data always has some, and may be too large to open for the question
        return True, None
    catalog, query = view().catalog, Query(paths=[path])
    fields = values.latest(catalog.store, catalog.lines(query))
    if "price" not in fields:
        return bool(fields), None
    course = values.course(catalog.store, catalog.lines(query), ["price"], PRICE_PATIENCE)
    return True, next(iter(_trends(course)), None)


def _trends(course: Course) -> list[Trend]:
    """Return the trends of the fields that moved most often."""
    by_field = defaultdict(list)
    for row in course.rows:
        by_field[row.field].append(row)
    liveliest = sorted(by_field.values(), key=len, reverse=True)[:CHARTS]
    return [Trend(course, rows, chart.of(course, rows)) for rows in liveliest]
