"""Random histories of a site, against the specification written as a few lines of Python."""

import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support import faults
from tests.support.project import Project
from tests.support.site import Site, html

NAMES = ["a", "b", "c"]
NAME = st.sampled_from(NAMES)
EVENT = st.one_of(
    st.tuples(st.sampled_from(["edit main", "edit side", "rename", "list or unlist"]), NAME),
    st.tuples(st.sampled_from([200, 404, 404, 500]), NAME),
    st.tuples(st.just("other rules"), NAME),
)
RUN = st.tuples(st.lists(EVENT, min_size=1, max_size=3), st.none() | st.integers(1, 12))


class World:
    """A site, followed by a sitemap track, and its page a by a url track too."""

    def __init__(self):
        self.texts = {name: {"main": 0, "side": 0} for name in NAMES}
        self.statuses = dict.fromkeys(NAMES, 200)
        self.endings = dict.fromkeys(NAMES, "")
        self.listed = set(NAMES)
        self.part = "main"

    def happen(self, what, name):
        if isinstance(what, int):
            self.statuses[name] = what
        elif what.startswith("edit"):
            self.texts[name][what.split()[1]] += 1
        elif what == "rename":
            self.endings[name] = "" if self.endings[name] else ".html"
        elif what == "list or unlist":
            self.listed ^= {name}
        else:
            self.part = "side" if self.part == "main" else "main"

    def publish(self, project, site):
        site.answers.clear()
        for name, path in [("a", "/alone"), *((name, f"/{name}{self.endings[name]}") for name in NAMES)]:
            body = html(*(f"<p id={part}>{part} {number}</p>" for part, number in self.texts[name].items()))
            site.serve(path, body, self.statuses[name], ETag=f'"{hash(body)}"')
        locations = "".join(
            f"<url><loc>{site.url}/{name}{self.endings[name]}</loc></url>" for name in sorted(self.listed)
        )
        sitemap = site.serve("/sitemap.xml", f"<urlset>{locations}</urlset>")
        project.configure(
            {"sitemap": sitemap}, {"name": "u", "url": f"{site.url}/alone"}, defaults={"select": f"#{self.part}"}
        )


class Model:
    def __init__(self):
        self.bodies, self.pages, self.misses, self.journal = {}, {}, {}, []

    def run(self, world):
        for path, body in self.bodies.items():
            self.store(path, body, world.part, "rules")
        self.read("u.md", "alone", world, "a")
        if any(world.statuses[name] == 200 for name in world.listed):  # else the sitemap counts as broken
            for name in NAMES:
                if name in world.listed:
                    self.read(f"t/{name}.md", name + world.endings[name], world, name)
                else:
                    self.remove(f"t/{name}.md")
            current = {"alone", *(name + world.endings[name] for name in world.listed)}
            self.misses = {address: count for address, count in self.misses.items() if address in current}
        else:
            for name in (name for name in world.listed if world.statuses[name] != 404):
                self.misses.pop(name + world.endings[name], None)

    def read(self, path, address, world, name):
        status = world.statuses[name]
        self.misses[address] = self.misses.get(address, 0) + 1 if status == 404 else 0
        if status == 200:
            self.store(path, dict(world.texts[name]), world.part, "source")
        elif self.misses[address] >= 2:
            self.remove(path)

    def store(self, path, body, part, cause):
        text = f"{part} {body[part]}\n"
        if self.pages.get(path) != text:
            self.journal.append((path, "changed" if path in self.pages else "added", cause))
        self.bodies[path], self.pages[path] = body, text

    def remove(self, path):
        if path in self.pages:
            del self.pages[path], self.bodies[path]
            self.journal.append((path, "removed", "source"))


@settings(
    max_examples=5 * faults.SOAK,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
@given(st.lists(RUN, min_size=6, max_size=6))
def test_the_history_is_what_the_specification_says(runs):
    site, world, model = Site(), World(), Model()
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        for events, crash in [([], None), *runs]:
            for event in events:
                world.happen(*event)
            world.publish(project, site)
            if crash:
                faults.tripped(project, "turbo-write", "turbo once", crash)
            # Whether a run that crashed has counted its 404 is open; after two more, it makes no difference.
            for _ in range(2 if crash and 404 in world.statuses.values() else 1):
                project.turbo("once", status=None)
                model.run(world)
            assert {path: project.page(path)["text"] for path in project.files()} == model.pages
            written = [(line["path"], line["change"], line["cause"]) for line in project.journal()]
            assert sorted(written, key=lambda line: line[0]) == sorted(model.journal, key=lambda line: line[0])
        faults.assert_sound(project)
    site.close()
