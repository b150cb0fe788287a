"""State folders with a long history, made in seconds, for benchmarks to read."""

import json
import random
from pathlib import Path

from turbo.model import digests
from turbo.model.places import Places
from turbo.store import Store, recovery
from turbo.store.out import Out
from turbo.system import clock, compression

START = 1_600_000_000
SITES, PAGES_PER_SITE, SINGLE_PAGES = 10, 40, 100
_WORDINGS = 50


def fabricate(folder: Path, revisions: int) -> Store:
    """Writes turbo.yaml, .turbo and out/.

    The url tracks page0 to page99 lie on www.host0.example to www.host9.example, and the sitemaps site0 to site9, of
    40 pages each, on docs.host0.example and so on. Each page starts with a baseline; then one of them changes every
    ten minutes. The versions share fifty sets of objects.
    """
    store = Store(Places(folder / ".turbo", folder / "out"))
    store.prepare()
    tracks = [
        {"name": f"page{n}", "url": f"https://www.host{n % SITES}.example/legal/{n}"} for n in range(SINGLE_PAGES)
    ]
    pages = [(track["name"], "url", f"{track['name']}.md", track["url"]) for track in tracks]
    for site in range(SITES):
        root = f"https://docs.host{site}.example"
        tracks.append({"name": f"site{site}", "sitemap": f"{root}/sitemap.xml"})
        names = (f"part{n % 4}/page{n}" for n in range(PAGES_PER_SITE))
        pages += [(f"site{site}", "sitemap", f"site{site}/{name}.md", f"{root}/{name}") for name in names]
    (folder / "turbo.yaml").write_text(json.dumps({"timezone": "UTC", "tracks": tracks}, indent=1))
    wordings = [wording(store, days) for days in range(_WORDINGS)]
    chance, last, lines = random.Random(1), {}, []
    for number in range(1, revisions + 1):
        page = pages[number - 1] if number <= len(pages) else chance.choice(pages)
        previous, days = last.get(page, (0, 0))
        last[page] = (number, (days + 1) % _WORDINGS)
        lines.append(line_of(page, clock.from_seconds(START + 600 * number), previous, days, *wordings[last[page][1]]))
    with store.journal.locked():
        store.journal.append(lines)
    with recovery.committing(store, _Latest(store, {number for number, _ in last.values()})):
        return store


class _Latest(Out):
    """Writes each page once."""

    def __init__(self, store, revisions):
        super().__init__(store, print)
        self._revisions = revisions

    def write(self, state, key, line=None, text=None):
        if line["revision"] in self._revisions:
            super().write(state, key, line, text)


def wording(store, days):
    blocks = [f"Clause {n} binds both parties for as long as the service is offered to anyone." for n in range(40)]
    blocks[20] = f"Either party may end this agreement with {days} days of notice."
    contents = {
        "text": "\n\n".join(blocks) + "\n",
        "units": json.dumps([{"kind": "paragraph", "text": block, "section": "Termination"} for block in blocks]),
        "source": "<main>" + "".join(f"<p>{block}</p>\n" for block in blocks) + "</main>",
    }
    names = {role: digests.of_bytes(content.encode()) for role, content in contents.items()}
    for role, content in contents.items():
        path = store.objects.path(names[role])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(compression.pack(content.encode()))
    return names, len(contents["source"])


def line_of(page, time, previous, days, names, size):
    track, kind, path, url = page
    when = clock.shown(time, "UTC")
    origin = {
        "key": url,
        "url": url,
        "content_type": "text/html",
        "bytes": size,
        "rules": digests.of_settings(kind, {}),
    }
    return {
        "time": time,
        "track": track,
        "kind": kind,
        "path": path,
        "change": "changed" if previous else "added",
        "cause": "source",
        "baseline": not previous,
        "note": f"Changed on {when}: 1 block changed." if previous else f"First seen on {when}.",
        "detail": f'Termination: "{days}" → "{(days + 1) % _WORDINGS}"' if previous else "",
        "lines_added": 1 if previous else 79,
        "lines_removed": 1 if previous else 0,
        "title": "Terms of service",
        "source": url,
        "private": False,
        "key": url if kind == "sitemap" else "",
        "shape": "blocks",
        **({"previous": previous} if previous else {}),
        "origin": origin,
        "objects": names,
    }
