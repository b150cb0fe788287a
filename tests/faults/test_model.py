"""Random histories of a site, against the specification written as a few lines of Python."""

import tempfile
from pathlib import Path

import yaml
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
    st.tuples(st.sampled_from(["other rules", "other rules", "noise", "rename the track", "prune"]), NAME),
)
STAGES = "turbo-convert --quiet | turbo-diff-note | turbo-write"
ONCE = f"turbo-fetch --stored | {STAGES} && turbo-fetch | {STAGES}"  # a crash ends all of it
RUN = st.tuples(st.lists(EVENT, min_size=1, max_size=3), st.none() | st.integers(1, 12))


class World:
    """A site, followed by a sitemap track, and by url tracks: a plainly, b with confirm, and c with a condition."""

    def __init__(self):
        self.texts = {name: {"main": 0, "side": 0} for name in NAMES}
        self.statuses = dict.fromkeys(NAMES, 200)
        self.endings = dict.fromkeys(NAMES, "")
        self.listed = set(NAMES)
        self.part = "main"
        self.noise = 0
        self.track = "t"

    def happen(self, what, name):
        if isinstance(what, int):
            self.statuses[name] = what
        elif what.startswith("edit"):
            self.texts[name][what.split()[1]] += 1
        elif what == "rename":
            self.endings[name] = "" if self.endings[name] else ".html"
        elif what == "list or unlist":
            self.listed ^= {name}
        elif what == "noise":
            self.noise += 1
        elif what == "other rules":
            self.part = "side" if self.part == "main" else "main"

    def publish(self, project, site):
        site.answers.clear()
        for name, path in [
            ("a", "/alone"),
            ("b", "/careful"),
            ("c", "/asking"),
            *((name, f"/{name}{self.endings[name]}") for name in NAMES),
        ]:
            body = html(*(f"<p id={part}>{part} {number}</p>" for part, number in self.texts[name].items()))
            body += f"<script>{self.noise}</script>"
            site.serve(path, body, self.statuses[name], ETag=f'"{hash(body)}"')
        locations = "".join(
            f"<url><loc>{site.url}/{name}{self.endings[name]}</loc></url>" for name in sorted(self.listed)
        )
        sitemap = site.serve("/sitemap.xml", f"<urlset>{locations}</urlset>")
        project.configure(
            {"name": self.track, "sitemap": sitemap},
            {"name": "u", "url": f"{site.url}/alone"},
            {"name": "v", "url": f"{site.url}/careful", "confirm": True},
            {"name": "w", "url": f"{site.url}/asking", "when": {"contains": "[13579]$"}},
            defaults={"select": f"#{self.part}"},
        )

    def rename_track(self, project, crash):
        other = "s" if self.track == "t" else "t"
        faults.tripped(project, "turbo-rename", f"turbo rename {self.track} {other}", 2 * (crash or 0))
        self.track = yaml.safe_load((project.root / "turbo.yaml").read_text())["tracks"][0]["name"]


class Model:
    def __init__(self):
        self.bodies, self.pages, self.misses, self.journal = {}, {}, {}, []
        self.held = []  # the texts that the runs since v.md's last good look have seen

    def run(self, world):
        for path, body in self.bodies.items():
            self.store(path, body, world.part, "rules")
        self.read("u.md", "alone", world, "a")
        self.read("w.md", "asking", world, "c")
        if not self.holds(world):
            self.read("v.md", "careful", world, "b")
        if any(world.statuses[name] == 200 for name in world.listed):  # else the sitemap counts as broken
            for name in NAMES:
                if name in world.listed:
                    self.read(f"t/{name}.md", name + world.endings[name], world, name)
                else:
                    self.remove(f"t/{name}.md")
            current = {"alone", "careful", "asking", *(name + world.endings[name] for name in world.listed)}
            self.misses = {address: count for address, count in self.misses.items() if address in current}
        else:
            for name in (name for name in world.listed if world.statuses[name] != 404):
                self.misses.pop(name + world.endings[name], None)

    def holds(self, world):
        if world.statuses["b"] != 200:
            return False
        text = f"{world.part} {world.texts['b'][world.part]}\n"
        waits = self.pages.get("v.md", text) != text and self.held[-1:] != [text] and len(self.held) < 2
        self.held = [*self.held, text] if waits else []
        self.misses["careful"] = 0
        return waits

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
            turns_odd = is_odd(text) and not is_odd(self.pages.get(path, "0"))
            is_first = all(line[0] != path for line in self.journal)
            is_minor = path == "w.md" and cause == "source" and not turns_odd and not is_first
            self.journal.append((path, "changed" if path in self.pages else "added", cause, is_minor))
        self.bodies[path], self.pages[path] = body, text

    def remove(self, path):
        if path in self.pages:
            del self.pages[path], self.bodies[path]
            self.journal.append((path, "removed", "source", False))
            self.held = [] if path == "v.md" else self.held


def is_odd(text):
    return int(text.split()[-1]) % 2 == 1


def as_named_first(path):
    return path.replace("s/", "t/")


@settings(
    max_examples=4 * faults.SOAK,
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
            if any(what == "rename the track" for what, _ in events):
                world.rename_track(project, crash)
            if any(what == "prune" for what, _ in events):
                faults.tripped(project, "turbo-prune", "turbo prune --before 2999", crash or 0)
            world.publish(project, site)
            if crash:
                faults.tripped(project, "turbo-write", ONCE, crash)
            # Whether a run that crashed has counted is open; after two more, it makes no difference.
            for _ in range(2 if crash else 1):
                project.turbo("once", status=None)
                model.run(world)
            assert {as_named_first(path): project.page(path)["text"] for path in project.files()} == model.pages
            lines = [line for line in project.journal() if line.keys().isdisjoint(["renamed_from", "renamed_to"])]
            written = [(as_named_first(line["path"]), line["change"], line["cause"], "minor" in line) for line in lines]
            assert sorted(written, key=lambda line: line[0]) == sorted(model.journal, key=lambda line: line[0])
        faults.assert_sound(project)
    site.close()
