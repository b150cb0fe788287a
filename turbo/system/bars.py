"""tqdm's progress bar, set up for commands that fork and that end without Python's own cleaning up."""

import threading

from tqdm import tqdm

__all__ = ["tqdm"]

tqdm.monitor_interval = 0  # no thread, since converting forks
tqdm.set_lock(threading.RLock())  # from Python 3.14 on, its own is a named semaphore, which would be left behind
