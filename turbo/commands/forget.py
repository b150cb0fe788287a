"""Remove a track's pages and state. Its history stays readable, unless it is purged."""

from turbo.commands._arguments import Parser
from turbo.config.values import suggestion
from turbo.pipeline import track_choice
from turbo.store import Store, purge, track_removal, track_rename
from turbo.store.history import History
from turbo.store.out import Out
from turbo.system.errors import Fatal
from turbo.system.messages import complain


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("track")
    parser.flag("--purge", "also delete the text and the source of all its revisions, for good")
    options = parser.parse()
    name, configuration = options.track, track_choice.load(options.config)
    store, written = Store(configuration.places), [track.name for track in configuration.tracks]
    known = {*written, *History(store).tracks()}
    if name not in known and name not in store.names():
        raise Fatal(f'there is no track "{name}"; {suggestion(name, sorted(known))}')
    if options.purge and name not in known and (later := track_rename.successor(store, name)):
        raise Fatal(f"{name} was renamed, and its contents now belong to {later}")
    out = Out(store, complain)
    track_removal.forget(store, out, name, configuration.settings["timezone"])
    if options.purge:
        purge.purge(store, name)
    if name in written:
        complain(name, "the track is still configured, so the next run starts it afresh")
    for track, error in out.errors.items():
        complain(track, f"{error}; `turbo forget` tries again")
    return 1 if out.errors else 0
