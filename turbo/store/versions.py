"""Loading the version that a journal line names. Every command and page that compares or shows one loads it here."""

import json
from collections.abc import Iterator
from contextlib import suppress

from turbo.model.journal_lines import Line
from turbo.model.pages import Version, are_units
from turbo.model.units import Units
from turbo.store import Store
from turbo.store.objects import Objects
from turbo.store.state import TrackState
from turbo.system.errors import Failure


def load(objects: Objects, line: Line | None) -> Version:
    """Load a line's version; that of a removal is empty. Raises Failure if an object is lost."""
    if line is None or "objects" not in line:
        return Version()
    found, is_earlier = _read_units(objects, line)
    version = Version.of(line, objects.text(line["objects"]["text"]), found)._replace(lacks_unprinted=is_earlier)
    return version._replace(web=True) if "margin" in line else version  # format 1 knew a web page by its margin


def of_pages(store: Store, state: TrackState) -> Iterator[Version]:
    """Yield the last version of each page of a track, less those that are lost."""
    for entry in state.pages.values():
        with suppress(Failure):
            yield load(store.objects, store.journal.find(entry["revision"]))


def units(objects: Objects, line: Line) -> Units | None:
    """Load a version's units in today's form, or None if a script has spoiled them. Raises Failure if they are lost."""
    return _read_units(objects, line)[0]


def _read_units(objects: Objects, line: Line) -> tuple[Units | None, bool]:
    """Also say whether they were stored in an earlier form."""
    stored = json.loads(objects.text(line["objects"]["units"]))
    if are_units(stored, line.get("shape", "blocks")):
        return stored, False
    from turbo.store import earlier_units

    return earlier_units.read(stored, line, objects), True
