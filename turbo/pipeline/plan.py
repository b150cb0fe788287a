"""What the first command of a run tells the driver, and the `track` records that follow."""

import sys
from collections.abc import Iterable, Sequence

from turbo.config import Config
from turbo.model.tracks import Track
from turbo.pipeline import published, track_choice
from turbo.store import Store


def tell(configuration: Config, store: Store, chosen: Sequence[Track]) -> set[str]:
    """Print words that end in NUL, for bash to read: the state folder, out/, the jobs, and the steps to take.

    Returns the tracks that must be replayed before they are fetched, or their new rules would pass for news.
    """
    behind = {track.name for track in chosen if track_choice.needs_replay(track, store)}
    running = bool(chosen) or not store.journal.is_settled()
    steps = {
        "replay": bool(behind),
        "fetch": running,
        "publish": published.is_wanted(configuration, store, after_run=running),
    }
    todo = " ".join(step for step, wanted in steps.items() if wanted)
    plan = f"{store.folder}\0{store.out}\0{configuration.top.get('jobs', '')}\0{todo}\0"
    sys.stdout.buffer.write(plan.encode("utf-8", "surrogateescape"))
    sys.stdout.flush()
    return behind


def for_fetch(config: str | None, names: Sequence[str]) -> list[bytes]:
    """Tell the plan. The lines name the state folder, then the tracks; there are none if a replay must come first."""
    from turbo.pipeline import stream

    configuration = track_choice.load(config)
    store = Store(configuration.places)
    chosen = track_choice.runnable(configuration, store, names)
    if tell(configuration, store, chosen):
        return []
    return [stream.line({"state": str(store.folder)}), *lines(chosen, store, fresh=False, packed=True)]


def lines(chosen: Iterable[Track], store: Store, *, fresh: bool, packed: bool) -> list[bytes]:
    """All at once: a run may take hours, and these bytes are a fraction of the configuration and the states."""
    from turbo.pipeline import stream

    more = {"packed": True} if packed else {}
    records = track_choice.track_records(chosen, store, fresh=fresh)
    return [stream.line(record | {"settings": record["settings"] | more}) for record in records]
