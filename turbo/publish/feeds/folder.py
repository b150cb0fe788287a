"""The feeds as static files. A run makes only the entries that are new, and keeps the others as they are written."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from turbo import VERSION
from turbo.config import website
from turbo.model import digests, repository_paths
from turbo.model.journal_lines import Line, is_news
from turbo.publish.feeds import formats, item_feeds, troubles
from turbo.publish.feeds.catalog import KEYS, Catalog, Selection, domain_of, selecting
from turbo.publish.feeds.entries import Feeds, time_of
from turbo.publish.feeds.formats import FORMATS
from turbo.publish.feeds.troubles import Trouble
from turbo.publish.repositories import links
from turbo.store import events, purge
from turbo.store.history import Query
from turbo.store.marks import FeedsMark
from turbo.system import files

LONGEST_NAME = 700  # bytes of a feed's path; some systems stop at 1024 for the whole
OPML = "feeds.opml"

_EXTENSIONS = tuple(form.extension for form in FORMATS.values())


def write(catalog: Catalog, folder: Path, base_url: str, last: FeedsMark) -> tuple[FeedsMark, int]:
    """Bring the folder up to date, given the mark of the last call.

    Returns the next mark, and how many files were written or removed.
    """
    feeds, server = Feeds(catalog), website.serving(catalog.configuration.top)["base_url"]
    revision = catalog.store.journal.last_revision()
    users = {selecting("user", user) for user in catalog.users.public_ids()}
    displaced = {selecting("url", path): owner for path, owner in catalog.displaced() if _fits(path)}
    named = {file_of(one, "atom"): one for one in (*(one for _, one in catalog.offered()), *users, *displaced)}
    browsed = [repository for repository in catalog.repositories.values() if "browse" in repository]
    linked = min([revision, *(links.place(catalog.store.folder, repository) for repository in browsed)])
    late_linked = {Selection(), *(selecting("repository", name) for name in catalog.repositories)} if browsed else set()
    basis = digests.short(repr([VERSION, folder, base_url, server, feeds.installation, *_visibility(catalog)]))
    mark: FeedsMark = {"basis": basis, "revision": revision, "linked": linked, "named": sorted(named)}
    mark["events"] = events.size(catalog.store.folder)
    mark["added"] = digests.short(repr(catalog.added))
    present, count = set(_ours(folder)), 0
    intact = last.get("basis") == basis and last.get("files") == len(present)
    if intact and last["revision"] <= revision and named.keys() >= set(last["named"]):
        news = [line for line in catalog.store.journal.since(last["revision"]) if is_news(line)]
        due = _touched(catalog, filter(catalog.shows, news))
        due |= _troubled(catalog, last.get("events", 0))
        due |= {named[name] for name in named.keys() - set(last["named"])}
        due |= users if mark["added"] != last.get("added") else set()
        due |= {one for one, (place, _) in displaced.items() if selecting("url", place) in due}
        due |= late_linked  # a commit may come runs after its revision
        final = last.get("linked", 0)
    else:
        final = 0
        due = set(named.values()) | _touched(catalog, catalog.find(Query(news_only=True)))
        of_items = [item_feeds.name_of(track) for one in due for track in one.values("track")]
        wanted = {folder / file_of(selection, form) for selection in (*due, *of_items) for form in FORMATS}
        count += sum(_remove(path, folder) for path in present - wanted)
    listing = formats.opml(
        (group, catalog.title(one), _address(base_url, one, "atom")) for group, one in catalog.offered()
    )
    count += _put(folder, OPML, listing)
    for selection in sorted(due, key=lambda one: [value for _, value in one.pairs]):  # neighbours share diffs
        count += _write_feed(feeds, selection, folder, base_url, server, 0 if selection in late_linked else final)
        for track in selection.values("track"):
            count += _write_items(feeds, track, folder, base_url, server, final)
    return mark | {"files": sum(1 for _ in _ours(folder))}, count


def _write_feed(feeds: Feeds, selection: Selection, folder: Path, base_url: str, server: str, final: int) -> int:
    """Write a feed in each format, and count the files that changed. Written entries up to `final` are kept."""
    told, count = feeds.told(selection), 0
    final_ids = ["" if isinstance(one, Trouble) or one["revision"] > final else feeds.id_of(one) for one in told]
    for name, form in FORMATS.items():
        file = file_of(selection, name)
        written = form.split(_read(folder / file)) if final else {}
        entries = [
            written.get(final_id) or form.entry(feeds.entry(one, selection, server))
            for one, final_id in zip(told, final_ids, strict=True)
        ]
        empty = feeds.empty(selection, base_url and _address(base_url, selection, name), server)
        count += _put(folder, file, form.frame(empty, time_of(told[0]) if told else formats.NEVER, entries))
    return count


def _write_items(feeds: Feeds, track: str, folder: Path, base_url: str, server: str, final: int) -> int:
    """Put the items of the revisions after `final` before those that are written, and count the files that changed."""
    selection, count = item_feeds.name_of(track), 0
    for name, form in FORMATS.items():
        file = file_of(selection, name)
        data = _read(folder / file) if final else b""
        address = base_url and _address(base_url, selection, name)
        feed = item_feeds.feed(feeds, track, address, server, final if data else 0)
        if feed.entries or not data:
            new = {entry.id: form.entry(entry) for entry in feed.entries}
            entries = [*new.values(), *(entry for key, entry in form.split(data).items() if key not in new)]
            count += _put(folder, file, form.frame(feed, feed.updated, entries[: item_feeds.ITEMS]))
    return count


def _address(base_url: str, selection: Selection, form: str) -> str:
    path = quote(file_of(selection, form), safe="/,=")
    return f"{base_url}/{path}" if base_url else path


def file_of(selection: Selection, form: str) -> str:
    """Return the path of a feed's file. No folder is called like one, since `/a` and `/a.xml/b` may both be tracked."""
    *folders, name = "/".join(selection.pairs[0] if selection.pairs else ["all"]).split("/")
    safe = [f"{part}~" if part.lower().endswith(_EXTENSIONS) or part in (".", "..") else part for part in folders]
    return "/".join([*safe, name + FORMATS[form].extension])


def _visibility(catalog: Catalog) -> list[object]:
    """Return all that decides how old revisions are shown. A new track or user changes none of it."""
    decided = catalog.configuration.privacy.keys()
    private, former = decided - catalog.tracks.keys(), set(catalog.history.tracks()) - decided
    return [sorted(private), sorted(former), catalog.repositories, len(purge.purged(catalog.store))]


def _touched(catalog: Catalog, news: Iterable[Line]) -> set[Selection]:
    """Return the feeds that hold any of these lines."""
    pages = {(line["track"], line["path"], line.get("source")): line for line in news}.values()
    tracks = {catalog.track_of(line) for line in pages}
    pairs = {("track", name) for name in tracks}
    pairs |= {("user", user) for one in catalog.added if one.track in tracks for user in one.users}
    pairs = {(key, value) for key, value in pairs if key != "user" or catalog.users.exists(value)}
    pairs |= {("repository", name) for name in catalog.repositories if tracks}
    present = tracks & catalog.tracks.keys()
    pairs |= {("url", catalog.place_of(name)) for name in present if catalog.tracks[name].traits.has_items}
    for line in pages:
        place = repository_paths.repository_path(line).split("/")
        pairs |= {("url", "/".join(place)), *(("subtree", "/".join(place[:end])) for end in range(1, len(place)))}
        pairs |= {("domain", domain) for domain in _domains(domain_of(line.get("origin", {}).get("key", "")))}
    fitting = {selecting(key, value) for key, value in pairs if _fits(value)}
    return fitting | ({Selection()} if tracks else set())


def _troubled(catalog: Catalog, offset: int) -> set[Selection]:
    """Return the feeds that may hold any of the events after an offset."""
    names = {one.event["track"] for one in troubles.recorded(catalog, offset)}
    users = {user for one in catalog.added if one.track in names for user in one.users if catalog.users.exists(user)}
    news = [line for name in names for line in catalog.find(Query(tracks=[name], news_only=True), 1)]
    named = {selecting("track", name) for name in names} | {selecting("user", user) for user in users}
    return named | _touched(catalog, news)


def _fits(name: str) -> bool:
    return len(name.encode()) <= LONGEST_NAME


def _domains(host: str) -> list[str]:
    """Return the domains whose feeds cover a host: `docs.example.com` also feeds `example.com`."""
    labels = host.split(".")
    above = [] if labels[-1].isdigit() else [".".join(labels[start:]) for start in range(1, len(labels) - 1)]
    return [name for name in (host, *above) if 0 < len(name.encode()) <= 250]


def _ours(folder: Path) -> Iterator[Path]:
    """Yield the files in the folder that may be our feeds."""
    paths = [*folder.glob("all.*"), *(path for key in (*KEYS, item_feeds.KEY) for path in (folder / key).rglob("*"))]
    return (path for path in paths if path.suffix in _EXTENSIONS)


def _read(path: Path) -> bytes:
    with suppress(FileNotFoundError):
        return files.read(path)
    return b""


def _put(folder: Path, name: str, data: bytes) -> bool:
    if _read(folder / name) == data:
        return False
    files.replace(folder / name, data, folder / ".turbo-writing")
    return True


def _remove(path: Path, folder: Path) -> bool:
    """Remove a file if it names us as its maker, since the folder may hold the rest of a site."""
    if not path.is_file() or formats.GENERATOR.encode() not in path.read_bytes()[:150]:
        return False
    path.unlink()
    with suppress(OSError):  # until a folder is not empty
        while (path := path.parent) != folder:
            path.rmdir()
    return True
