"""Whether `turbo log` for one page, and `turbo show`, slow down as the history grows."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.bench.journals import fabricate
from tests.support.project import Project

SIZES = (10_000, 100_000)
COMMANDS = ("log page7", "show page7", "show page7 -r 8", "show page7 --date 2020-10-01")
GOAL = 2
ROUNDS = 7


def seconds(project, command):
    start = time.perf_counter()
    assert project.turbo(*command.split()).stdout
    return time.perf_counter() - start


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        projects = [Project(Path(folder, str(size))) for size in SIZES]
        for project, size in zip(projects, SIZES, strict=True):
            fabricate(project.root, size)
            print(f"building the index of {size:,} revisions, once: {seconds(project, COMMANDS[0]):.1f} s (no goal)")
        ratios = []
        for command in COMMANDS:
            rounds = [[seconds(project, command) for project in projects] for _ in range(ROUNDS)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            ratios.append(large / small)
            print(
                f"turbo {command}: {small * 1000:.0f} ms with {SIZES[0]:,} revisions, {large * 1000:.0f} ms with"
                f" {SIZES[1]:,}: {ratios[-1]:.2f} times (goal: at most {GOAL})"
            )
    return max(ratios) <= GOAL


if __name__ == "__main__":
    sys.exit(not main())
