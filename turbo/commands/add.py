"""Look at an address, a file or a folder, and add a track for it."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, cast

from turbo import config
from turbo.commands._arguments import Parser
from turbo.compare.summary import clipped, counted
from turbo.config import Config, editor
from turbo.features import lists
from turbo.features.add import discover
from turbo.fetch.web import Web
from turbo.model import tracks
from turbo.model.records import Record, Source, is_track, may_have_trouble
from turbo.model.tracks import Track
from turbo.pipeline import dry_run, pool, track_choice
from turbo.syntax import secrets, urls
from turbo.system import advice
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import complain, printable

SHOWN_LINES = 8
TRIED_PAGES = 3  # of a listing, until one can be read


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("address", metavar="URL|FILE")
    parser.add_argument("--name", help="call the track this")
    parser.add_argument("--select", action="append", metavar="SELECTOR", help="track only this part; may be repeated")
    parser.add_argument("--every", metavar="DURATION", help="how often to look, such as 30m or 1d")
    parser.flag("--dry-run", "show the track, and write nothing")
    options = parser.parse()
    configuration = editor.load_or_start(options.config)
    address = _as_written(options.address, configuration)
    select = options.select[0] if len(options.select or ()) == 1 else options.select
    keys = {key: value for key, value in (("select", select), ("every", options.every)) if value is not None}
    name = _name(options.name, options.address, configuration)
    web = dry_run.polite_web(configuration.places.state)
    is_module = os.path.isfile(os.path.join(options.address, "go.mod"))
    kind = "go" if is_module else "url" if urls.is_web(address) else "files"
    first = _track(configuration, {"name": name, kind: address, **keys})
    _refuse_duplicate(first, options.select, configuration)
    try:
        kind, source = discover.kind_of(first, web)
        entry = {"name": name, kind: address, **keys}
        track = _track(configuration, entry)
        _show(track, source, web)
    except Failure as failure:
        message = f"{first.key}: {failure}; nothing was added"
        if failure.code != "no-match":  # its advice is to tune the track, which does not exist yet
            message = advice.with_hint(message, failure.code, name, tracks.KINDS[kind].keys)
        raise Failure(message) from None
    is_one_page = track.traits.reads_anything and not track.traits.has_listing
    for what, url in discover.announced(track, source, web) if source and is_one_page else ():
        print(printable(f"The site announces a {what}, which `turbo add` can track too: {url}"))
    if not options.dry_run:
        configuration = editor.load_or_start(options.config)  # reading took a while
        editor.save(configuration.path, editor.with_tracks(configuration.text, [entry]))
    print(f"{'Would add' if options.dry_run else 'Added'} to {configuration.path}:\n{editor.entry(entry)}", end="")
    return 0


def _as_written(address: str, configuration: Config) -> str:
    """Return the address as turbo.yaml should have it. A relative path there starts at that file's folder."""
    if urls.is_web(address):
        if address != urls.without_login(address) and not secrets.names_in([address]):
            complain("warning: the login will stand in turbo.yaml; ${NAME} in its place is read from the environment")
        return urls.without_anchor(address)
    if not os.path.exists(address) and re.fullmatch(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?/[^@]*", address):
        raise Fatal(f"{address} is no file; a web address needs its scheme, as in https://{address}")
    if "://" in address or not os.path.exists(address):
        raise Fatal(f"{urls.without_login(address)} is no file and no web address like https://example.com/page")
    folder, name = os.path.split(os.path.abspath(address))
    path = os.path.relpath(os.path.join(os.path.realpath(folder), name), os.path.realpath(configuration.folder))
    return path if path.split("/")[0] in (".", "..") else f"./{path}"


def _name(wanted: str | None, address: str, configuration: Config) -> str:
    used = {track.name.casefold() for track in configuration.tracks}
    if wanted is not None and wanted.casefold() in used:
        raise Fatal(f'{configuration.path} has a track "{wanted}" already; choose another name')
    place = address if urls.is_web(address) else os.path.abspath(address)
    return track_choice.free_name(tracks.name_for(place), used) if wanted is None else wanted


def _track(configuration: Config, entry: dict[str, Any]) -> Track:
    """Return the track as it will be once it is written, with `defaults` applied."""
    text = editor.with_tracks(configuration.text, [entry])
    config.check_selectors(configuration)
    try:
        changed = config.parse(text, configuration.path)
        config.check_selectors(changed)
    except Fatal as error:  # its line is not in the file
        raise Fatal(str(error).removeprefix(str(configuration.path)).partition(": ")[2]) from None
    return changed.tracks[-1]


def _refuse_duplicate(new: Track, select: list[str] | None, configuration: Config) -> None:
    def place(track: Track) -> str:
        if urls.is_web(track.address):
            return urls.without_tracking(urls.without_anchor(track.key)).rstrip("/")
        return os.path.realpath(configuration.folder / os.path.expanduser(track.address))

    for track in configuration.tracks:
        if place(track) == place(new) and select in (None, track.settings.get("select")):
            raise Failure(f'the track "{track.name}" reads {new.key} already; --select can add another part of it')


def _show(track: Track, source: Source | None, web: Web) -> None:
    """Print the start of the track's first page, and what a user should know before the first run."""
    count = 0
    if source and not track.traits.has_listing:
        stream: Iterable[Record] = [source | {"kind": track.kind, "rules": track.rules}]
    else:
        stream = dry_run.fetch(track, web)
        opening = next(stream)
        count = len(opening.get("listing", ())) if is_track(opening) else 0
    record = _first_converted(stream)
    print(f"A {track.kind} track of {counted(count or len(record['pages']), 'page')}.")
    for page in record["pages"][:1]:
        # The start of a page with a margin is mostly its menu.
        start = dry_run.zones(page)[0] if dry_run.has_margin(page) else page["text"][:20_000].splitlines()
        lines = [line for line in start if line.strip()]
        for line in [*filter(None, [page["title"]]), *lines[:SHOWN_LINES], *(["…"] if lines[SHOWN_LINES:] else [])]:
            print(f"  | {printable(clipped(line, 110))}")
    for line in (*lists.in_words(record), *dry_run.zones_in_words(record)):
        print(printable(line))
    for trouble in dry_run.troubles(record):
        complain(track.name, trouble)
    if track.traits.is_crawl:
        most, gap = track.settings["max_pages"], track.settings["host_gap"]
        if count > most:
            complain(track.name, f"warning: only the first {most} are read; max_pages raises that")
        if (minutes := round(min(count, most) * gap / 60)) > 1:
            print(f"At one request every {gap}s (host_gap), reading them takes about {minutes} minutes.")


def _first_converted(stream: Iterable[Record]) -> Source:
    """Return the first source that can be read and converted. Raises the first failure if there is none."""
    errors = []
    for fetched in filter(may_have_trouble, islice(stream, TRIED_PAGES)):
        record = pool.converted(fetched) if fetched["type"] == "source" else fetched
        if record["type"] == "source" and "pages" in record:
            return record
        if "error" in record:
            errors.append(Failure(record["error"], code=cast(advice.Code, record.get("code", "other"))))
    raise errors[0] if errors else Failure("there is nothing to read")
