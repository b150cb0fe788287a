"""Print a self-contained `track` record for each track that can run now."""

import sys
from typing import Any

from turbo.commands import choosing, publish
from turbo.commands.arguments import Parser
from turbo.config import Config
from turbo.store import Store
from turbo.tracks import Track


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("track", nargs="*", help="only these tracks")
    parser.flag("--due", "only the tracks whose time has come")
    parser.flag("--fresh", "leave out what is known from earlier runs")
    parser.flag("--names", "print names, one a line, in place of records")
    parser.flag("--packed", "have bodies travel as gzip, which is faster, and of no use to jq")
    parser.flag("--plan", "first tell the driver what there is to do")
    # Made first and written last: the reader may take hours, and by then only these bytes are left in memory.
    sys.stdout.buffer.write(_records(parser.parse()))
    return 0


def _records(options: Any) -> bytearray:
    configuration = choosing.load(options.config)
    store = Store(configuration.places)
    chosen = choosing.runnable(configuration, store, options.track, due=options.due, fresh=options.fresh)
    if options.plan:
        behind = {track.name for track in chosen if choosing.needs_replay(track, store)}
        sys.stdout.buffer.write(_plan(configuration, store, chosen, bool(behind)).encode("utf-8", "surrogateescape"))
        sys.stdout.flush()
        if not options.fresh:  # a track whose replay has died must wait, or its new rules would pass for news
            chosen = [track for track in chosen if track.name not in behind]
    lines = bytearray()
    if options.names:
        print(*(track.name for track in chosen), sep="\n", end="\n" * bool(chosen))
    elif chosen:
        from turbo import stream

        for record in choosing.track_records(chosen, store, fresh=options.fresh):
            record["settings"] |= {"packed": True} if options.packed else {}
            lines += stream.line(record)
    return lines


def _plan(configuration: Config, store: Store, chosen: list[Track], replay: bool) -> str:
    """Words that end in NUL, for bash to read: the state folder, out/, the jobs, and the steps to take."""
    running = bool(chosen) or not store.journal.is_settled()
    steps = {
        "replay": replay,
        "fetch": running,
        "publish": publish.is_wanted(configuration, store, after_run=running),
    }
    todo = " ".join(step for step, wanted in steps.items() if wanted)
    return f"{store.folder}\0{store.out}\0{configuration.top.get('jobs', '')}\0{todo}\0"
