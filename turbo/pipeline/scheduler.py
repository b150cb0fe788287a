"""The work of turbo-run: starting each track when it is due."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from turbo import config
from turbo.config import Config
from turbo.model import digests, schedule
from turbo.model.tracks import Track
from turbo.pipeline import published, track_choice
from turbo.store import Store
from turbo.system.errors import Fatal
from turbo.system.messages import complain
from turbo.system.programs import sibling

_RECHECK = 5  # seconds between two looks at a track that is due but still running


class _Started(NamedTuple):
    process: subprocess.Popen[bytes]
    time: float
    digest: str


class Scheduler:
    """Starts one `turbo once --due` for the tracks that are due together. No run waits for another."""

    def __init__(self, flag: str | None, names: list[str], flags: list[str], copies: Path) -> None:
        self._flag, self._names, self._flags, self._copies = flag, names, flags, copies
        self._children: list[subprocess.Popen[bytes]] = []
        self._started: dict[str, _Started] = {}
        self._looks: dict[str, float] = {}  # when each track's state is next worth reading
        self._soonest = self._last_step = 0.0
        self._digest_look = 0.0  # when the addresses' places are next worth reading
        self._digest_tried = (0.0, 0.0)  # the time of the last digest that was started, and when it was
        self._broken = self._basis = ""
        self._stamp: object = None
        loaded = self._load()
        loaded.named(names)  # only later may one of them have been dropped
        self._take(loaded)

    def step(self, now: float) -> None:
        """Follow edits to the configuration, and start whatever is due."""
        self._children = [child for child in self._children if child.poll() is None]
        if (stamp := track_choice.stamp(self._config)) != self._stamp:
            self._stamp = stamp
            self._reload()
        if now < self._last_step:  # the clock was set back
            self._looks, self._soonest = {}, 0
            self._digest_look, self._digest_tried = 0, (0, 0)
            self._started = {name: one._replace(time=0) for name, one in self._started.items()}
        self._last_step = now
        if now >= self._soonest:
            waking = [track for track in self._tracks if self._looks.get(track.name, 0) <= now]
            self._looks |= {track.name: self._next_look(track, now) for track in waking}
            if due := [track for track in waking if self._looks[track.name] <= now]:
                self._start(due, now)
            self._soonest = min((self._looks[track.name] for track in self._tracks), default=float("inf"))
        if (basis := published.basis(self._config)) != self._basis:  # this must not wait until a track is due
            self._basis, self._digest_look = basis, now + _RECHECK
            if published.is_wanted(self._config, self._store, after_run=False):
                self._spawn("publish", "--news")
        if now >= self._digest_look:
            self._send_digests(now)

    def stop(self) -> None:
        for child in self._children:
            child.terminate()
        for child in self._children:
            child.wait()

    def _next_look(self, track: Track, now: float) -> float:
        """Return when the track should next be looked at, which is `now` if it should be started."""
        summary, last = self._store.summary(track.name), self._started.get(track.name)
        if (due := schedule.next_run(track, summary, now)) > now:
            return min(due, now + 60)  # another run may fail it meanwhile, and so bring its time forward
        unfinished = last is not None and summary.get("ended", 0) < last.time
        if (last and unfinished and last.process.poll() is None) or self._store.locks.is_taken(track.name):
            return now + _RECHECK
        if last and unfinished and last.digest == track.digest:  # its run died; do not try again at full speed
            return last.time + min(schedule.RETRY, track.settings["every"])
        return now

    def _send_digests(self, now: float) -> None:
        """Publish if a digest is due. One that fails stays due, and is not tried again at full speed."""
        times, (tried, when) = published.digest_times(self._config, self._store, now), self._digest_tried
        passed = [due for due in times if due <= now]
        if passed and (max(passed) != tried or now >= when + schedule.RETRY):
            self._digest_tried = (max(passed), now)
            self._spawn("publish", "--news")
        self._digest_look = min([now + (_RECHECK if passed else 60), *(due for due in times if due > now)])

    def _start(self, due: list[Track], now: float) -> None:
        child = self._spawn("once", "--due", *self._flags, *(track.name for track in due))
        for track in due:
            self._started[track.name] = _Started(child, now, track.digest)
            self._looks[track.name] = now + _RECHECK

    def _spawn(self, *words: str) -> subprocess.Popen[bytes]:
        command = [sibling("patchwork-turbo"), *words, "--config", str(self._config.path)]
        environment = os.environ | {"TURBO_CONFIG_COPY": str(self._copy)}
        self._children.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment))
        return self._children[-1]

    def _load(self) -> Config:
        loaded = track_choice.load(self._flag)
        config.check_selectors(loaded)
        return loaded

    def _take(self, loaded: Config) -> None:
        named = track_choice.still_named(loaded, self._names)
        self._store, self._config = Store(loaded.places), loaded
        self._tracks = [track for track in named if not track.settings.get("paused")]
        self._looks, self._soonest = {}, 0
        # A file for each version, since runs that are under way still read theirs.
        self._copy = self._copies / f"{digests.short(loaded.text)}.yaml"
        if not self._copy.exists():
            self._copy.write_text(loaded.text, "utf-8")

    def _reload(self) -> None:
        try:
            self._take(self._load())
        except Fatal as error:
            if str(error) != self._broken:
                complain(f"{error}; the last good configuration stays in force")
            self._broken = str(error)
            with suppress(OSError, Fatal):  # URLs are still added and dropped
                self._take(track_choice.with_added(self._config))
        else:
            if self._broken:
                complain(f"{self._config.path} is sound again, and in force")
            self._broken = ""
