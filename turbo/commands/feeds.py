"""Write the feeds as static files, for any web server."""

import os
from pathlib import Path

from turbo.commands._arguments import Parser
from turbo.compare.summary import counted
from turbo.pipeline import track_choice
from turbo.publish.feeds import folder as static
from turbo.publish.feeds.catalog import Catalog
from turbo.store import Store, marks
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import cause_of, complain, printable


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("--folder", metavar="FOLDER", help="write here, in place of the configured folder")
    parser.flag("--quiet", "print nothing on success")
    parser.flag("--news", "tell a failure only when it starts, changes or ends")
    options = parser.parse()
    configuration = track_choice.load(options.config)
    configured = configuration.top.get("feeds", {})
    if not options.folder and not configured:
        raise Fatal(f"{configuration.path} names no folder for feeds; add `feeds: {{folder: site}}`, or give --folder")
    folder = Path(os.path.abspath(options.folder or configuration.folder / os.path.expanduser(configured["folder"])))
    state = Store(configuration.places).folder  # which refuses a newer format before anything is touched
    with marks.feeds_locked(state):
        catalog = Catalog(track_choice.load(options.config))  # a track may have become private while we waited
        last = marks.read_feeds(state)
        try:
            mark, count = static.write(catalog, folder, configured.get("base_url", ""), last)
        except (OSError, Failure) as error:
            mark = {"error": f"cannot write the feeds ({cause_of(error)}); the next run tries again"}
        if mark != last:
            marks.write_feeds(state, mark)
    if "error" in mark:
        if not options.news or mark["error"] != last.get("error"):
            complain(mark["error"])
        return 1
    if options.news and "error" in last:
        complain("recovered; the feeds are written again")
    if not options.quiet:
        print(printable(f"{folder}: {counted(count, 'file')} changed"))
    return 0
