"""Which lines of the journal a repository has yet to be given."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property

from turbo.model import digests, tracks
from turbo.model.journal_lines import Line
from turbo.model.settings import RepositorySettings
from turbo.publish.repositories.links import takes
from turbo.store import Store, purge
from turbo.store.index import track_of


class Pending:
    """The lines that a repository has yet to take. `privacy` is that of the configuration."""

    def __init__(self, store: Store, repository: RepositorySettings, privacy: Mapping[str, bool]) -> None:
        self._store, self._journal, self._repository, self._privacy = store, store.journal, repository, privacy

    @cached_property
    def selection(self) -> str:
        """Return a digest of which tracks are taken. When it changes, lines that were passed over may be wanted."""
        known = sorted(pair for pair in self._privacy.items() if not pair[0].startswith(tracks.ADDED))
        return digests.short(json.dumps([self._repository.get("tracks"), known]))

    def after(self, place: int) -> Iterator[tuple[Line, list[str]]]:
        """Yield each later line, with the names that its track has had since; with none if it is not to be taken."""
        renames, last = self._renames(place)
        for line in self._journal.since(place):
            if line["revision"] > last:
                return
            names = [line["track"]]
            for revision, old, new in renames:
                if old == names[-1] and revision >= line["revision"]:
                    names.append(new)
            private = self._privacy.get(names[-1], line.get("private", False))
            yield line, names if takes(self._repository, names[-1], private) else []

    def is_forgotten(self, line: Line, name: str) -> bool:
        """Whether the line's objects may have been purged on purpose."""
        forgotten = name not in self._privacy or self._forgotten.get(name, 0) > line["revision"]
        return forgotten or line["revision"] in self._purged  # a track without pages is forgotten without a line

    def _renames(self, place: int) -> tuple[list[tuple[int, str, str]], int]:
        """Return the later renamings, each with its last revision, and the last revision that was looked at."""
        renames: list[tuple[int, str, str]] = []
        for line in self._journal.since(place):
            place = line["revision"]
            if "renamed_to" in line:
                names = (line["track"], track_of(line["renamed_to"]))
                if renames and renames[-1][1:] == names:
                    renames.pop()
                renames.append((place, *names))
        return renames, place

    @cached_property
    def _forgotten(self) -> dict[str, int]:
        """Return the revision at which each track was last forgotten, since its name may be in use again."""
        return {line["track"]: line["revision"] for line in self._journal.lines() if line.get("forgotten")}

    @cached_property
    def _purged(self) -> set[int]:
        return set(purge.purged(self._store))
