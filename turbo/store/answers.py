"""An answer on its way in: its objects are stored, its source's state moves on, and its lines are made."""

from turbo.model import digests, records
from turbo.model.journal_lines import NewLine, standing_of
from turbo.model.pages import HeldPage
from turbo.model.records import Source
from turbo.store import Store, pagefile, revisions, wall_key
from turbo.store.run import Run
from turbo.store.state import TrackState
from turbo.system import compression
from turbo.system.errors import Fatal

_HELD_BY_SCRIPT: HeldPage = {"version": "", "runs": 0, "reason": "a change"}


def keep(store: Store, run: Run, state: TrackState, source: Source) -> list[tuple[NewLine, str]]:
    """Store a good answer, and return the lines to commit, each with its page's text.

    Raises Failure, and then the state is as it was.
    """
    pages = source.get("pages", [])
    if source["outcome"] == "read" and ("pages" not in source or any("change" not in page for page in pages)):
        raise Fatal("a source must pass through turbo-convert and turbo-diff-note before it is written")
    changed = [page for page in pages if page["change"] in ("added", "changed")]
    held = {page.get("key", ""): page.get("held", _HELD_BY_SCRIPT) for page in pages if page["change"] == "held"}
    for page in changed:
        revisions.check(page, run, state)
    size = _store_body(store, state, source, as_object=bool(changed or held))
    temporary = store.temporary(state.name)
    lines = [
        (revisions.version(store.objects, temporary, run.track, source, (source["digest"], size), page), page["text"])
        for page in changed
    ]
    for line, _ in lines:
        if "minor" in line and (last := store.journal.find(line.get("previous", 0))):
            line["standing"] = standing_of(last)
            if "objects" in last and (last["objects"]["text"], last["title"]) == (
                line["objects"]["text"],
                line["title"],
            ):
                line["file_minor"] = pagefile.minor_of(last)
    for page in pages:
        if page["change"] == "unchanged" and "replaces" in page and page["replaces"] in state.pages:
            state.set_page(page["key"], state.pages[page["replaces"]])
            state.set_page(page["replaces"], None)
    if held:
        state.hold(source, held, revised=bool(changed))
    else:
        state.accept(source, revised=bool(changed))
    return lines


def _store_body(store: Store, state: TrackState, source: Source, *, as_object: bool) -> int:
    """Store the body, and set the source's digest to that of what is stored. Returns the size of an object."""
    packed = records.packed_body_of(source)
    if as_object:
        body = records.body_of(source) or b""
        source["digest"] = store.objects.put(body, store.temporary(state.name), packed)
        return len(body)
    if not (packed and "digest" in source) and (plain := records.body_of(source)) is not None:
        source["digest"], packed = digests.of_bytes(plain), compression.pack(plain)
    if packed and source["digest"] != state.sources.get(source["key"], {}).get("digest"):
        store.keep_body(state.name, source["key"], packed)
    return 0


def keep_wall(store: Store, state: TrackState, source: Source) -> None:
    """Keep the body of an answer that was taken for a wall, so that `turbo accept` can still take it.

    It is no object, since a wall may last for weeks and differ on every run.
    """
    if (body := records.body_of(source)) is not None:
        store.keep_body(state.name, wall_key(source["key"]), compression.pack(body))
        state.note_wall(source | {"digest": digests.of_bytes(body)})
