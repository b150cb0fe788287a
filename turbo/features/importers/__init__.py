"""Other trackers' files in; tracks, and what was left behind, out."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from turbo import config
from turbo.config import editor
from turbo.features.importers import changedetection, credentials, lists, urlwatch
from turbo.features.importers.jobs import Job
from turbo.model import tracks
from turbo.model.tracks import Track
from turbo.syntax import secrets
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure, Fatal

# A foreign file chooses the rest of a variable's name, and must not be able to choose one that is set already.
PREFIX = "TURBO_SECRET_"

_OUR_HEADERS = ("accept-encoding", "connection", "content-length", "host")


class Imported(NamedTuple):
    label: str
    track: dict[str, Any] | None
    notes: list[str]


def jobs_in(data: bytes, settings: str = "") -> list[Job]:
    """The format is told by the content. `settings` is the text of urlwatch's or webchanges' other file."""
    if data.startswith(b"PK"):
        jobs = changedetection.read_zip(data)
    elif (text := decode(data).strip("\ufeff")).lstrip().startswith("<"):
        jobs = lists.read_opml(data)
    elif "watching" in (store := changedetection.parsed(text)):
        jobs = changedetection.read(store, {})
    else:
        jobs = lists.read_lines(text) or urlwatch.read(text, settings)
    if not jobs:
        raise Failure("it holds no jobs of urlwatch, webchanges or changedetection.io, no OPML and no list of URLs")
    return jobs


def tracks_for(jobs: Iterable[Job], present: Sequence[Track] = ()) -> Iterator[Imported]:
    """A job that one of the present tracks already does gives none."""
    names = {track.name.casefold() for track in present}
    written = (text for one in present for text in (one.address, *one.settings.get("headers", {}).values()))
    variables = set(secrets.names_in(written))
    unclaimed = Counter(_blank(track.address) for track in present)
    seen = set()
    for job in jobs:
        title = "" if "://" in job.title else job.title
        label = f'{job.place} "{title[:60]}"' if title else job.place
        if not job.address:
            yield Imported(label, None, job.left)
            continue
        place, whole = (
            _blank(credentials.address(job.address, lambda *_: "${_}")),
            repr((job.address, job.settings, job.headers)),
        )
        if whole in seen:
            yield Imported(label, None, ["not imported: it repeats an earlier one"])
        elif unclaimed[place]:
            unclaimed[place] -= 1
            yield Imported(label, None, ["not imported: a track reads its address already"])
        else:
            name = _free(_slug(title) or tracks.name_for(job.address), names, "-")
            track, notes = _sound(*_track(job, name, variables))
            yield Imported(f"{job.place} ({name})" if track else label, track, notes)
        seen.add(whole)


def _blank(address: str) -> str:
    return re.sub(r"\$\{\w+\}", "${}", address.partition("#")[0]).rstrip("/")


def _slug(title: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower())
    return "-".join(words).encode()[:60].decode(errors="ignore").strip("-")


def _free(wanted: str, used: set[str], joint: str) -> str:
    """It is used from then on."""
    names = (wanted if number == 1 else f"{wanted}{joint}{number}" for number in range(1, len(used) + 2))
    name = next(name for name in names if name not in used)
    used.add(name)
    return name


def _track(job: Job, name: str, variables: set[str]) -> tuple[dict[str, Any], list[str]]:
    notes = list(job.left)

    def variable(word: str, meaning: str) -> str:
        chosen = _free(PREFIX + "_".join(re.findall("[A-Z0-9]+", f"{name} {word}".upper())), variables, "_")
        notes.append(f"set {chosen} to {meaning}")
        return f"${{{chosen}}}"

    track = {"name": name, job.kind: credentials.address(job.address, variable), **job.settings}
    if len(track.get("select", ())) == 1:
        track["select"] = track["select"][0]
    sent = {key: value for key, value in job.headers.items() if value.strip() and key.lower() not in _OUR_HEADERS}
    if headers := {key: credentials.header(key, value, variable) for key, value in sent.items()}:
        track["headers"] = headers
    return track, notes


def _sound(track: dict[str, Any], notes: list[str]) -> tuple[dict[str, Any] | None, list[str]]:
    """Less whatever would not load."""
    if _loads(track):
        return track, notes
    items = list(track.items())
    kept = dict(items[:2])
    if not _loads(kept):
        return None, ["not imported: its address is not valid"]
    for key, value in items[2:]:
        usable = [rule for rule in value if _loads(kept | {key: rule})] if isinstance(value, list) else value
        if usable and _loads(kept | {key: usable}):
            kept[key] = usable
        if kept.get(key) != value:
            notes.append(f"left behind: {'a part of ' * (key in kept)}{key}, which turbo cannot use as it is written")
    return kept, notes


def _loads(track: dict[str, Any]) -> bool:
    try:
        config.check_selectors(config.parse("tracks:\n" + editor.entry(track), Path("turbo.yaml")))
    except Fatal:
        return False
    return True
