"""Add a page's past to the history, from the commits of a file in git."""

from contextlib import nullcontext

from turbo import config
from turbo.commands._arguments import Parser
from turbo.features import git_import
from turbo.features.past import Past
from turbo.pipeline import track_choice
from turbo.store import Store, wayback
from turbo.system.errors import Failure, Fatal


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
    store = Store(configuration.places)
    try:
        with git_import.opened(options.repository) as folder:
            versions = git_import.versions_of(folder, options.path)
            with nullcontext() if options.dry_run else wayback.importing(store, track.name):
                past = Past(store, track, dry_run=options.dry_run)
                git_import.add(past, track, folder, versions)
    except Failure as failure:
        raise Failure(f"{track.name}: {failure}") from None
    counts, mood = past.counts, "would be " if options.dry_run else ""
    said = [f"{counts[what]} {mood}{what}" for what in ("imported", "skipped") if counts[what]]
    print(f"{track.name}: {', '.join(said) or 'nothing new to import'}")
    return int(bool(counts["skipped"]) and counts["skipped"] == counts.total())
