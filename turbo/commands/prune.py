"""Free the space that old versions take. Their lines stay in the journal."""

from contextlib import nullcontext
from math import ceil

from turbo.commands._arguments import Parser
from turbo.compare.summary import counted
from turbo.features import prune
from turbo.pipeline import track_choice
from turbo.store import Store, purge
from turbo.syntax import dates
from turbo.system import clock
from turbo.system.messages import complain


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("--before", required=True, metavar="DATE", help="only versions older than this day or month")
    parser.flag("--minor", "only minor revisions")
    parser.flag("--dry-run", "say what would go, and delete nothing")
    options = parser.parse()
    configuration = track_choice.load(options.config)
    before = dates.span(options.before, configuration.settings["timezone"], clock.now())[0]
    store = Store(configuration.places)
    is_writing = not options.dry_run and store.folder.is_dir()
    with purge.no_run(store) if is_writing else nullcontext():
        revisions, waiting = prune.chosen(store, configuration, before, only_minor=options.minor)
        spare = purge.spare_objects(store, revisions)
        size = sum(path.stat().st_size for path in spare)
        if is_writing:
            purge.delete(store, spare, revisions, "pruned")
    for name, count in waiting.items():
        complain(f"keeping {counted(count, 'version')} that {name} has yet to take")
    verb = "Would prune" if options.dry_run else "Pruned"
    print(f"{verb} {counted(len(revisions), 'version')}: {counted(len(spare), 'object')}, {ceil(size / 1024):,} KB.")
    return 0
