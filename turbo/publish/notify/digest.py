"""Joining the revisions of a page, so that a digest tells it from its first state to its last."""

import re
from collections.abc import Iterator, Sequence

from turbo.compare.judge import differences
from turbo.compare.summary import Summary, clipped, dated, listed
from turbo.model.journal_lines import Line, base_of
from turbo.publish import versions
from turbo.store import Store
from turbo.system.errors import Failure, contained

_CONDITION = re.compile(r".*(?: \(|: )(when: .*?)\)?\.")  # it ends a note, as in "1 block changed (when: breaking)."


def joined(news: Sequence[Line], store: Store, timezone: str) -> list[Line]:
    """Return a line for each page that has news, in the order of tracks and pages."""
    by_page: dict[tuple[str, str], list[Line]] = {}
    for line in news:
        by_page.setdefault((line["track"], line["path"]), []).append(line)
    told: list[Line] = []
    for span in (span for page in sorted(by_page) for span in _spans(by_page[page], store)):
        try:
            told.append(_as_one(span, store, timezone))
        except Failure:  # a version is lost or cannot be compared, and the notes are all that is left
            told += span
    return told


def _spans(lines: list[Line], store: Store) -> Iterator[list[Line]]:
    """Cut a page's news wherever new rules came between, or what they changed would be told as news."""
    span = lines[:1]
    for line in lines[1:]:
        if any(one["cause"] != "source" for one in _steps(span[-1], line, store)):
            yield span
            span = []
        span.append(line)
    yield span


def _steps(start: Line, end: Line, store: Store) -> list[Line]:
    """Return all of a page's revisions after one and up to another, oldest first, news or not."""
    steps = [end]
    while (before := store.journal.find(steps[-1].get("previous", 0))) and before["revision"] > start["revision"]:
        steps.append(before)
    return steps[::-1]


def _as_one(span: list[Line], store: Store, timezone: str) -> Line:
    """Return the span's last line, worded against the version before its first."""
    first, last = span[0], span[-1]
    if len(span) == 1 or last["change"] == "removed":
        return last
    if first["change"] == "added":
        opening = f"{first['note'].removesuffix('.')}{_conditions(span[1:], first['note'])}."
        return last | {"change": "added", "note": opening, "detail": "", "previous": 0, "compared_with": 0}
    old = store.journal.find(base_of(first))
    if not old or "objects" not in old:
        raise Failure("the first state is lost")
    with contained("the comparison"):
        summary = _summary(old, last, store)
    said = f"{summary.note}, over {len(span)} revisions{_conditions(span)}"
    note = dated("Changed", said, last["time"], timezone)
    detail = "; ".join(filter(None, [summary.detail, _came_and_went(span, store)]))
    return last | {"change": "changed", "note": note, "detail": detail, "compared_with": old["revision"]}


def _came_and_went(span: list[Line], store: Store) -> str:
    """Name the items that neither end of the span has. With `when`, one may have gone in a minor revision."""
    were_there, came, gone = set[str](), set[str](), dict[str, str]()
    for line in [span[0], *_steps(span[0], span[-1], store)]:
        excerpt = versions.excerpt_of(store, line)
        for item in excerpt.went:
            if (name := item.link or item.title) in came:
                gone[name] = clipped(item.title)
            else:
                were_there.add(name)
        for item in excerpt.came:
            gone.pop(name := item.link or item.title, None)
            if name not in were_there and not line.get("minor"):
                came.add(name)
    titles = [f'"{title}"' for title in gone.values()]
    return f"Came and went: {listed(titles, ', ')}" if titles else ""


def _conditions(lines: Sequence[Line], said: str = "") -> str:
    """Return in brackets what these notes say of `when`, less what is said already. It is why the user is told."""
    found = (_CONDITION.fullmatch(line["note"]) for line in lines)
    reasons = dict.fromkeys(one[1] for one in found if one and one[1] not in said)
    return f" ({'; '.join(reasons)})" if reasons else ""


def _summary(old: Line, new: Line, store: Store) -> Summary:
    if old["objects"]["text"] == new["objects"]["text"]:
        return Summary("back as it was" if old["title"] == new["title"] else "title changed")
    return differences.in_text(versions.compared(store.objects, old, new))
