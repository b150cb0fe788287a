"""What all processes know of a host: when it was last asked, whether it wants a rest, and its robots.txt."""

import json
import math
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from turbo.model import digests, field_types
from turbo.system import files
from turbo.system.errors import Failure

LONGEST_REST = 24 * 3600
_LONGEST_QUEUE = 20  # turns; a later booking can only come from a clock that was set back


class Rest(TypedDict):
    """A time for which a host is left alone. Times are in seconds since 1970."""

    since: float  # when it began
    until: float  # when it ends
    reason: str  # the error of every request until then


class HostState(TypedDict, total=False):
    """The file of a host, or that of its robots.txt."""

    asked: float  # when the last request began or was answered
    booked: float  # the last turn that a process has booked
    rest: Rest  # while it lasts
    read: float  # when robots.txt was read
    text: str  # what robots.txt said then


_TYPES = field_types.of(HostState, Rest)


class Hosts:
    """The state of all hosts. Without a folder, it lasts as long as the process."""

    def __init__(self, folder: Path | None) -> None:
        self.last_turn = math.inf  # the latest that is worth waiting for, in seconds since 1970
        self._folder = folder
        self._memory: dict[str, HostState] = {}
        self._lock = threading.Lock()

    def wait_turn(self, host: str, gap: float) -> None:
        """Book a turn, so that processes alternate, then check it, since an earlier turn may have started late."""
        booked = False
        while True:
            with self.edit(host) as state:
                now = time.time()
                if reason := _resting(state, now):
                    break
                state["asked"] = min(state.get("asked", 0), now)
                turn = state["asked"] + gap
                if turn > max(now, self.last_turn):
                    wait = f"{host} is asked only once in {gap:g} seconds, so reading this takes too long for a preview"
                    raise Failure(wait, code="long-wait", transient=True)
                if gap and not booked:
                    queue = state.get("booked", 0)
                    turn = max(turn, now, queue + gap if queue < now + _LONGEST_QUEUE * gap else 0)
                    state["booked"], booked = turn, True
                if turn <= now:
                    state["asked"] = now
                    return
            time.sleep(turn - now)
        raise Failure(reason, code="slow-down", transient=True)

    def resting(self, host: str) -> str:
        """Return why the host is to be left alone, if it is."""
        with self.edit(host) as state:
            return _resting(state, time.time())

    def answered(self, host: str) -> None:
        """Start the gap now, so that the host sees all of it however long connecting took."""
        with self.edit(host) as state:
            state["asked"] = time.time()

    def rest(self, host: str, seconds: float, reason: str) -> None:
        with self.edit(host) as state:
            now = time.time()
            until = now + min(seconds, LONGEST_REST)
            if not _resting(state, now) or state["rest"]["until"] < until:
                state["rest"] = {"since": now, "until": until, "reason": reason}

    @contextmanager
    def edit(self, name: str) -> Iterator[HostState]:
        """Lock a state, and save what the caller changes in it."""
        if self._folder is None:
            with self._lock:
                yield self._memory.setdefault(name, {})
            return
        with files.locked(_path(self._folder, name)) as descriptor:
            old = os.pread(descriptor, os.fstat(descriptor).st_size, 0)
            state = _parsed(old)
            yield state
            new = json.dumps(state).encode()
            if new != old.rstrip():
                os.pwrite(descriptor, new.ljust(len(old) - 1) + b"\n", 0)  # in place: the lock is on this file


@lru_cache(maxsize=1024)
def _path(folder: Path, name: str) -> Path:
    safe = name if re.fullmatch(r"\w[\w.:@-]{0,200}", name, re.ASCII) else digests.short(name)
    return folder / f"{safe.replace(':', '_')}.json"


def _resting(state: HostState, now: float) -> str:
    rest = state.get("rest")
    if rest and now < rest["since"]:  # the clock was set back, which must not make the rest last for days
        rest["since"], rest["until"] = now, now + rest["until"] - rest["since"]
    if rest and now < rest["until"]:
        return str(rest["reason"])
    state.pop("rest", None)
    return ""


def _parsed(data: bytes) -> HostState:
    """Return the state in a file. A damaged one is forgotten, since all that it held can be learnt again."""
    try:
        state: HostState = json.loads(data)
    except ValueError:
        return {}
    if not isinstance(state, dict) or field_types.mistyped(state, _TYPES):
        return {}
    rest = state.get("rest")
    is_rest_sound = rest is None or (Rest.__required_keys__ <= rest.keys() and not field_types.mistyped(rest, _TYPES))
    return state if is_rest_sound else {}
