"""What the removal of a page means. The writer decides on removals, but cannot compare."""

from turbo.compare import compare
from turbo.compare.code import api
from turbo.compare.judge import conditions
from turbo.model.journal_lines import Line
from turbo.model.pages import Version
from turbo.model.tracks import Track
from turbo.store import versions
from turbo.store.objects import Objects
from turbo.store.run import Removal
from turbo.system.errors import contained


def explained(gone: Removal, last: Line, track: Track, objects: Objects) -> Removal:
    """Say whether a package's removal breaks anything, and whether `when` makes it minor. Raises Failure.

    The removal of a track's only page is always told, since nothing is watched from then on.
    """
    if last.get("shape") == "api":
        gone = gone._replace(reason=api.removal(versions.units(objects, last) or ()))
    if track.settings.get("when") and not track.traits.has_one_page:
        old = versions.load(objects, last)
        new = Version("\n", shape=old.shape)
        with contained("the comparison"):
            met = conditions.met(track.settings["when"], old, new, compare(old, new), tuple)
        return gone._replace(reason=f"{gone.reason} (when: {met})") if met else gone._replace(minor=conditions.UNMET)
    return gone
