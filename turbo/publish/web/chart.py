"""A field's values over time, as steps: a value holds until the next one. Places are in percent, from the top left."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from turbo.publish.values import Course, Row
from turbo.syntax import numbers
from turbo.system import clock


class Point(NamedTuple):
    x: float
    y: float
    row: Row


class Chart(NamedTuple):
    points: list[Point]
    path: str  # in the notation of SVG
    gaps: list[tuple[float, float]]  # where each starts, and its width
    lowest: Row
    highest: Row


def of(course: Course, rows: Sequence[Row]) -> Chart | None:
    """Return the chart of one field's rows, unless there is only one, or most of them are no numbers."""
    read = {row: number for row in rows if (number := numbers.read(row.value)) is not None}
    if len(read) * 2 <= sum(bool(row.value) for row in rows) or len(rows) < 2:
        return None
    across = _places(course)
    lowest, highest = min(read, key=read.__getitem__), max(read, key=read.__getitem__)
    span = read[highest] - read[lowest]
    down = {row: round(float((read[highest] - read[row]) / span) * 100, 2) if span else 50.0 for row in read}
    unknown = [(across[gap.lines[0]["revision"]], across[gap.until["revision"]]) for gap in course.gaps]
    gap_ends = {end for _, end in unknown}  # nobody knows how the value got there
    path, is_drawing = "", False
    for row in rows:
        x = across[row.revision]
        path += f"H{x}" * is_drawing
        if row in read:
            path += f"V{down[row]}" if is_drawing and x not in gap_ends else f"M{x} {down[row]}"
        is_drawing = row in read
    points = [Point(across[row.revision], down[row], row) for row in read]
    gaps = [(start, round(end - start, 2)) for start, end in unknown]
    return Chart(points, path + "H100" * is_drawing, gaps, lowest, highest)


def _places(course: Course) -> dict[int, float]:
    """Return the place of each revision. Time never runs backwards, though a clock may have."""
    times = list(accumulate((clock.seconds(line["time"]) for line in course.lines), max))
    if times[0] == times[-1]:
        times = list(range(len(times)))
    shares = ((time - times[0]) / (times[-1] - times[0]) for time in times)
    return {line["revision"]: round(share * 100, 2) for line, share in zip(course.lines, shares, strict=True)}
