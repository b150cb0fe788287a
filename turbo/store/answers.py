"""An answer on its way in: its objects are stored, its source's state moves on, and its lines are made."""

from turbo.model import digests, records
from turbo.model.journal_lines import Line, NewLine, standing_of
from turbo.model.pages import HeldPage, Page
from turbo.model.records import Source
from turbo.store import Store, pagefile, revisions, wall_key
from turbo.store.run import Run
from turbo.store.state import TrackState
from turbo.system import compression
from turbo.system.errors import Failure, Fatal

_HELD_BY_SCRIPT: HeldPage = {"version": "", "runs": 0, "reason": "a change"}


def keep(store: Store, run: Run, source: Source) -> list[tuple[NewLine, str]]:
    """Store a good answer, and return the lines to commit, each with its page's text.

    Raises Failure, and then the state is as it was.
    """
    state, pages = run.state, source.get("pages", [])
    if source["outcome"] == "read" and ("pages" not in source or any("change" not in page for page in pages)):
        raise Fatal("a source must pass through turbo-convert and turbo-diff-note before it is written")
    changed = [page for page in pages if page["change"] in ("added", "changed")]
    held = {page.get("key", ""): page.get("held", _HELD_BY_SCRIPT) for page in pages if page["change"] == "held"}
    for page in changed:
        _check(page, run)
    size = _store_body(store, state, source, as_object=bool(changed or held))
    lines = []
    for page in changed:
        line = revisions.version(store.objects, store.temporary(state.name), run.track, source, size, page)
        if "minor" in line and (last := store.journal.find(line.get("previous", 0))):
            _keep_note_of(last, line)
        lines.append((line, page["text"]))
    for page in pages:
        if page["change"] == "unchanged" and "replaces" in page and page["replaces"] in state.pages:
            state.set_page(page["key"], state.pages[page["replaces"]])
            state.set_page(page["replaces"], None)
    if held:
        state.hold(source, held, revised=bool(changed))
    else:
        state.accept(source, revised=bool(changed))
    return lines


def _check(page: Page, run: Run) -> None:
    """Raise Failure unless this page may be written, whatever the record claims."""
    path, key = page.get("path", ""), page.get("key", "")
    entry = run.state.pages.get(page.get("replaces") or key, {})
    if not pagefile.belongs_to(path, run.track.name, run.track.kind):
        raise Failure(f"the path {path!r} is not this track's to write")
    if not run.owners:
        run.owners = {entry["path"].casefold(): key for key, entry in run.state.pages.items()}
    owner = run.owners.setdefault(path.casefold(), key)
    if owner not in (key, page.get("replaces")) or entry.get("path", path) != path:
        raise Failure(f"the path {path!r} is another page's")
    if entry.get("revision", 0) != page.get("previous", 0):
        raise Failure(f"{path} was compared with a version that is no longer the last", transient=True)
    if not page.get("note") or page.get("cause", "source") not in ("source", "rules"):
        raise Failure(f"{path} has no note, or an unknown cause")


def _keep_note_of(last: Line, minor: NewLine) -> None:
    """Let the file of a minor revision go on showing the last note, and stay as it is if the text does."""
    minor["standing"] = standing_of(last)
    has_same_text = "objects" in last and last["objects"]["text"] == minor["objects"]["text"]
    if has_same_text and last["title"] == minor["title"]:
        minor["file_minor"] = pagefile.minor_of(last)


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
