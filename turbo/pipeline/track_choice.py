"""Which tracks a command line means, and their `track` records."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

from turbo import config
from turbo.config import Config, website
from turbo.model import schedule, tracks
from turbo.model.records import TrackRecord
from turbo.model.settings import Settings
from turbo.model.tracks import Track
from turbo.store import Store, paths, privacy
from turbo.store.users import Users
from turbo.syntax import urls
from turbo.syntax.manifests import manifest_kind
from turbo.system import clock
from turbo.system.errors import Fatal
from turbo.system.messages import complain

_UNSENT = ("paused",)
_CRAWL_KEYS = ("max_pages",)


def load(flag: str | None) -> Config:
    """Load the configuration with every track that there is: those of the file, then the URLs that users added."""
    configuration = with_added(config.load(flag))
    said = {track.name: track.is_private for track in configuration.tracks if "private" in track.settings}
    return with_private(configuration, said)


def with_private(configuration: Config, said: Mapping[str, bool]) -> Config:
    """Make the tracks private that have been so, unless `said` has them public."""
    names = privacy.settle(Store(configuration.places), said)
    settled = [
        track._replace(settings=track.settings | {"private": True}) if track.name in names else track
        for track in configuration.tracks
    ]
    return configuration._replace(tracks=settled, private_names=names)


def with_added(configuration: Config) -> Config:
    written = [track for track in configuration.tracks if not track.name.startswith(tracks.ADDED)]
    added = [
        website.added_track(one.track, one.kind, one.url, configuration.settings, configuration.top)
        for one in Users(configuration.places.state).tracked()
    ]
    return configuration._replace(tracks=written + added)


def stamp(configuration: Config) -> object:
    """Return a value that changes whenever `load` might give something else."""
    return [stamp_of(path) for path in (configuration.path, paths.added(configuration.places.state))]


def stamp_of(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


def still_named(configuration: Config, names: Sequence[str]) -> list[Track]:
    """Return the tracks of names that were chosen a while ago.

    The last user of an added URL may have dropped it since.
    """
    present = {track.name for track in configuration.tracks}
    kept = [name for name in names if name in present or not name.startswith(tracks.ADDED)]
    return configuration.named(kept) if kept or not names else []


def for_run(
    flag: str | None, names: Sequence[str], *, due: bool = False, fresh: bool = False
) -> tuple[Config, Store, list[Track]]:
    """Load the configuration, open its store, and choose the tracks that can run."""
    configuration = load(flag)
    store = Store(configuration.places)
    return configuration, store, runnable(configuration, store, names, due=due, fresh=fresh)


def runnable(
    configuration: Config,
    store: Store,
    names: Sequence[str],
    *,
    due: bool = False,
    fresh: bool = False,
    unattended: bool = False,
) -> list[Track]:
    """Return the named tracks, or all, without those that are paused or locked.

    A look with `fresh` disturbs nothing, so it takes any track that is named.
    """
    chosen = []
    now = time.time()
    for track in still_named(configuration, names) if due or unattended else configuration.named(names):
        if track.settings.get("paused") and not (fresh and names):
            if names and not due:
                complain(track.name, "the track is paused; leaving it out")
            continue
        is_wanted = not due or schedule.is_due(track, store.summary(track.name), now)
        if is_wanted and (fresh or not store.locks.is_taken(track.name)):
            chosen.append(track)
    if chosen:
        config.check_selectors(configuration)
    return chosen


def needs_replay(track: Track, store: Store) -> bool:
    """Whether stored bodies should be converted again, or a rename be finished, before anything is fetched."""
    if store.summary(track.name).get("converted") == [track.rules_digest, track.digest] and store.journal.is_settled():
        return False
    state, rules = store.load(track.name), track.rules_digest
    if state.summary.get("converted") == [rules, track.digest]:
        return False
    return "renaming" in state.summary or any(entry.get("rules", rules) != rules for entry in state.sources.values())


def track_records(chosen: Iterable[Track], store: Store, *, fresh: bool = False) -> Iterator[TrackRecord]:
    started = clock.now()
    for track in chosen:
        state = store.load(track.name)
        known = {} if fresh or state.has_other_view(track) else state.known()
        record = track_record(track, started) | {"generation": state.generation, "known": known}
        yield record | {"empty_files": empty} if (empty := state.summary.get("empty_files")) else record


def track_record(track: Track, started: str) -> TrackRecord:
    unsent = _UNSENT if track.traits.is_crawl or "next" in track.settings else _UNSENT + _CRAWL_KEYS
    settings = {name: value for name, value in track.settings.items() if name not in unsent}
    head: TrackRecord = {"type": "track", "track": track.name, "kind": track.kind, "address": track.address}
    return head | {"time": started, "settings": cast(Settings, settings)}


def is_address(word: str) -> bool:
    return urls.is_web(word) or os.path.exists(word) or ("/" in word and not word.startswith(tracks.ADDED))


def tracks_for_addresses(addresses: Iterable[str], settings: Settings, taken: Iterable[str] = ()) -> Iterator[Track]:
    """Make a track for each URL or file that is named on a command line."""
    used = {name.casefold() for name in taken}
    for address in dict.fromkeys(addresses):
        if "://" in address and not urls.is_web(address):
            raise Fatal(f"{urls.without_login(address)} is no web address; write it like https://example.com/page")
        name = free_name(tracks.name_for(address), used)
        used.add(name)
        yield Track(name, kind_by_name(address), address, settings | {"folder": os.getcwd()})


def free_name(wanted: str, used: set[str]) -> str:
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in range(1, len(used) + 2))
    return next(name for name in names if name.casefold() not in used)


def kind_by_name(address: str) -> str:
    """Guess a track's kind from its address alone.

    A url track reads whatever it is sent, so only modules and manifests need telling apart.
    """
    if not urls.is_web(address) and os.path.isdir(address):
        return "go"
    path = urls.path_of(address) if urls.is_web(address) else address
    return "deps" if manifest_kind(path) else "url"
