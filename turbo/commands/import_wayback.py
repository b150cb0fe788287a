"""Add a page's past to the history, from the copies in the Internet Archive."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from turbo import config
from turbo.commands._arguments import Parser, count
from turbo.config import Config
from turbo.features.wayback import captures, client, patchwork
from turbo.features.wayback.importer import Import, Wishes
from turbo.fetch.hosts import Hosts
from turbo.model.tracks import Track
from turbo.pipeline import track_choice
from turbo.store import Store, paths, wayback
from turbo.syntax import secrets
from turbo.system.errors import Failure, Fatal

LIMIT = 100


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("name", nargs="?", metavar="TRACK", help="the same as --track")
    parser.add_argument("--track", help="the url track whose page is wanted")
    parser.add_argument("--limit", type=count, default=LIMIT, metavar="N", help=f"the newest N versions ({LIMIT})")
    parser.flag("--dry-run", "list the copies that would go in, and store none")
    parser.flag("--skip-failed", "skip a copy that the archive keeps failing to serve")
    parser.add_argument("--patchwork", metavar="PROGRAM", help="also hand each copy to this program")
    parser.add_argument("--patchwork-config", metavar="FILE", help="that program's configuration")
    parser.add_argument("--patchwork-args", metavar="WORDS", help="its arguments, with {file} {time} {slug} {config}")
    parser.flag("--force", "hand copies over though the page has been tracked")
    options = parser.parse()
    wishes, configuration = _wishes(options), track_choice.load(options.config)
    track = _track(configuration, options)
    config.check_selectors(configuration)
    try:
        _import(configuration, track, wishes)
    except Failure as failure:
        raise Failure(f"{track.name}: {failure}") from None
    return 0


def _wishes(options: Any) -> Wishes:
    hand_over = None
    if options.patchwork:
        words = patchwork.command(options.patchwork, options.patchwork_config, options.patchwork_args)
        hand_over = partial(patchwork.hand_over, words, options.patchwork_config)
    elif (options.patchwork_config or options.patchwork_args) and not options.dry_run:
        raise Fatal("-patchwork-config and -patchwork-args need -patchwork, which names the program")
    return Wishes(options.limit, options.dry_run, options.skip_failed, options.force, hand_over)


def _track(configuration: Config, options: Any) -> Track:
    names = {options.track, options.name} - {None}
    if len(names) != 1:
        raise Fatal("name one url track, as in -track home")
    (track,) = configuration.named(list(names))
    if not track.traits.is_archived:
        raise Fatal(f"{track.name} is a {track.kind} track; only a url track can be imported")
    if secrets.names_in([track.key]):
        raise Fatal(f"the address of {track.name} holds a ${{NAME}}, and secrets are not sent to the archive")
    return track


def _import(configuration: Config, track: Track, wishes: Wishes) -> None:
    store = Store(configuration.places)
    with nullcontext() if wishes.dry_run else wayback.importing(store, track.name):
        hosts = Hosts(paths.hosts(store.folder) if store.folder.is_dir() else None)
        # The track's own gap is for its own site.
        settings = configuration.settings | {"timeout": track.settings["timeout"]}
        archive = client.Archive(configuration.top.get("wayback", client.ADDRESS), hosts, settings)
        try:
            listed = captures.changes(archive.captures_of(track.key))
        except Failure as failure:
            raise Failure(f"the captures cannot be listed: {failure}; nothing was imported") from None
        if not listed:
            print(f"{track.name}: the archive has no copy of {track.key}")
            return
        work = Import(store, track, archive, listed, wishes)
        beyond = work.run()
    mood = "would be " if wishes.dry_run else ""
    counts = ", ".join(f"{number} {mood}{what}" for what, number in work.counts.items()) or "nothing new to import"
    older = f"; {beyond} more beyond -limit" if beyond else ""
    print(f"{track.name}: {counts}{older}{' (a dry run: nothing was stored)' if wishes.dry_run else ''}")
