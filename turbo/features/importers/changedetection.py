"""The datastore of changedetection.io, or a backup of it: a file for each watch, or in older ones one for all."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from turbo.features.importers import changedetection_watches as watches
from turbo.features.importers.jobs import (
    Foreign,
    Job,
    Recipient,
    json_object,
    mapping_of,
    other_keys,
    text_of,
    texts_of,
)
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

MAX_UNPACKED = 100 << 20  # of the files that are read; snapshots are not
SETTINGS_FILES = ("changedetection.json", "url-watches.json")  # an upgraded installation has both, and the first wins

_WANTED = re.compile(r"(?:changedetection|url-watches|watch|tag|restock_diff)\.json|headers(?:-\w*)?\.txt")
_OWN_SCHEMES = re.compile(r"(?:get|post|put|delete|patch|head)s?://")  # these are not Apprise's
_CARRIED_SETTINGS = (
    "all_paused", "all_muted", "fetch_backend", "global_ignore_text", "global_subtractive_selectors", "tags",
    "notification_urls", "scheduler_timezone_default", "time_between_check", "time_schedule_limit", "timeout",
    "ignore_whitespace", "strip_ignored_lines",
)  # fmt: skip
_PROGRAM_SETTINGS = re.compile(r"ui|pager_size|password|base_url|schema_version|workers|(?:api|rss|shared_diff)_.*")


def read_zip(data: bytes) -> list[Job]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as backup:
            wanted = [one for one in backup.infolist() if _WANTED.fullmatch(one.filename.rpartition("/")[2])]
            _check_size(one.file_size for one in wanted)
            files = {one.filename: backup.read(one) for one in wanted}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Failure("the zip file is damaged, or needs a password") from None
    # A datastore that was zipped by hand stands in a folder.
    top = next((name.rpartition("/")[0] for name in files if name.rpartition("/")[2] in SETTINGS_FILES), "")
    jobs = read({name.removeprefix(f"{top}/"): content for name, content in files.items()})
    if jobs and not top and "headers.txt" not in files:
        jobs[-1].notes.append("a backup lacks the datastore's headers.txt; if you have one, import that folder instead")
    return jobs


def read_folder(folder: Path) -> list[Job]:
    if not any((folder / name).is_file() for name in SETTINGS_FILES):
        return []
    paths = sorted(path for depth in ("*", "*/*") for path in folder.glob(depth) if _WANTED.fullmatch(path.name))
    _check_size(path.stat().st_size for path in paths)
    return read({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})


def read(files: Mapping[str, bytes]) -> list[Job]:
    """Read a datastore, given as its files by their paths. The last job holds only the notes on its settings."""
    store = next((json_object(decode(files[name])) for name in SETTINGS_FILES if name in files), {})
    settings = mapping_of(store.get("settings"))
    shared = mapping_of(settings.get("application")) | mapping_of(settings.get("requests"))
    tags = mapping_of(shared.get("tags")) | _by_folder(files, "tag.json")
    restock = _by_folder(files, "restock_diff.json")
    known: dict[str, Recipient] = {}
    jobs: list[Job] = []
    for uuid, written in (_by_folder(files, "watch.json") or mapping_of(store.get("watching"))).items():
        watch = mapping_of(written) | mapping_of(restock.get(uuid))
        own_tags = [mapping_of(tag) for key, tag in tags.items() if _has_tag(watch, key, mapping_of(tag))]
        headers = mapping_of(watch.get("headers")) | mapping_of(settings.get("headers"))
        headers |= _headers_in_files(files, uuid, own_tags)
        job = watches.job_of(f"watch {len(jobs) + 1}", watches.Watch(watch, own_tags, shared, headers))
        if job.address and not (watch.get("notification_muted") or shared.get("all_muted")):
            _add_recipients(job, watch, own_tags, shared, known)
        jobs.append(job)
    left = [
        key for key in other_keys(shared, _CARRIED_SETTINGS) if shared[key] and not _PROGRAM_SETTINGS.fullmatch(key)
    ]
    if not store:
        left.append("all of them, since their file is missing or damaged")
    return [*jobs, Job("settings", left=left)] if jobs else []


def _check_size(sizes: Iterable[int]) -> None:
    if sum(sizes) > MAX_UNPACKED:
        raise Failure(f"its watches unpack to over {MAX_UNPACKED >> 20} MB")


def _by_folder(files: Mapping[str, bytes], name: str) -> dict[str, Foreign]:
    """Read all files of this name, by the folder that holds each, which is named after a watch or a tag."""
    return {path.split("/")[-2]: json_object(decode(data)) for path, data in files.items() if path.endswith(f"/{name}")}


def _has_tag(watch: Foreign, uuid: str, tag: Foreign) -> bool:
    """Whether the watch has been given the tag, or has an address that the tag's pattern matches."""
    pattern, address = text_of(tag.get("url_match_pattern")).strip().lower(), text_of(watch.get("url")).lower()
    matches = fnmatchcase(address, pattern) if re.search(r"[*?\[]", pattern) else pattern in address
    return uuid in texts_of(watch.get("tags")) or bool(pattern and matches)


def _headers_in_files(files: Mapping[str, bytes], uuid: str, tags: list[Foreign]) -> dict[str, str]:
    """Return the headers in the datastore's, the watch's and the tags' text files. A later one wins."""
    titles = [re.sub(r"[\W_]", "", text_of(tag.get("title"))).lower() for tag in tags]
    paths = ["headers.txt", f"{uuid}/headers.txt", *(f"headers-{title}.txt" for title in titles)]
    lines = [line.strip().partition(":") for path in paths for line in decode(files.get(path, b"")).splitlines()]
    return {name.strip(): value.strip() for name, colon, value in lines if colon and not name.startswith("#")}


def _add_recipients(
    job: Job, watch: Foreign, tags: list[Foreign], shared: Foreign, known: dict[str, Recipient]
) -> None:
    """Give the job the watch's own notification URLs, else its first tag's, else the global ones.

    `known` has the URLs of earlier watches, so that each becomes one variable.
    """
    heard = [(f'the tag "{text_of(tag.get("title"))}"', tag) for tag in tags if not tag.get("notification_muted")]
    owners = [(job.place, watch), *heard, ("the settings", shared)]
    owner, written = next((one for one in owners if texts_of(one[1].get("notification_urls"))), owners[0])
    for number, url in enumerate(texts_of(written.get("notification_urls")), 1):
        if _OWN_SCHEMES.match(url) or watches.is_template(url):
            job.left.append(f"line {number} of the notification_urls of {owner}")
        elif not url.startswith("#"):
            origin = f"line {number} in the notification_urls of {owner}"
            job.recipients.append(known.setdefault(url, Recipient("${URL}", origin)))
