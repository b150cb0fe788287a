"""What `turbo check` says of a track: what it found, what counts as content, and how its conditions stand."""

from collections.abc import Iterator, Sequence
from itertools import islice

from turbo.compare.judge import conditions
from turbo.compare.summary import clipped, counted, word_count
from turbo.features import lists
from turbo.model import packed_fields
from turbo.model.pages import Page, version_of
from turbo.model.records import Source
from turbo.model.settings import Condition
from turbo.pipeline.dry_run import zones_in_words

_LOOKED_AT = 10_000  # fields whose names are searched for noise
_HINTED = 5  # of those that are found


class Findings:
    """What has been seen of one track so far."""

    def __init__(self, when: Sequence[Condition] = ()) -> None:
        self._when = when
        self.pages = self.words = self.failed = 0
        self.first = ""
        self.lists: list[str] = []  # of the first page that has any
        self.zones: list[str] = []  # of the first page that has a margin
        self.standings: list[str] = []  # of the conditions, on the first page where they can all be checked
        self.warning = ""  # why they cannot be checked on any page so far

    def add(self, source: Source) -> None:
        self.lists = self.lists or lists.in_words(source)
        self.zones = self.zones or zones_in_words(source)
        for page in source.get("pages", ()):
            self.pages += 1
            self.words += word_count(page["text"])
            self.first = self.first or page.get("title") or page["text"][:200].strip("`\n").partition("\n")[0]
            if self._when and (self.warning or not self.standings):
                self._check_conditions(page)

    def lines(self) -> Iterator[str]:
        """Yield a line that sums the track up, and then the indented ones."""
        failed = f", {self.failed} failed" if self.failed else ""
        found = f"{counted(self.pages, 'page')}, {counted(self.words, 'word')}{failed}"
        yield f'{found}: "{clipped(self.first, 60)}"' if self.first else found
        yield from (f"  {line}" for line in (*self.lists, *self.zones, *self.standings))

    def _check_conditions(self, page: Page) -> None:
        version = version_of(page)
        self.warning = conditions.faults(self._when, version)
        self.standings = [
            f"When {conditions.worded(one)}: {conditions.present_values(one, version)}" for one in self._when
        ]


def hints(source: Source) -> Iterator[str]:
    """Yield the rules that would help a data file, as far as one read can tell."""
    for page in (page for page in source.get("pages", ()) if page.get("shape") == "fields"):
        from turbo.config.editor import written
        from turbo.features.tune import fields, key_choice

        if not source.get("rules", {}).get("key") and (keys := key_choice.proposals(page["units"])):
            yield f"hint: {keys[0].why}; try key: [{', '.join(written(key.rule) for key in keys)}]"
        first = (path for path, _ in islice(packed_fields.unpack(page["units"]), _LOOKED_AT))
        if noise := ", ".join(map(written, fields.named_like_noise(first)[:_HINTED])):
            yield f"hint: some fields may change on every run; turbo tune finds out, or try ignore: [{noise}]"
