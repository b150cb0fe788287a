"""Say what a converted stream holds: a line for each track, with its failures and warnings."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from turbo.commands._arguments import Parser
from turbo.commands._progress import Progress
from turbo.compare.summary import clipped, counted, word_count
from turbo.model import packed_fields
from turbo.model.pages import Page
from turbo.model.records import Source, is_track, may_have_trouble, subject_of
from turbo.pipeline.dry_run import troubles, zones_in_words
from turbo.pipeline.stream import Input
from turbo.system.errors import Fatal
from turbo.system.messages import complain, printable

_LOOKED_AT = 10_000  # fields whose names are searched for noise
_HINTED = 5  # of those that are found


class Found:
    def __init__(self) -> None:
        self.pages = self.words = self.failed = 0
        self.first = ""
        self.zones: list[str] = []  # of the first page that has a margin

    def add(self, page: Page) -> None:
        self.pages += 1
        self.words += word_count(page["text"])
        self.first = self.first or page.get("title") or page["text"][:200].strip("`\n").partition("\n")[0]

    def __str__(self) -> str:
        failed = f", {self.failed} failed" if self.failed else ""
        found = f"{counted(self.pages, 'page')}, {counted(self.words, 'word')}{failed}"
        return f'{found}: "{clipped(self.first, 60)}"' if self.first else found


def _hints(source: Source) -> Iterator[str]:
    """Yield the rules that would help a data file, as far as one read can tell."""
    for page in (page for page in source.get("pages", ()) if page.get("shape") == "fields"):
        from turbo.config.editor import written
        from turbo.features.tune import fields, key_choice

        if not source.get("rules", {}).get("key") and (keys := key_choice.proposals(page["units"])):
            yield f"hint: {keys[0].why}; try key: [{', '.join(written(key.rule) for key in keys)}]"
        first = (path for path, _ in islice(packed_fields.unpack(page["units"]), _LOOKED_AT))
        if noise := ", ".join(map(written, fields.named_like_noise(first)[:_HINTED])):
            yield f"hint: some fields may change on every run; turbo tune finds out, or try ignore: [{noise}]"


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
        if record["type"] == "source":
            found.zones = found.zones or zones_in_words(record)
        found.failed += "error" in record
        status |= "error" in record
        with progress.aside():
            for trouble in chain(troubles(record), _hints(record) if record["type"] == "source" else ()):
                complain(record["track"], subject_of(record), trouble)
            if record["type"] == "end":
                print(printable(f"{record['track']}: {tracks.pop(record['track'])}"))
                for line in found.zones:
                    print(f"  {printable(line)}")
    progress.close()
    if tracks:
        raise Fatal(f"{next(iter(tracks))}: the stream ends inside the track")
    return status
