"""Jobs become the entries of `tracks` and `notify`: named, without their secrets, and sure to load."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from turbo import config
from turbo.config import editor
from turbo.features.importers import credentials
from turbo.features.importers.credentials import Variable
from turbo.features.importers.jobs import Entry, Job, Recipient
from turbo.model import tracks
from turbo.syntax import secrets, urls
from turbo.system.errors import Fatal

# A foreign file chooses the rest of a variable's name, and must not be able to choose one that is set already.
PREFIX = "TURBO_SECRET_"

_OUR_HEADERS = ("accept-encoding", "connection", "content-length", "host")
_REQUEST_KEYS = ("post", "via")  # without one of these, a track would watch something else
_DIVISIBLE_KEYS = ("ignore", "ignore_text")  # a part of any other list would hide changes that the job told


class Import(NamedTuple):
    tracks: list[Entry]
    notify: list[Entry]
    notes: list[tuple[str, str]]  # the job or address that each is about, and its text


def of_jobs(jobs: Iterable[Job], present: config.Config) -> Import:
    """Return what the jobs add to a configuration. A job that one of its tracks already does adds nothing."""
    result = Import([], [], [])
    names = {track.name.casefold() for track in present.tracks}
    variables = {name.casefold() for name in re.findall(rf"{PREFIX}\w+", present.text)}
    audiences: dict[Recipient, list[str]] = {}
    for job in _without_repeats(jobs, present):
        title = "" if "://" in job.title else job.title
        label = f'{job.place} "{title[:60]}"' if title else job.place
        if job.address:
            name = _slug(title) or ("command" if job.command else tracks.name_for(job.address))
            name = _free(name, names, "-")
            if track := _loadable(_track(job, name, _variables(name, variables, job.notes)), job):
                label = f"{job.place} ({name})"
                result.tracks.append(track)
                for recipient in dict.fromkeys(job.recipients):
                    audiences.setdefault(recipient, []).append(name)
        left = [f"left behind: {', '.join(dict.fromkeys(job.left))}"] if job.left else []
        result.notes.extend((label, note) for note in dict.fromkeys(left + job.notes))
    for recipient, told in audiences.items():
        notes: list[str] = []
        # The tracks are always named, since an address hears of a private one only then.
        result.notify.append({"to": _address(recipient, _variables("notify", variables, notes)), "tracks": told})
        result.notes.extend(("notify", note) for note in notes)
    return result


def _without_repeats(jobs: Iterable[Job], present: config.Config) -> Iterator[Job]:
    """Yield the jobs, of which those are refused that repeat another job or a present track."""
    unclaimed = Counter(_comparable(track.address) for track in present.tracks)
    seen = set()
    for job in jobs:
        place = _comparable(credentials.address(job.address, lambda *_: "${_}"))
        request = job.address, job.curl_method, job.headers, job.body, job.login
        whole = repr((request, job.kind, job.settings, job.recipients))
        if job.address and whole in seen:
            job.refuse("it repeats an earlier one")
        elif job.address and unclaimed[place]:
            unclaimed[place] -= 1
            job.refuse("a track reads its address already")
        seen.add(whole)
        yield job


def _comparable(address: str) -> str:
    return re.sub(r"\$\{\w+\}", "${}", urls.without_anchor(address)).rstrip("/")


def _slug(title: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower())
    return "-".join(words).encode()[:60].decode(errors="ignore").strip("-")


def _free(wanted: str, used: set[str], joint: str) -> str:
    """Return the wanted name, with a number if it is taken, and add it to `used`, which is casefolded."""
    names = (wanted if number == 1 else f"{wanted}{joint}{number}" for number in range(1, len(used) + 2))
    name = next(name for name in names if name.casefold() not in used)
    used.add(name.casefold())
    return name


def _variables(owner: str, used: set[str], notes: list[str]) -> Variable:
    """Return a function that names a new variable for one of the owner's secrets, and notes what to set it to."""

    def variable(word: str, meaning: str) -> str:
        chosen = _free(PREFIX + "_".join(re.findall("[A-Z0-9]+", f"{owner} {word}".upper())), used, "_")
        notes.append(f"set {chosen} to {meaning}")
        return f"${{{chosen}}}"

    return variable


def _track(job: Job, name: str, variable: Variable) -> Entry:
    track = {"name": name, job.kind: credentials.address(urls.without_anchor(job.address), variable), **job.settings}
    for key in ("select", "when"):
        if len(track.get(key, ())) == 1:
            track[key] = track[key][0]
    if job.command:
        track["via"] = credentials.shell_words(job.command, variable)
    content_type = job.headers.get("Content-Type", "").partition("${")[0]
    if job.curl_method:
        track["via"] = credentials.curl_words(job.curl_method, job.body, content_type, variable)
    elif job.body is not None:
        track["post"] = credentials.post(job.body, content_type, variable)
    if job.login:
        page, fields = job.login
        form = {key: variable(key, f"the field {key} of its login") for key in fields}
        track["login"] = {"url": credentials.address(page, variable), "form": form}
    unsent = [*_OUR_HEADERS, "content-type"] if job.curl_method or job.body is not None else _OUR_HEADERS
    sent = {key: value for key, value in job.headers.items() if value.strip() and key.lower() not in unsent}
    if headers := {key: credentials.header(key, value, variable) for key, value in sent.items()}:
        track["headers"] = headers
    if "ignore_text" in track:
        job.notes.append("check its ignore_text, which was written for other text than turbo's")
    return track


def _address(recipient: Recipient, variable: Variable) -> str:
    address = recipient.address
    for word in secrets.names_in([address]):
        address = address.replace(f"${{{word}}}", variable(word, f"the {word} of {recipient.origin}"))
    return address


def _loadable(track: Entry, job: Job) -> Entry | None:
    """Return the track without the keys that would not load, and name those in the job."""
    if _loads(track):
        return track
    items = list(track.items())
    kept = dict(items[:2])
    if not _loads(kept | {key: track[key] for key in _REQUEST_KEYS if key in track}):
        job.refuse("its address or request is not valid")
        return None
    for key, value in sorted(items[2:], key=lambda item: item[0] not in _REQUEST_KEYS):
        usable = [rule for rule in value if _loads(kept | {key: rule})] if key in _DIVISIBLE_KEYS else value
        if usable != [] and _loads(kept | {key: usable}):
            kept[key] = usable
        if kept.get(key) != value:
            job.notes.append(f"left behind: {'a part of ' * (key in kept)}{key}, which this track cannot use")
    return kept


def _loads(track: Entry) -> bool:
    try:
        config.check_selectors(config.parse("tracks:\n" + editor.entry(track), Path("turbo.yaml")))
    except Fatal:
        return False
    return True
