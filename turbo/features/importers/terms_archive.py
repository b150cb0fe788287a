"""The declarations of Open Terms Archive: a JSON file for each service, which lists its terms."""

from pathlib import Path

from turbo.features.importers.jobs import Foreign, Job, items_of, json_object, mapping_of, other_keys, text_of
from turbo.syntax.encoding import decode

_TERMS_KEYS = ("terms", "documents")  # the second is what older declarations call it
_CARRIED = ("fetch", "select", "remove", "executeClientScripts", "combine", "filter")
_HISTORY = ".history.json"


def read_folder(folder: Path) -> list[Job]:
    """Read a folder of declarations, or the collection that holds one."""
    if (folder / "declarations").is_dir():
        folder /= "declarations"
    paths = sorted(folder.glob("*.json"))
    declared = {
        path: read(json_object(decode(path.read_bytes()))) for path in paths if not path.name.endswith(_HISTORY)
    }
    if not any(declared.values()):
        return []
    jobs = []
    for path, own in declared.items():
        jobs += own or [Job(path.name, notes=["not imported: it is no declaration, or is not valid JSON"])]
    if len(declared) < len(paths):
        jobs.append(Job(f"*{_HISTORY}", left=["the rules for past versions"]))
    return jobs


def read(declaration: Foreign) -> list[Job]:
    """Return a job for each source of each of a service's terms, or none if this is no declaration."""
    service = text_of(declaration.get("name"))
    terms = next((mapping_of(declaration[key]) for key in _TERMS_KEYS if key in declaration), {})
    if not service or not terms:
        return []
    jobs = []
    for title, written in terms.items():
        whole = mapping_of(written)
        sources = [whole | mapping_of(part) for part in items_of(whole.get("combine"))] or [whole]
        parts = [_job(f"{service}, {title}", source) for source in sources]
        for number, job in enumerate(parts, 1):
            job.title = f"{service} {title}" + (f" {number}" if parts[1:] else "")
        if parts[1:]:
            parts[0].notes.append(f"combine became {len(parts)} tracks, one for each source")
        jobs += parts
    return [*jobs, Job(service, left=other_keys(declaration, ("name", *_TERMS_KEYS)))]


def _job(place: str, source: Foreign) -> Job:
    job = Job(place)
    job.read_from(text_of(source.get("fetch")))
    if not job.address:
        return job
    # A PDF has no parts to select, though it may inherit selectors from the terms that combine it.
    if not job.address.partition("?")[0].lower().endswith(".pdf"):
        _select(job, items_of(source.get("select")))
        for part in items_of(source.get("remove")):
            if rule := _selector(part):
                job.add("ignore", rule)
            else:
                job.left.append("a range of remove")
        job.settings |= {"browser": True} if source.get("executeClientScripts") else {}
    filters = [name for one in items_of(source.get("filter")) for name in mapping_of(one) or [text_of(one)]]
    job.left += [f"the filter {name}" for name in filters] + other_keys(source, _CARRIED)
    return job


def _select(job: Job, parts: list[object]) -> None:
    selectors = [_selector(part) for part in parts]
    if not all(selectors):
        job.left.append("select, for a range that XPath cannot say; the whole page is watched")
    elif len(parts) == 1 and (ends := _ends(mapping_of(parts[0]))):
        # One range is all from its start on, less all from its end on. That is shorter and faster than `_selector`.
        (start, has_start), (end, has_end) = ends
        job.add("select", _beyond(start, "following", has_start))
        job.add("ignore", _beyond(end, "following", not has_end))
    else:
        for selector in selectors:
            job.add("select", selector)


def _selector(part: object) -> str:
    """Return a CSS selector as it is, and a range as XPath. A range that cannot be said gives nothing."""
    if not (ends := _ends(mapping_of(part))):
        return text_of(part).strip()
    (start, has_start), (end, has_end) = ends
    after, before = _beyond(start, "following", has_start), _beyond(end, "preceding", has_end)
    return f"{_inside(after, before)} | {_inside(before, after)}"


def _ends(written: Foreign) -> list[tuple[str, bool]]:
    """Return the XPath of a range's first and last element, each with whether it belongs to the range."""
    from cssselect import HTMLTranslator, SelectorError

    ends = []
    for including, excluding in (("startBefore", "startAfter"), ("endAfter", "endBefore")):
        try:
            path = HTMLTranslator().css_to_xpath(text_of(written.get(including) or written.get(excluding)), "//")
        except SelectorError:
            return []
        ends.append((f"({path})[1]", bool(written.get(including))))
    return ends


def _beyond(element: str, direction: str, with_itself: bool) -> str:
    """Return XPath for the outermost nodes that follow or precede an element."""
    beyond = f"{element}/ancestor-or-self::*/{direction}-sibling::node()"
    return f"{element} | {beyond}" if with_itself else beyond


def _inside(nodes: str, others: str) -> str:
    """Return XPath for those of the nodes that are among the others or inside one. XPath 1.0 can only count that."""
    line = "ancestor-or-self::node()"
    # /.. names nothing. It stands first since only a selector that starts with / or (/ is taken for XPath.
    return f"(/.. | {nodes})[count({line} | {others}) < count({line}) + count({others})]"
