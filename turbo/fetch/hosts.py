"""What all processes know of a host: when it was last asked, whether it wants a rest, and its robots.txt."""

import json
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from turbo.model import digests
from turbo.system import files
from turbo.system.errors import Failure

LONGEST_REST = 24 * 3600
_LONGEST_QUEUE = 20  # turns; a later booking can only come from a clock that was set back
_REST = {"since", "until", "reason"}
_TYPES: dict[str, Any] = dict.fromkeys(("asked", "booked", "read", "since", "until"), int | float) | {"text": str}


class Hosts:
    """Without a folder, the state lasts as long as the process."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._memory: dict[str, dict[str, Any]] = {}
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
                if gap and not booked:
                    queue = state.get("booked", 0)
                    turn = max(turn, now, queue + gap if queue < now + _LONGEST_QUEUE * gap else 0)
                    state["booked"], booked = turn, True
                if turn <= now:
                    state["asked"] = now
                    return
            time.sleep(turn - now)
        raise Failure(reason, transient=True)

    def resting(self, host: str) -> str:
        """Why the host is to be left alone, if it is."""
        with self.edit(host) as state:
            return _resting(state, time.time())

    def answered(self, host: str) -> None:
        """The gap counts from here, so the host sees all of it however long connecting took."""
        with self.edit(host) as state:
            state["asked"] = time.time()

    def rest(self, host: str, seconds: float, reason: str) -> None:
        with self.edit(host) as state:
            now = time.time()
            until = now + min(seconds, LONGEST_REST)
            if not _resting(state, now) or state["rest"]["until"] < until:
                state["rest"] = {"since": now, "until": until, "reason": reason}

    @contextmanager
    def edit(self, name: str) -> Iterator[dict[str, Any]]:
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


def _resting(state: dict[str, Any], now: float) -> str:
    rest = state.get("rest")
    if rest and now < rest["since"]:  # the clock was set back, which must not make the rest last for days
        rest.update(since=now, until=now + rest["until"] - rest["since"])
    if rest and now < rest["until"]:
        return str(rest["reason"])
    state.pop("rest", None)
    return ""


def _parsed(data: bytes) -> dict[str, Any]:
    """A damaged file is forgotten: all that it held can be learnt again."""
    try:
        state = json.loads(data)
    except ValueError:
        return {}
    sound = _is_sound(state) and ("rest" not in state or (_is_sound(state["rest"]) and state["rest"].keys() >= _REST))
    return state if sound else {}


def _is_sound(fields: object) -> bool:
    return isinstance(fields, dict) and all(isinstance(fields[name], _TYPES.get(name, object)) for name in fields)
