"""The feeds as static files. A run makes only the entries that are new, and keeps the others as they are written."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from turbo import VERSION
from turbo.config import website
from turbo.model import digests, repository_paths
from turbo.model.journal_lines import Line, is_news
from turbo.publish.feeds import formats, troubles
from turbo.publish.feeds.catalog import KEYS, Catalog, Selection, domain_of, selecting
from turbo.publish.feeds.entries import ITEMS, ITEMS_KEY, Feeds
from turbo.publish.feeds.formats import FORMATS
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
    writer, revision = _Writer(catalog, folder, base_url), catalog.store.journal.last_revision()
    users = {selecting("user", user) for user in catalog.users.public_ids()}
    displaced = {selecting("url", path): owner for path, owner in catalog.displaced() if _fits(path)}
    named = {file_of(one, "atom"): one for one in (*(one for _, one in catalog.offered()), *users, *displaced)}
    browsed = [repository for repository in catalog.repositories.values() if "browse" in repository]
    late_linked = {Selection(), *(selecting("repository", name) for name in catalog.repositories)} if browsed else set()
    basis = [VERSION, folder, base_url, writer.server, writer.feeds.installation, *_visibility(catalog)]
    mark = FeedsMark(basis=digests.short(repr(basis)), revision=revision, named=sorted(named))
    mark["linked"] = min([revision, *(links.place(catalog.store.folder, repository) for repository in browsed)])
    mark["events"] = events.size(catalog.store.folder)
    mark["added"] = digests.short(repr(catalog.added))
    present = set(_ours(folder))
    is_intact = last.get("basis") == mark["basis"] and last.get("files") == len(present)
    if is_intact and last["revision"] <= revision and named.keys() >= set(last["named"]):
        final, due = last.get("linked", 0), _touched_since(catalog, last)
        due |= {named[name] for name in named.keys() - set(last["named"])}
        due |= users if mark["added"] != last.get("added") else set()
        due |= {one for one, (place, _) in displaced.items() if selecting("url", place) in due}
        due |= late_linked  # a commit may come runs after its revision
    else:
        final, due = 0, set(named.values()) | _touched(catalog, catalog.find(Query(news_only=True)))
        of_items = [selecting(ITEMS_KEY, track) for one in due for track in one.values("track")]
        wanted = {folder / file_of(selection, form) for selection in (*due, *of_items) for form in FORMATS}
        for path in present - wanted:
            writer.remove(path)
    writer.put(OPML, formats.opml((group, catalog.title(one), writer.address(one)) for group, one in catalog.offered()))
    for selection in sorted(due, key=lambda one: [value for _, value in one.pairs]):  # neighbours share diffs
        writer.write_feed(selection, 0 if selection in late_linked else final)
        for track in selection.values("track"):
            writer.write_items(track, final)
    return mark | {"files": sum(1 for _ in _ours(folder))}, writer.changed


class _Writer:
    """Writes each feed in every format. The entries that are written stay as they are up to the revision `final`."""

    def __init__(self, catalog: Catalog, folder: Path, base_url: str) -> None:
        self.feeds, self.server = Feeds(catalog), website.serving(catalog.configuration.top)["base_url"]
        self._folder, self._base_url = folder, base_url
        self.changed = 0  # files

    def write_feed(self, selection: Selection, final: int) -> None:
        told = self.feeds.told(selection, self.server)
        for name, form in FORMATS.items():
            file, address = file_of(selection, name), self._base_url and self.address(selection, name)
            written = form.split(self._read(file)) if final else {}
            kept = {one.id: written.get(one.id) for one in told if 0 < one.revision <= final}
            entries = [kept.get(one.id) or form.entry(one.entry()) for one in told]
            empty = self.feeds.empty(selection, address, self.server)
            self.put(file, form.frame(empty, told[0].time if told else formats.NEVER, entries))

    def write_items(self, track: str, final: int) -> None:
        selection = selecting(ITEMS_KEY, track)
        for name, form in FORMATS.items():
            file, address = file_of(selection, name), self._base_url and self.address(selection, name)
            data = self._read(file) if final else b""
            feed = self.feeds.of_items(track, address, self.server, final if data else 0)
            if feed.entries or not data:
                new = {entry.id: form.entry(entry) for entry in feed.entries}
                entries = [*new.values(), *(entry for key, entry in form.split(data).items() if key not in new)]
                self.put(file, form.frame(feed, feed.updated, entries[:ITEMS]))

    def address(self, selection: Selection, form: str = "atom") -> str:
        path = quote(file_of(selection, form), safe="/,=")
        return f"{self._base_url}/{path}" if self._base_url else path

    def put(self, file: str, data: bytes) -> None:
        if self._read(file) != data:
            files.replace(self._folder / file, data, self._folder / ".turbo-writing")
            self.changed += 1

    def remove(self, path: Path) -> None:
        """Remove a file if it names us as its maker, since the folder may hold the rest of a site."""
        if path.is_file() and formats.GENERATOR.encode() in path.read_bytes()[:150]:
            path.unlink()
            self.changed += 1
            with suppress(OSError):  # until a folder is not empty
                while (path := path.parent) != self._folder:
                    path.rmdir()

    def _read(self, file: str) -> bytes:
        with suppress(FileNotFoundError):
            return files.read(self._folder / file)
        return b""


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


def _touched_since(catalog: Catalog, last: FeedsMark) -> set[Selection]:
    """Return the feeds that may hold any news or event that came after a mark."""
    news = [line for line in catalog.store.journal.since(last["revision"]) if is_news(line) and catalog.shows(line)]
    troubled = {one.event["track"] for one in troubles.recorded(catalog, last.get("events", 0))}
    earlier = [line for name in troubled for line in catalog.find(Query(tracks=[name], news_only=True), 1)]
    return _touched(catalog, [*earlier, *news], troubled)


def _touched(catalog: Catalog, news: Iterable[Line], troubled: Iterable[str] = ()) -> set[Selection]:
    """Return the feeds that hold any of these lines, and those of the troubled tracks and their users."""
    pages = {(line["track"], line["path"], line.get("source")): line for line in news}.values()
    tracks = {catalog.track_of(line) for line in pages}
    named = tracks.union(troubled)
    users = {user for one in catalog.added if one.track in named for user in one.users}
    pairs = {("track", name) for name in named} | {("user", user) for user in filter(catalog.users.exists, users)}
    pairs |= {("repository", name) for name in catalog.repositories if tracks}
    present = tracks & catalog.tracks.keys()
    pairs |= {("url", catalog.place_of(name)) for name in present if catalog.tracks[name].traits.has_items}
    for line in pages:
        place = repository_paths.repository_path(line).split("/")
        pairs |= {("url", "/".join(place)), *(("subtree", "/".join(place[:end])) for end in range(1, len(place)))}
        pairs |= {("domain", domain) for domain in _domains(domain_of(line.get("origin", {}).get("key", "")))}
    fitting = {selecting(key, value) for key, value in pairs if _fits(value)}
    return fitting | ({Selection()} if tracks else set())


def _fits(name: str) -> bool:
    return len(name.encode()) <= LONGEST_NAME


def _domains(host: str) -> list[str]:
    """Return the domains whose feeds cover a host: `docs.example.com` also feeds `example.com`."""
    labels = host.split(".")
    above = [] if labels[-1].isdigit() else [".".join(labels[start:]) for start in range(1, len(labels) - 1)]
    return [name for name in (host, *above) if 0 < len(name.encode()) <= 250]


def _ours(folder: Path) -> Iterator[Path]:
    """Yield the files in the folder that may be our feeds."""
    paths = [*folder.glob("all.*"), *(path for key in (*KEYS, ITEMS_KEY) for path in (folder / key).rglob("*"))]
    return (path for path in paths if path.suffix in _EXTENSIONS)
