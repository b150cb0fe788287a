"""Print a self-contained `track` record for each track that can run now."""

import sys
from collections.abc import Iterable
from typing import Any

from turbo.commands._arguments import Parser
from turbo.pipeline import plan, track_choice


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("track", nargs="*", help="only these tracks")
    parser.flag("--due", "only the tracks whose time has come")
    parser.flag("--fresh", "leave out what is known from earlier runs")
    parser.flag("--names", "print names, one a line, in place of records")
    parser.flag("--packed", "have bodies travel as gzip, which is faster, and of no use to jq")
    parser.flag("--plan", "first tell the driver what there is to do")
    sys.stdout.buffer.writelines(_lines(parser.parse()))
    return 0


def _lines(options: Any) -> Iterable[bytes]:
    configuration, store, chosen = track_choice.for_run(
        options.config, options.track, due=options.due, fresh=options.fresh
    )
    if options.plan and (behind := plan.tell(configuration, store, chosen)) and not options.fresh:
        chosen = [track for track in chosen if track.name not in behind]
    if options.names or not chosen:
        return [f"{track.name}\n".encode() for track in chosen]
    return plan.lines(chosen, store, fresh=options.fresh, packed=options.packed)
