"""What the removal of a page means. The writer decides on removals, but cannot compare."""

from functools import cached_property

from turbo.compare import compare
from turbo.compare.code import api
from turbo.compare.judge import conditions
from turbo.model.journal_lines import Line
from turbo.model.pages import Version
from turbo.model.settings import Condition
from turbo.model.tracks import Track
from turbo.store import Store, versions
from turbo.store.run import Removal
from turbo.store.state import TrackState
from turbo.system.errors import contained


class Removals:
    """Those of one track in one run."""

    def __init__(self, store: Store, track: Track, state: TrackState) -> None:
        self._store, self._track, self._state = store, track, state

    def explained(self, gone: Removal, last: Line) -> Removal:
        """Say whether a package's removal breaks anything, and whether `when` makes it minor. Raises Failure.

        The removal of a track's only page is always told, since nothing is watched from then on.
        """
        objects, when = self._store.objects, self._track.settings.get("when")
        with contained(f"{last['path']}: the comparison"):
            if last.get("shape") == "api":
                gone = gone._replace(reason=api.removal(versions.units(objects, last) or ()))
            if not when or self._track.traits.has_one_page:
                return gone
            old = versions.load(objects, last)
            new = Version("\n", shape=old.shape)
            met = conditions.met(when, old, new, compare(old, new), tuple)
            reason = f"when: {met}" if met else conditions.faults_in_listing(when, old, old, lambda: self._vain)
        return gone._replace(reason=f"{gone.reason} ({reason})") if reason else gone._replace(minor=conditions.UNMET)

    @cached_property
    def _vain(self) -> list[Condition]:
        return conditions.in_vain(self._track.settings["when"], versions.of_pages(self._store, self._state))
