"""What the removal of a page means. The writer decides on removals, but cannot compare."""

from turbo.compare import conditions
from turbo.compare.code import api
from turbo.compare.conditions import Side
from turbo.compare.stored_version import StoredVersion
from turbo.model.journal_lines import Line
from turbo.model.tracks import Track
from turbo.store.objects import Objects
from turbo.store.run import Removal


def explained(gone: Removal, last: Line, track: Track, objects: Objects) -> Removal:
    """Say whether a package's removal breaks anything, and whether `when` makes it minor. Raises Failure.

    The removal of a track's only page is always told, since nothing is watched from then on.
    """
    names = last["objects"]
    version = StoredVersion(last, lambda: objects.text(names["text"]), lambda: objects.units(names["units"]))
    if last.get("shape") == "api":
        gone = gone._replace(reason=api.removal(objects.units(names["units"])))
    if track.settings.get("when") and not track.traits.has_one_page:
        old = conditions.side_of(version)
        met = conditions.met(track.settings["when"], old, Side(old.shape, "\n"), tuple)
        return gone._replace(reason=f"{gone.reason} (when: {met})") if met else gone._replace(minor=conditions.UNMET)
    return gone
