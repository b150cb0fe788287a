"""What 1,000 tracks cost while none is due."""

import os
import sys
import time
from pathlib import Path

from tests.bench.measuring import at_most, cost, folder, hosts
from tests.bench.scale import tracks

WATCHED = 20  # seconds


def cpu_seconds(pid):
    """Of the process and the children that it has waited for."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def main() -> bool:
    with folder() as project, hosts(10) as sites:
        project.configure(*tracks(sites, 1000))
        project.turbo("once")
        bare = min(cost(project, sys.executable, "-S", "-c", "pass").seconds for _ in range(15))
        due = min(cost(project, "turbo", "once", "--due").seconds for _ in range(15))
        quick = at_most(f"once --due, {due * 1000:.0f} ms, over a bare python, {bare * 1000:.0f} ms", due / bare, 20)
        running = project.start("turbo", "run")
        time.sleep(3)
        before = cpu_seconds(running.pid)
        time.sleep(WATCHED)
        return (
            at_most("an idle turbo run, percent of a core", 100 * (cpu_seconds(running.pid) - before) / WATCHED, 1)
            and quick
        )
