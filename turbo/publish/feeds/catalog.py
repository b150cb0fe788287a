"""The part of the history that may be shown, and the ways to select from it. Nothing private gets past this module."""

import heapq
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, urlencode

from turbo.config import Config
from turbo.model import repository_paths
from turbo.model.journal_lines import Line, base_of
from turbo.model.settings import RepositorySettings
from turbo.model.tracks import Track
from turbo.publish.repositories.links import suffixed_files, takes
from turbo.store import Store, index
from turbo.store.history import History, Query, shelf_test
from turbo.store.users import Start, Users
from turbo.syntax import urls
from turbo.system.errors import Failure

_TITLES = {
    "user": "URLs of user {}",
    "track": "{}",
    "repository": "Repository {}",
    "url": "{}",
    "subtree": "Below {}",
    "domain": "Anything at {}",
}
KEYS = tuple(_TITLES)
NAMING_KEYS = ("user", "track", "repository")  # these name tracks, and the others name addresses


class Selection(NamedTuple):
    """The filters of a feed or a timeline. Different keys narrow it, and a repeated key widens it."""

    pairs: tuple[tuple[str, str], ...] = ()

    def values(self, key: str) -> list[str]:
        return [value for name, value in self.pairs if name == key]

    def address(self, form: str = "atom") -> str:
        """Return the feed's address below `feeds/` on the server."""
        single = len(self.pairs) == 1 and self.pairs[0][1].strip("/.") and not urls.is_web(self.pairs[0][1])
        path = f"{self.pairs[0][0]}/{quote(self.pairs[0][1], safe='/,=')}" if single else "all"
        query = urlencode([*(() if single else self.pairs), *([] if form == "atom" else [("format", form)])])
        return f"{path}?{query}" if query else path


def selecting(key: str, value: str) -> Selection:
    return Selection(((key, value),))


class Catalog:
    """The history as the public may see it.

    A private track stays so when it leaves the configuration. For any other that has left, each line says.
    """

    def __init__(self, configuration: Config) -> None:
        self.configuration = configuration
        self.store = Store(configuration.places)
        self.history, self.users = History(self.store), Users(self.store.folder)
        self.added = self.users.tracked()
        self._added_urls = {one.track: one.url for one in self.users.ever_added()}
        self.tracks = {track.name: track for track in configuration.tracks if not track.is_private}
        self.repositories: dict[str, RepositorySettings] = {
            one["name"]: one
            for one in configuration.top.get("repositories", ())
            if "tracks" not in one or self.tracks.keys() & one["tracks"]
        }
        self._decided = set(configuration.privacy)
        self.versions = lru_cache(4096)(self._versions)  # a feed or a timeline asks for fifty

    def query(self, selection: Selection) -> Query:
        """Return the query for a selection. A name that is unknown or private selects nothing."""
        narrowing = [
            {name for value in values for name in self._tracks_of(key, value) or ()}
            for key in NAMING_KEYS
            if (values := selection.values(key))
        ]
        places = [place for value in selection.values("url") for place in _places(value)]
        return Query(
            tracks=sorted(set.intersection(*narrowing)) if narrowing else None,
            places=[*places, *self._items_at(places)] or None,
            owned=[owner for value in selection.values("url") for _, owner in self.displaced(value)],
            subtrees=[place for value in selection.values("subtree") for place in _folders(value)] or None,
            domains=[host for value in selection.values("domain") for host in _hosts(value)] or None,
        )

    def title(self, selection: Selection) -> str:
        """Return a selection's title, with its tracks under their long labels."""
        names = {key: selection.values(key) for key in KEYS}
        names["track"] = list(map(self.long_label, names["track"]))
        return ", ".join(_TITLES[key].format(" or ".join(names[key])) for key in KEYS if names[key]) or "All changes"

    def long_label(self, track: str) -> str:
        """Return a name that tells a track from all others: for an added URL, its address."""
        return self._added_urls.get(track, track).split("://", 1)[-1].removesuffix("/")

    def starts(self, selection: Selection) -> dict[str, Start]:
        """Return where the selection's users began to follow each of their tracks."""
        users = set(selection.values("user"))
        return {
            one.track: min(one.starts.get(user, Start()) for user in own)
            for one in self.added
            if (own := users.intersection(one.users))
        }

    def place_of(self, track: str) -> str:
        """Return the repository path of a track's own address."""
        return _shelf_of(self.tracks[track]).place

    def find(self, query: Query, limit: int | None = None) -> list[Line]:
        return list(self.lines(query, limit))

    def lines(self, query: Query, limit: int | None = None) -> Iterator[Line]:
        """Yield the lines that match and may be shown, newest first."""
        present = [name for name in (self.tracks if query.tracks is None else query.tracks) if name in self.tracks]
        queries = [query._replace(tracks=present)]
        if query.tracks is None or not self._decided.issuperset(query.tracks):
            queries.append(query._replace(hidden=list(self._decided), public_only=True))
        found = (self.history.find(one, limit) for one in queries)
        merged = heapq.merge(*found, key=lambda line: index.rank(line["time"], line["revision"]), reverse=True)
        return islice(merged, limit)

    def knows(self, key: str, value: str) -> bool:
        """Whether a filter names something that may be shown."""
        if key in NAMING_KEYS:
            return self._tracks_of(key, value) is not None
        query = self.query(selecting(key, value))
        return bool(self.tracks_under(query) or self.find(query, 1))

    def knows_any(self, selection: Selection) -> bool:
        return any(self.knows(key, value) for key, value in selection.pairs)

    def tracks_under(self, query: Query) -> list[str]:
        """Return the tracks whose own address falls under a query, whether or not they have run."""
        suits = shelf_test(query._replace(news_only=False))
        return [name for name, track in self.tracks.items() if suits(_shelf_of(track))]

    def known_values(self, key: str) -> list[str]:
        """Return what the tracks' addresses offer for `url`, `subtree` or `domain`, to set a misspelt one right."""
        shelves = [_shelf_of(track) for track in self.tracks.values() if urls.is_web(track.key)]
        if key == "domain":
            return [shelf.host.removeprefix("www.") for shelf in shelves]
        return [shelf.place if key == "url" else shelf.place.rpartition("/")[0] for shelf in shelves]

    def shows(self, line: Line) -> bool:
        name = index.track_of(self.history.path_of(line))
        return name in self.tracks if name in self._decided else not line.get("private")

    def track_of(self, line: Line) -> str:
        """Return what the line's track is called now."""
        return str(line["track"]) if line["track"] in self.tracks else index.track_of(self.history.path_of(line))

    def before(self, line: Line) -> Line | None:
        """Return the version that a line changed. Raises Failure if that may not be shown."""
        old = self.store.journal.find(base_of(line)) if "previous" in line else self.history.earlier(line)
        is_available = self.shows(old) if old else "previous" not in line
        if not is_available:
            raise Failure("the version before this one is not available")
        return old

    def _versions(self, revision: int) -> tuple[Line | None, Line]:
        """Return the line before a revision, as `before` does, and its own."""
        line = self.store.journal.find(revision)
        if not line:
            raise Failure("the revision is not available")
        return self.before(line), line

    def offered(self) -> Iterator[tuple[str, Selection]]:
        """Yield the feeds that are worth listing, each with the name of its group."""
        yield "", Selection()
        yield from (("Tracks", selecting("track", name)) for name in self.tracks)
        yield from (("Repositories", selecting("repository", name)) for name in self.repositories)
        domains = {domain_of(track.key) for track in self.tracks.values()}
        yield from (("Domains", selecting("domain", domain)) for domain in sorted(domains - {""}))

    def displaced(self, only: str | None = None) -> Iterator[tuple[str, tuple[str, str]]]:
        """Yield each path that a repository gave a page after a collision, with the page's usual path and its track."""
        for repository in self.repositories.values():
            for path, revision in suffixed_files(self.store.folder, repository, only).items():
                line = self.store.journal.find(revision)
                if line and (usual := repository_paths.repository_path(line)) != path and self.shows(line):
                    yield path, (usual, self.track_of(line))

    def _items_at(self, places: list[str]) -> Iterator[str]:
        """Yield the repository paths of the items of any feed whose own path is among these."""
        for name, track in self.tracks.items() if places else ():
            if track.traits.has_items and (place := self.place_of(name)) in places:
                yield from (place + path.removeprefix(name) for path in self.history.paths(name))

    def _tracks_of(self, key: str, value: str) -> Sequence[str] | None:
        if key == "user" and self.users.exists(value):
            return [one.track for one in self.added if value in one.users]
        if key == "track" and (value in self.tracks or self.find(Query(tracks=[value]), 1)):
            return [value]
        if key == "repository" and value in self.repositories:
            names = {*self.tracks, *self.history.tracks()}
            return [name for name in names if takes(self.repositories[value], name, False)]
        return None


def domain_of(address: str) -> str:
    """Return an address's host without its port and `www.`, or an empty string for a local file."""
    return "" if "${" in address else _host_of(address).removeprefix("www.")


def _shelf_of(track: Track) -> index.Shelf:
    place = repository_paths.of_url(track.key) if urls.is_web(track.key) else f"local/{track.name}"
    return index.Shelf(place, "", track.name, _host_of(track.key), news=True, private=False)


def _host_of(address: str) -> str:
    return _without_port(urls.host_of(address)).rstrip(".") if urls.is_web(address) else ""


def _hosts(value: str) -> list[str]:
    """Return both spellings of a domain. An international name is stored as turbo.yaml has it, or else in ASCII."""
    url = value if urls.is_web(value) else f"https://{value.lstrip('*.')}"
    return [_without_port(host) for host in (urls.host_of(url), urls.ascii_host_of(url))]


def _without_port(host: str) -> str:
    return re.sub(r":\d*$", "", host)


def _places(value: str) -> list[str]:
    """Return the repository paths that a value may mean, since one may be written as the URL that it stands for."""
    return [value, repository_paths.of_url(value if urls.is_web(value) else f"https://{value}")]


def _folders(value: str) -> list[str]:
    return [value, _places(value.rstrip("/") + "/")[1].rpartition("/")[0]]
