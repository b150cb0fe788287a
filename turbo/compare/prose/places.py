"""The places of a page that may turn out to be restless: time stamps, notices, and lists of links beside a document.

A place has a name that lasts while its words change. Figures and the document's sentences are in no place.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from turbo.compare.changes import Edit
from turbo.compare.summary import word_count
from turbo.model import digests
from turbo.model.units import Unit, Units, is_content
from turbo.syntax import datelines, money

STAMP, NOTICE, LINKS = "time stamp", "notice", "list of links"  # a place's name is one of these, a colon and a mark
TOKEN = "token"  # in the address of one link; it is a matter of form once it has changed twice in a row
RESTLESS = "it changes on every read"  # why an edit in such a place is minor

_LEAST_DOCUMENT = 80  # words
_DOCUMENT_TO_LINKS = 2  # how many times as many words a document has as the lists beside it
_CAPTION_WORDS = 8  # of a line that goes with a link, such as its author or its counters
_MOST_CAPTIONS = 4  # between two links of one list

Places = dict[int, str]  # by the identities of the units, since equal ones may stand in different places


def of(edits: Sequence[Edit], old: Units, new: Units) -> list[str]:
    """Return the place of each edit, or "" where it has none."""
    if not edits:
        return []
    old, new = ([unit for unit in side if is_content(unit) and "text" in unit] for side in (old, new))
    notices = _notices(old, new)
    may_be_listed = any(_role(unit) != "document" for edit in edits for unit in edit.sides)
    lists = _lists(old) | _lists(new) if may_be_listed else {}
    wordings = Counter((lists[id(unit)], _without_figures(unit)) for unit in new if id(unit) in lists)
    return [_stamp(edit, new) or _shared(edit, notices) or _in_list(edit, lists, wordings) for edit in edits]


def _shared(edit: Edit, places: Places) -> str:
    """Return the place of an edit's block, if it has one before and after."""
    names = [places.get(id(unit), "") for unit in edit.sides]
    return names[-1] if all(names) else ""


def _stamp(edit: Edit, page: Units) -> str:
    """Return the place of a line that is little more than a time, if only that time differs."""
    old, new = edit.old, edit.new
    if not old or not new or old["text"] == new["text"] or not datelines.is_stamp(new["text"]):
        return ""
    frame = datelines.without_times(new["text"])
    if frame != datelines.without_times(old["text"]) or _targets(old) != _targets(new):
        return ""
    # Where several lines read alike, they are a timetable. A page that is only a time is watched for that time.
    section = new.get("section", "")
    neighbours = (unit for unit in page if unit.get("section", "") == section and unit is not new)
    has_twin = any(
        datelines.is_stamp(one["text"]) and datelines.without_times(one["text"]) == frame for one in neighbours
    )
    stamps_something = any(unit["kind"] != "heading" and unit is not new for unit in page)
    return f"{STAMP}:{digests.short(section, frame)}" if stamps_something and not has_twin else ""


def _targets(unit: Unit) -> list[str]:
    return [address for _, _, address in unit.get("links", ())]


def _notices(old: Units, new: Units) -> Places:
    """Name the notices by their order. One more or fewer is always news, and so is a new figure in the same words."""
    before, after = ([unit for unit in side if unit.get("notice")] for side in (old, new))
    if len(before) != len(after):
        return {}
    places: Places = {}
    for at, (was, now) in enumerate(zip(before, after, strict=True)):
        if _without_figures(was) != _without_figures(now):
            places[id(was)] = places[id(now)] = f"{NOTICE}:{at}"
    return places


def _without_figures(unit: Unit) -> str:
    return re.sub(r"\d+(?:[.,]\d+)*", "0", unit["text"])


def _in_list(edit: Edit, lists: Places, wordings: Counter[tuple[str, str]]) -> str:
    """Return the list that an edit is in. A new figure there is a counter only if other links have one like it."""
    old, new, place = edit.old, edit.new, _shared(edit, lists)
    if not old or not new or old["text"] == new["text"] or _without_figures(old) != _without_figures(new):
        return place
    is_counter = _role(new) == "link" or wordings[place, _without_figures(new)] > 1
    return place if is_counter and not money.first(new["text"]) else ""


def _lists(page: Units) -> Places:
    """Name each list of links after the section that it follows, if a document beside them is most of the page."""
    places: Places = {}
    seen = Counter[str]()
    for run in _runs(page):
        before = (page[at] for at in reversed(range(run.start)) if id(page[at]) not in places)
        section = next(before, Unit(kind="")).get("section", "")
        seen[section] += 1
        places |= {id(page[at]): f"{LINKS}:{digests.short(section, str(seen[section]))}" for at in run}
    listed = sum(word_count(unit["text"]) for unit in page if id(unit) in places)
    enough = max(_LEAST_DOCUMENT, _DOCUMENT_TO_LINKS * listed)
    sentences = (unit["text"] for unit in page if id(unit) not in places and _role(unit) == "document")
    return places if places and word_count(" ".join(sentences), enough) == enough else {}


def _runs(page: Units) -> Iterator[range]:
    """Yield the stretches that are lists of links, each with its heading and the captions of its links."""
    roles = "".join(_role(unit)[0] for unit in page)
    for found in re.finditer(rf"l(?:c{{0,{_MOST_CAPTIONS}}}l)+", roles):
        start, stop = found.span()
        # The first link may have its captions before it, or the last one after it, as many as the others have.
        size = min(map(len, re.findall("c+", found[0])), default=0)
        may_lead, may_follow = roles.endswith("c" * size, 0, start), roles.startswith("c" * size, stop)
        if may_lead and may_follow:
            known = set(map(_without_figures, page[start:stop]))
            may_lead = known.issuperset(map(_without_figures, page[start - size : start]))
            may_follow = known.issuperset(map(_without_figures, page[stop : stop + size]))
        start, stop = start - size * may_lead, stop + size * may_follow
        yield range(start - roles.endswith("h", 0, start), stop)


def _role(unit: Unit) -> str:
    """Say whether a block is a link, a heading, a caption or part of the document. `_runs` goes by the initials."""
    text = unit["text"]
    if unit["kind"] in ("row", "code") or unit.get("notice"):
        return "document"
    links = unit.get("links", ())
    linked = sum(stop - start for start, stop, _ in links)
    is_sentence = text.endswith((".", "。"))
    if links and linked >= len(text) * (0.9 if is_sentence else 0.5):
        return "link"
    if unit["kind"] == "heading":
        return "heading"
    if text.endswith(("…", "...")):  # the start of the text that a teaser leads to
        return "caption"
    return "document" if is_sentence or word_count(text, _CAPTION_WORDS + 1) > _CAPTION_WORDS else "caption"
