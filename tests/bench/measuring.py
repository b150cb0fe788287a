"""The wall time and peak memory of a command, and figures beside their goals."""

import re
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.project import Project
from tests.support.site import Site


class Cost(NamedTuple):
    seconds: float
    kilobytes: int  # the peak of the proportional set size, summed over the processes
    output: str


def cost(project, *command):
    peak, over = [0], threading.Event()

    def sample():
        while not over.wait(0.05):
            peak[0] = max(peak[0], _kilobytes(process.pid))

    start = time.perf_counter()
    process = project.start(*command, stderr=subprocess.STDOUT)
    threading.Thread(target=sample, daemon=True).start()
    output = process.communicate()[0]
    seconds = time.perf_counter() - start
    over.set()
    assert process.returncode == 0, output[-500:]
    return Cost(seconds, peak[0], output)


def at_most(what, value, goal):
    print(f"{what}: {value:.2f} (goal: at most {goal}){'' if value <= goal else ' MISSED'}", flush=True)
    return value <= goal


def at_least(what, value, goal):
    print(f"{what}: {value:.1f} (goal: at least {goal}){'' if value >= goal else ' MISSED'}", flush=True)
    return value >= goal


@contextmanager
def folder():
    with tempfile.TemporaryDirectory() as root:
        project = Project(Path(root))
        yield project
        project.close()


@contextmanager
def hosts(count):
    sites = [Site(f"127.0.0.{number + 1}") for number in range(count)]
    yield sites
    for site in sites:
        site.close()


def _kilobytes(pid):
    try:
        own = re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
    except OSError:
        return 0
    return (int(own[1]) if own else 0) + sum(map(_kilobytes, children))
