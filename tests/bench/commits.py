"""The thousandth commit into a repository against the hundredth, each as a whole run of turbo-commit."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.support.project import Project
from tests.support.repositories import History, Repository

GOAL = 2
RUNS = 9
CLAUSES = b"<p>This clause binds both parties for as long as the service is offered to anyone.</p>\n" * 100


def main() -> bool:
    holds = True
    for kind in ("svn", "git"):
        with tempfile.TemporaryDirectory() as folder:
            hundredth, thousandth = _measure(kind, Path(folder))
        ratio = thousandth / hundredth
        print(
            f"{kind}: the 100th commit {hundredth * 1000:.0f} ms, the 1000th {thousandth * 1000:.0f} ms: "
            f"{ratio:.2f} times (goal: at most {GOAL})"
        )
        holds &= ratio <= GOAL
    return holds


def _measure(kind, folder):
    """The median of the runs around each mark. The two take turns, so that a busy moment slows both."""
    projects = {mark: _filled(kind, folder / str(mark), mark - RUNS // 2 - 1) for mark in (100, 1000)}
    times = {mark: [] for mark in projects}
    for _ in range(RUNS):
        for mark, project in projects.items():
            revision = _revise(History(project.root))
            start = time.perf_counter()
            said = project.run("turbo-commit").stdout
            times[mark].append(time.perf_counter() - start)
            assert said == f"r: committed revision {revision}\n"
    return map(statistics.median, times.values())


def _filled(kind, folder, revisions):
    project = Project(folder)
    project.configure(repositories=[Repository(kind, folder / "repository").entry])
    history = History(folder)
    for _ in range(revisions):
        if _revise(history) % 100 == 0:
            project.run("turbo-commit")
    project.run("turbo-commit")
    return project


def _revise(history):
    """A 9 KB page. Every fifth revision adds one, and the others edit the first, so both grow."""
    number = history.store.journal.last_revision() + 1
    page = 0 if number % 5 else number
    data = CLAUSES + b"<p>Version %d</p>\n" % number
    return history.add(data, f"https://example.com/legal/{page}", f"page{page}")["revision"]


if __name__ == "__main__":
    sys.exit(not main())
