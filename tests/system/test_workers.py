import os
import re
import signal
import time

import pytest

from tests.support.pages import table
from turbo.system.errors import Failure
from turbo.system.workers import Worker

FAULTS = {
    "a pattern that never ends": (lambda: re.match("(a+)+$", "a" * 99 + "b"), "took over 0.5s"),
    "a bomb": (lambda: bytearray(1 << 34), "MB of memory"),
    "a crash": (lambda: os.kill(os.getpid(), signal.SIGKILL), "crashed"),
    "a bug": (lambda: {}["key"], "KeyError in test_workers.py"),
}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("work, message", **table(FAULTS))
def test_a_bad_job_fails_in_one_line(work, message):
    worker = Worker(work, seconds=0.5 if "took" in message else 60, memory=8 << 30)
    worker.start()
    with pytest.raises(Failure, match=message):
        worker.result()
    if worker.alive:
        worker.close()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_time_without_the_processor_does_not_count():
    worker = Worker(lambda: time.sleep(0.6) or "done", seconds=0.3, memory=8 << 30)
    worker.start()
    assert worker.result() == "done"
    worker.close()
