"""Telling by its content which tracker a file or folder comes from, and reading plain lists of addresses."""

import json
import re
from pathlib import Path

from turbo.features.importers import changedetection, terms_archive, urlwatch
from turbo.features.importers.jobs import Job, json_object
from turbo.syntax import urls, xmltree
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_STARTS_AS_JSON = re.compile(r'(?s)(?!.*\n---)\s*\{\s*(?:"|//)')  # and is no YAML stream of such objects
_NO_JOBS = (
    "it holds no jobs of urlwatch, webchanges, changedetection.io or Open Terms Archive, no OPML and no list of URLs"
)


def jobs_at(path: Path) -> list[Job]:
    """Read a file together with the files beside it that belong to it, or a folder."""
    if path.is_dir():
        jobs = changedetection.read_folder(path) or terms_archive.read_folder(path)
    elif path.name in changedetection.SETTINGS_FILES and path.is_file():
        jobs = changedetection.read_folder(path.parent)
    else:
        jobs = []
    if path.is_dir() and not jobs:
        raise Failure("this folder is no datastore of changedetection.io, and has no Open Terms Archive declarations")
    return jobs or jobs_in(path.read_bytes(), urlwatch.settings_beside(path))


def jobs_in(data: bytes, settings: urlwatch.Settings = urlwatch.NO_SETTINGS) -> list[Job]:
    if data.startswith(b"PK"):
        jobs = changedetection.read_zip(data)
    elif (text := decode(data).strip("\ufeff")).lstrip().startswith("<"):
        jobs = _read_opml(data)
    elif "watching" in (parsed := json_object(text)):
        jobs = changedetection.read({"url-watches.json": data})
    else:
        if not parsed and _STARTS_AS_JSON.match(text):
            _check_json(text)
        jobs = terms_archive.read(parsed) or _read_lines(text) or urlwatch.read(text, settings)
    if not jobs:
        raise Failure(_NO_JOBS)
    return jobs


def _check_json(text: str) -> None:
    """Name the place where JSON is broken. Read as YAML, it would get a misleading message."""
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise Failure(f"line {error.lineno} is not valid JSON") from None
    except (ValueError, RecursionError):
        raise Failure("this is not valid JSON") from None


def _read_opml(data: bytes) -> list[Job]:
    root, jobs = xmltree.parse(data), list[Job]()
    for outline in root.iter("{*}outline") if xmltree.local_name(root).lower() == "opml" else ():
        fields = {str(name).lower(): str(value) for name, value in outline.attrib.items()}
        feed = fields.get("xmlurl", "")
        if address := feed or fields.get("url") or fields.get("htmlurl"):
            title = fields.get("title") or fields.get("text", "")
            jobs.append(Job(f"outline {len(jobs) + 1}", title, kind="feed" if feed else "url"))
            jobs[-1].read_from(address.replace("feed://", "http://", 1) if address.startswith("feed://") else address)
    return jobs


def _read_lines(text: str) -> list[Job]:
    """Read a list of addresses, if at least half the lines start with one. Words after it are tags or remarks."""
    lines = {number: line.split()[0] for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    addresses = {number: word for number, word in lines.items() if not word.startswith("#")}
    if sum(map(urls.is_web, addresses.values())) * 2 < len(addresses):
        return []
    jobs = [Job(f"line {number}") for number in addresses]
    for job, address in zip(jobs, addresses.values(), strict=True):
        job.read_from(address)
    return jobs
