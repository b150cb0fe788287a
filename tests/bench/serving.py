"""Feeds, the timeline and a search as the history grows, and under many clients while a run writes."""

import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import requests

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.bench.journals import fabricate
from tests.support.project import Project
from tests.support.server import Client, serve
from tests.support.site import Site, html

SIZES = (10_000, 100_000)
SEARCH, HITS = "/?q=arbitration", 5
PATHS = ("/feeds/all", "/feeds/domain/host3.example", "/", SEARCH)
CLIENTS, TRACKS, RUNS = 50, 20, 3


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        return all([growth(Path(folder)), crowd(Path(folder) / "crowd")])


def growth(folder):
    """The two servers are asked in turn, so that a busy machine slows both."""
    with closing(Project(folder / "small")) as small, closing(Project(folder / "large")) as large:
        for project, size in zip((small, large), SIZES, strict=True):
            plant_rare_word(fabricate(project.root, size).journal.path)
        servers, held = [serve(small), serve(large)], True
        first = [seconds(server, "/") for server in servers]
        print(f"first request, which builds the index: {first[0]:.1f} s and {first[1]:.1f} s")
        first = [seconds_until_all_is_found(server) for server in servers]
        print(f"first search, which builds its index: {first[0]:.1f} s and {first[1]:.1f} s")
        for path in PATHS:
            rounds = [[seconds(server, path) for server in servers] for _ in range(21)]
            few, many = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"{path}: {few * 1000:.0f} ms with {SIZES[0]:,} revisions, {many * 1000:.0f} ms with {SIZES[1]:,};"
                f" {many / few:.2f} times (goal: at most 2)"
            )
            held &= many <= 2 * few
        return held


def plant_rare_word(journal):
    """Put it into a few details that are spread over the history. It is as long as the word that it replaces."""
    lines = journal.read_bytes().splitlines(keepends=True)
    for part in range(HITS):
        at = (2 * part + 1) * len(lines) // (2 * HITS)
        lines[at] = lines[at].replace(b"Termination", b"Arbitration")
    journal.write_bytes(b"".join(lines))


def seconds_until_all_is_found(server):
    start = time.perf_counter()
    while (page := server.page(SEARCH)).cssselect(".notice[role=status]"):  # the index is not whole yet
        pass
    assert len(page.cssselect(".revisions li")) == HITS
    return time.perf_counter() - start


def seconds(server, path):
    start = time.perf_counter()
    server.get(path).raise_for_status()
    return time.perf_counter() - start


def crowd(folder):
    with closing(Project(folder)) as project, closing(Site()) as site:
        project.configure(*({"name": f"t{n}", "url": f"{site.url}/?{n}"} for n in range(TRACKS)))
        server, done = serve(project), threading.Event()
        with ThreadPoolExecutor(CLIENTS) as pool:
            polls = [pool.submit(poll, Client(server.url), done) for _ in range(CLIENTS)]
            try:
                for run in range(RUNS):
                    site.serve("/?*", html(f"Notice is {run} days."))
                    project.turbo("once")
            finally:
                done.set()
        answers = [good for one in polls for good in one.result()]
        errors, entries = answers.count(False), len(server.feed("/feeds/all").entries)
        print(
            f"{CLIENTS} clients during {RUNS} runs: {errors} errors in {len(answers)} requests (goal: 0);"
            f" {entries} entries (goal: {TRACKS * (RUNS - 1)})"
        )
        return not errors and entries == TRACKS * (RUNS - 1)


def poll(client, done):
    answers = []
    while not done.is_set():
        for path in ("/feeds/all", "/", "/feeds/track/t0?format=json", "/tracks"):
            try:
                answers.append(client.get(path).status_code == 200)
            except requests.RequestException:
                answers.append(False)
    return answers


if __name__ == "__main__":
    sys.exit(not main())
