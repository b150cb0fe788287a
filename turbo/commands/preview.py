"""Say what a converted stream holds: a line for each track, with its failures and warnings."""

from collections import defaultdict

from turbo.commands._arguments import Parser
from turbo.commands._progress import Progress
from turbo.compare.summary import clipped, counted, word_count
from turbo.model.pages import Page
from turbo.model.records import is_track, may_have_trouble, subject_of
from turbo.pipeline.dry_run import troubles
from turbo.pipeline.stream import Input
from turbo.system.errors import Fatal
from turbo.system.messages import complain, printable


class Found:
    def __init__(self) -> None:
        self.pages = self.words = self.failed = 0
        self.first = ""

    def add(self, page: Page) -> None:
        self.pages += 1
        self.words += word_count(page["text"])
        self.first = self.first or page.get("title") or page["text"][:200].strip("`\n").partition("\n")[0]

    def __str__(self) -> str:
        failed = f", {self.failed} failed" if self.failed else ""
        found = f"{counted(self.pages, 'page')}, {counted(self.words, 'word')}{failed}"
        return f'{found}: "{clipped(self.first, 60)}"' if self.first else found


def main() -> int:
    Parser(__doc__, config=False).parse()
    tracks: defaultdict[str, Found] = defaultdict(Found)
    progress, status = Progress(), 0
    for record in Input():
        progress.see(record)
        if is_track(record):
            tracks[record["track"]] = Found()
        if not may_have_trouble(record):
            continue
        found = tracks[record["track"]]
        for page in record.get("pages", ()) if record["type"] == "source" else ():
            found.add(page)
        found.failed += "error" in record
        status |= "error" in record
        with progress.aside():
            for trouble in troubles(record):
                complain(record["track"], subject_of(record), trouble)
            if record["type"] == "end":
                print(printable(f"{record['track']}: {tracks.pop(record['track'])}"))
    progress.close()
    if tracks:
        raise Fatal(f"{next(iter(tracks))}: the stream ends inside the track")
    return status
