"""The CPU time of `turbo feeds` after each of 100 tracks has changed once, with a short history and with long ones."""

import json
import resource
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.bench import journals
from tests.bench.measuring import at_most, folder
from turbo.model.places import Places
from turbo.store import Store
from turbo.system import clock

TRACKS = 100
HISTORIES = (2, 41, 200)  # revisions of each track
ROUNDS = 3
GOAL = 2


def main() -> bool:
    short, *longer = costs = list(map(_measure, HISTORIES))
    for revisions, seconds in zip(HISTORIES, costs, strict=True):
        print(f"{TRACKS} new entries at {revisions} revisions each: {seconds:.2f} s of CPU")
    return at_most("the longer histories against the short one", max(longer) / short, GOAL)


def _measure(revisions):
    with folder() as project:
        urls = {f"page{n}": f"https://www.host{n % 10}.example/legal/{n}" for n in range(TRACKS)}
        project.configure(*({"name": name, "url": url} for name, url in urls.items()), feeds={"folder": "site"})
        store = Store(Places(project.state, project.out))
        store.prepare()
        _revise(store, urls, range(revisions - 1))
        project.run("turbo-feeds")
        times = []
        for version in range(revisions - 1, revisions - 1 + ROUNDS):
            _revise(store, urls, [version])
            before = _cpu()
            project.run("turbo-feeds")
            times.append(_cpu() - before)
            newest = json.loads((project.root / "site/track/page0.json").read_bytes())["items"][0]
            assert f">{version}</ins>" in newest["content_html"]
        return statistics.median(times)


def _revise(store, urls, versions):
    for version in versions:
        first, objects = store.journal.last_revision() + 1, journals.wording(store, version)
        time, lines = clock.from_seconds(journals.START + 3600 * version), []
        for number, (name, url) in enumerate(urls.items(), first):
            previous = max(number - TRACKS, 0)
            lines.append(journals.line_of((name, "url", f"{name}.md", url), time, previous, version - 1, *objects))
        with store.journal.locked():
            store.journal.append(lines)


def _cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    sys.exit(not main())
