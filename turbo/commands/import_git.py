"""Add a page's past to the history, from the commits of a file in git."""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack

from turbo import config
from turbo.commands._arguments import Parser
from turbo.features.git_import import importer, repository
from turbo.features.past import Past
from turbo.model.tracks import Track
from turbo.pipeline import track_choice
from turbo.store import Store, wayback
from turbo.system.bars import tqdm
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import complain, printable


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("repository", metavar="REPOSITORY", help="a folder or a URL")
    parser.add_argument("path", metavar="PATH", help="the file in it")
    parser.add_argument("--track", required=True, help="the track whose page this file is")
    parser.flag("--dry-run", "list the versions that would go in, and store none")
    options = parser.parse()
    configuration = track_choice.load(options.config)
    (track,) = configuration.named([options.track])
    if not track.traits.has_one_page:
        raise Fatal(f"{track.name} is a {track.kind} track; only a track of one page can take a file's past")
    config.check_selectors(configuration)
    try:
        counts = _import(Store(configuration.places), track, options)
    except Failure as failure:
        complain(track.name, str(failure))
        return 1
    mood = "would be " if options.dry_run else ""
    said = [f"{counts[what]} {mood}{what}" for what in ("imported", "skipped") if counts[what]]
    print(f"{track.name}: {', '.join(said) or 'nothing new to import'}")
    return int(bool(counts["skipped"]) and counts["skipped"] == counts.total())


def _import(store: Store, track: Track, options: Namespace) -> Counter[str]:
    """Import, print a line for each version that goes in or is skipped, and count them."""
    counts = Counter[str]()
    with ExitStack() as stack:
        source = stack.enter_context(repository.opened(options.repository))
        versions = source.versions(options.path)
        if not options.dry_run:
            stack.enter_context(wayback.importing(store, track.name))
        results = importer.add(Past(store, track, dry_run=options.dry_run), track, source, versions)
        bar = tqdm(results, total=len(versions), unit=" commits", leave=False, disable=not sys.stderr.isatty())
        for version, result in bar:
            with tqdm.external_write_mode():
                if isinstance(result, Failure):
                    complain(track.name, f"the commit {version.commit[:12]}: {result}; skipping it")
                elif result:
                    print(printable(f"{result['path']}: {result['note']} ({version.commit[:12]})"), flush=True)
            counts["skipped" if isinstance(result, Failure) else "imported" if result else "unchanged"] += 1
    return counts
