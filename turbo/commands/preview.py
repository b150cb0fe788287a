"""Say what a converted stream holds: a line for each track, with its failures and warnings."""

from collections import defaultdict
from itertools import chain

from turbo.commands._arguments import Parser
from turbo.commands._progress import Progress
from turbo.features.findings import Findings, hints
from turbo.model.records import is_track, may_have_trouble, subject_of
from turbo.pipeline.dry_run import troubles
from turbo.pipeline.stream import Input
from turbo.system.errors import Fatal
from turbo.system.messages import complain, printable


def main() -> int:
    Parser(__doc__, config=False).parse()
    tracks: defaultdict[str, Findings] = defaultdict(Findings)
    progress, status = Progress(), 0
    for record in Input():
        progress.see(record)
        if is_track(record):
            tracks[record["track"]] = Findings(record.get("settings", {}).get("when", ()))
        if not may_have_trouble(record):
            continue
        found = tracks[record["track"]]
        if record["type"] == "source":
            found.add(record)
        found.failed += "error" in record
        status |= "error" in record
        with progress.aside():
            for trouble in chain(troubles(record), hints(record) if record["type"] == "source" else ()):
                complain(record["track"], subject_of(record), trouble)
            if record["type"] == "end":
                _print(record["track"], tracks.pop(record["track"]))
    progress.close()
    if tracks:
        raise Fatal(f"{next(iter(tracks))}: the stream ends inside the track")
    return status


def _print(name: str, found: Findings) -> None:
    print(f"{name}: " + "\n".join(map(printable, found.lines())))
    if found.warning:
        complain(name, f"warning: {found.warning}")
