"""What the first command of a run tells the driver, and the `track` records that follow; see turbo/README.md."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from turbo.config import Config
from turbo.model.tracks import Track
from turbo.pipeline import published, track_choice
from turbo.store import Store, marks


def tell(configuration: Config, store: Store, chosen: Sequence[Track]) -> set[str]:
    """Print the plan: the state folder, out/ and the steps to take, each ending in NUL for bash to read.

    Returns the tracks that must be replayed before they are fetched, or their new rules would pass for news.
    """
    behind = {track.name for track in chosen if track_choice.needs_replay(track, store)}
    if not configuration.top.get("notify") and marks.read_addresses(store.folder):
        with suppress(OSError):  # the next run tries again
            marks.write_addresses(store, [])  # an address that comes later is no edit of those that were removed
    running = bool(chosen) or not store.journal.is_settled()
    steps = {
        "replay": bool(behind),
        "fetch": running,
        "publish": published.is_wanted(configuration, store, after_run=running),
        "heartbeat": "heartbeat" in configuration.top,
    }
    wanted = " ".join(step for step, is_wanted in steps.items() if is_wanted)
    sys.stdout.buffer.write(f"{store.folder}\0{store.out}\0{wanted}\0".encode("utf-8", "surrogateescape"))
    sys.stdout.flush()
    return behind


def lines(chosen: Iterable[Track], store: Store, *, fresh: bool, packed: bool) -> list[bytes]:
    """Return all `track` records at once. A run may take hours, and they are far smaller than what they come from."""
    from turbo.pipeline import stream

    records = track_choice.track_records(chosen, store, fresh=fresh)
    if packed:
        records = (record | {"settings": record["settings"] | {"packed": True}} for record in records)
    return list(map(stream.line, records))
