"""Read the sources of tracks, URLs or files, and print them as records."""

import os
import resource
import signal
import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from turbo.commands._arguments import Parser
from turbo.model import places
from turbo.model.records import Record, is_track
from turbo.pipeline import locate, stage
from turbo.pipeline.lines import Lines, flush, widen_pipe
from turbo.pipeline.stream import Input
from turbo.system import cores
from turbo.system.errors import Fatal

_DESCRIPTORS = 4096


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("what", nargs="*", metavar="TRACK|URL|FILE", help="- reads track records from stdin")
    parser.flag("--due", "only the tracks whose time has come")
    parser.flag("--fresh", "send no validators or digests, and ignore lastmod")
    parser.flag("--stored", "send the last good bodies of tracks whose rules changed, and ask nobody")
    parser.flag("--held", "send the versions that are held back, and ask nobody")
    parser.add_argument("--page", metavar="URL|PATH", help="with --held and one track, only this page")
    parser.flag("--quiet", "leave failures for turbo-write to tell")
    parser.flag("--plan", "first tell the driver what there is to do")
    options = parser.parse()
    if "-" in options.what and (len(options.what) > 1 or options.stored or options.held or options.due):
        raise Fatal("with -, the records say what to read; give tracks and --due to turbo-tracks")
    if options.page is not None and not (options.held and len(options.what) == 1):
        raise Fatal("--page needs --held and one track")
    if options.stored or options.held:
        from turbo.pipeline import replay

        return stage.send(replay.replay(options.config, options.what, held=options.held, page=options.page), quiet=True)
    if options.plan:
        return _fetch_planned(options)
    return _fetch(*(_piped(options) if options.what == ["-"] else _named(options)), quiet=options.quiet)


def _fetch_planned(options: Any) -> int:
    """Tell the driver the plan, and fetch its tracks.

    A child does the work of `turbo-tracks --plan` while requests is loaded here. The two take about as long, and a run
    of 304s has little else to do.
    """
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        os.close(ours)
        stage.run(lambda: _plan(options, theirs))
    os.close(theirs)
    _load_requests()
    lines = Lines(ours)
    lines.read_all()  # so that the child has ended, and freed its memory, before the tracks take up ours
    if os.waitpid(child, 0)[1]:
        return 2
    records = Input(lines)
    head = next(records, None)
    return _fetch(records, Path(str(head["hosts"])), quiet=options.quiet) if head else 0


def _plan(options: Any, descriptor: int) -> int:
    """Tell the plan, and send the parent the hosts' folder and the tracks.

    Nothing is sent if a replay must come first.
    """
    from turbo.pipeline import plan, stream, track_choice
    from turbo.store import paths

    configuration, store, chosen = track_choice.for_run(options.config, options.what)
    widen_pipe(descriptor)  # so that this process can end while the parent is still loading
    with open(descriptor, "wb") as pipe:
        if not plan.tell(configuration, store, chosen):
            pipe.write(stream.line({"hosts": str(paths.hosts(store.folder))}))
            pipe.writelines(plan.lines(chosen, store, fresh=False, packed=True))
    return 0


def _load_requests() -> None:
    """Import requests without its guessers of encodings, which turbo never asks. They take 9 ms and 2 MB."""
    guessers = dict.fromkeys({"chardet", "charset_normalizer"} - sys.modules.keys(), cast(ModuleType, None))
    sys.modules.update(guessers)
    with warnings.catch_warnings(action="ignore"):
        import_module("turbo.fetch.lanes")
    for name in guessers:
        del sys.modules[name]


def _fetch(tracks: Iterable[Record], hosts: Path | None, *, quiet: bool) -> int:
    from turbo.fetch.lanes import Lanes
    from turbo.pipeline import client

    _allow_sockets()
    cores.keep_to_one()
    lanes = Lanes(client.web(hosts))
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: lanes.stop())
    status = stage.send(lanes.fetch(tracks, flush), quiet=quiet)
    return 128 + signal.SIGTERM if lanes.stopped else status


def _allow_sockets() -> None:
    """Raise the limit on open files. Each of 200 hosts takes a few, and some systems start a process with 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _DESCRIPTORS:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(_DESCRIPTORS, hard) if hard >= 0 else _DESCRIPTORS, hard))


def _piped(options: Any) -> tuple[Iterable[Record], Path | None]:
    tracks = (
        record | {"known": {}} if options.fresh and is_track(record) and "known" in record else record
        for record in Input()
    )
    kept = not options.fresh and (bool(os.environ.get("TURBO_STATE")) or places.has_config(options.config))
    return tracks, _hosts_folder(locate.places_for(options.config).state, kept)


def _named(options: Any) -> tuple[Iterable[Record], Path | None]:
    from turbo import config
    from turbo.pipeline import track_choice
    from turbo.store import Store

    alone = bool(options.what) and not places.has_config(options.config)
    configuration = config.parse("", Path("turbo.yaml")) if alone else track_choice.load(options.config)
    store, configured = Store(configuration.places), {track.name for track in configuration.tracks}
    addresses = [word for word in options.what if word not in configured and track_choice.is_address(word)]
    names = [word for word in options.what if word not in addresses]
    if alone and names:
        raise Fatal(f"{names[0]} is no URL or file, and there is no turbo.yaml to name a track")
    chosen = []
    if names or not addresses:
        chosen = track_choice.runnable(configuration, store, names, due=options.due, fresh=options.fresh)
    unnamed = track_choice.tracks_for_addresses(addresses, configuration.settings, configured)
    records = [*track_choice.track_records(chosen, store, fresh=options.fresh)]
    records += track_choice.track_records(unnamed, store, fresh=True)
    return records, _hosts_folder(store.folder, bool(chosen) and not options.fresh)


def _hosts_folder(folder: Path, kept: bool) -> Path | None:
    """Return where the hosts' state is kept. A mere look creates no state folder, but shares one that exists."""
    from turbo.store import paths

    return paths.hosts(folder) if kept or folder.is_dir() else None
