"""Loading the stored versions that feeds, messages and web pages show."""

from turbo.compare import diff
from turbo.compare.diff import Version
from turbo.compare.edits import Edit
from turbo.model.journal_lines import Line
from turbo.model.pages import are_units
from turbo.store.objects import Objects
from turbo.system.errors import contained

LARGEST_COMPARED = 1 << 20  # packed bytes of a version; fifty larger ones would take a feed minutes


def load(objects: Objects, line: Line | None, *, with_all_units: bool = False) -> Version:
    """Load a line's version; that of a removal is empty. Raises Failure if an object is lost.

    A diff needs only the units of prose, so those of other shapes are loaded only `with_all_units`.
    """
    if line is None or "objects" not in line:
        return Version()
    shape = line.get("shape", "blocks")
    units = objects.units(line["objects"]["units"]) if with_all_units or shape == "blocks" else ()
    return Version(objects.text(line["objects"]["text"]), units if are_units(units) else (), shape)


def edits(objects: Objects, old: Line | None, new: Line | None) -> list[Edit]:
    """Compare the versions of two lines. Raises Failure if that cannot be done."""
    with contained("the comparison"):
        return diff.edits_between(load(objects, old), load(objects, new))


def are_too_large(objects: Objects, *lines: Line | None, limit: int = LARGEST_COMPARED) -> bool:
    """Whether comparing the versions of these lines would take too long. Raises OSError if one is lost."""
    paths = [objects.path(line["objects"]["text"]) for line in lines if line and "objects" in line]
    return any(path.stat().st_size > limit for path in paths)
