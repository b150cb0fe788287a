"""A backup of changedetection.io: a file for each watch, or, in older ones, one file for all."""

import io
import json
import re
import zipfile
import zlib
from typing import Any

from turbo.features.importers.jobs import Job, lines_with, literal, mapping_of, text_of, texts_of
from turbo.system.errors import Failure

MAX_UNPACKED = 100 << 20  # of the files that are read; snapshots are not

_SETTINGS = ("changedetection.json", "url-watches.json")
_SECONDS = {"weeks": 604800, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
_USUAL_INTERVAL = 3 * 3600
_UNCARRIED = (
    "trigger_text", "text_should_not_be_present", "extract_text", "extract_lines_containing", "conditions",
    "check_unique_lines", "sort_text_alphabetically", "remove_duplicate_lines", "browser_steps", "notification_urls",
    "proxy", "webdriver_js_execute_code", "ignore_status_codes",
)  # fmt: skip
_JSON_PATH = re.compile(r"json:\$?((?:\.?[\w-]+|\[\*\])(?:\.[\w*-]+|\[\*\])*)")


def read_zip(data: bytes) -> list[Job]:
    store: dict[str, Any] = {}
    parts: dict[str, dict[str, Any]] = {"watch.json": {}, "tag.json": {}}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as backup:
            wanted = [one for one in backup.infolist() if one.filename.rpartition("/")[2] in (*_SETTINGS, *parts)]
            if sum(one.file_size for one in wanted) > MAX_UNPACKED:
                raise Failure(f"its watches unpack to over {MAX_UNPACKED >> 20} MB")
            # An upgraded installation keeps its old file beside the new ones, which win.
            for member in sorted(wanted, key=lambda one: not one.filename.endswith("url-watches.json")):
                *_, folder, name = ["", *member.filename.split("/")]
                if name in parts:
                    parts[name][folder] = parsed(backup.read(member))
                else:
                    store = parsed(backup.read(member))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Failure("the zip file is damaged, or needs a password") from None
    return read(store | {"watching": parts["watch.json"]} if parts["watch.json"] else store, parts["tag.json"])


def parsed(data: bytes | str) -> dict[str, Any]:
    try:
        return mapping_of(json.loads(data))
    except (ValueError, RecursionError):
        return {}


def read(store: dict[str, Any], tags: dict[str, Any]) -> list[Job]:
    settings = mapping_of(store.get("settings"))
    tags = mapping_of(mapping_of(settings.get("application")).get("tags")) | tags
    watches = enumerate(mapping_of(store.get("watching")).values(), 1)
    return [_job(f"watch {number}", mapping_of(watch), settings, tags) for number, watch in watches]


def _job(place: str, watch: dict[str, Any], settings: dict[str, Any], tags: dict[str, Any]) -> Job:
    job, address = Job(place, text_of(watch.get("title"))), text_of(watch.get("url"))
    if not watch:
        job.refuse("its file is damaged")
    elif text_of(watch.get("method") or "GET").upper() != "GET":
        job.refuse("it sends something other than GET")
    elif "{{" in address or "{%" in address:
        job.refuse("its address is a template")
    else:
        job.read_from(address.removeprefix("source:"))
    if not job.address:
        return job
    application = mapping_of(settings.get("application"))
    layers = [watch, *(mapping_of(tags.get(tag)) for tag in texts_of(watch.get("tags")))]

    def gathered(key: str) -> list[str]:
        return [rule for layer in layers for rule in texts_of(layer.get(key))] + texts_of(
            application.get(f"global_{key}")
        )

    job.settings["every"] = _every(watch, settings)
    job.settings |= {"paused": True} if watch.get("paused") else {}
    job.settings |= {"raw": True} if address.startswith("source:") else {}
    job.headers = {name: text_of(value) for name, value in mapping_of(watch.get("headers")).items()}
    unfit = [what for rule in gathered("include_filters") + gathered("css_filter") for what in _select(job, rule)]
    for rule in gathered("subtractive_selectors") if job.kind == "url" else ():
        job.add("ignore", re.sub("^xpath1?:", "", rule))
    for rule in gathered("ignore_text"):
        found = re.fullmatch(r"/(.+)/([a-z]*)", rule)
        flags = "".join(set(found[2] or "i") & set("aimx")) if found else "i"
        job.add("ignore_text", lines_with(found[1] if found else literal(rule), flags))
    backend = watch.get("fetch_backend") or "system"
    if (application.get("fetch_backend") if backend == "system" else backend) not in (None, "html_requests"):
        job.left.append("it used a browser, and is now read without one; see via in turbo.yaml(5)")
    unfit += [key for key, value in watch.items() if value and (key in _UNCARRIED or key.startswith("llm_"))]
    unfit += [key for key, value in watch.items() if key.startswith("filter_text_") and value is False]
    job.leave(unfit + (["processor"] if watch.get("processor") not in (None, "", "text_json_diff") else []))
    if "ignore_text" in job.settings:
        job.left.append("check its ignore_text, which was written for other text than turbo's")
    return job


def _select(job: Job, rule: str) -> list[str]:
    if rule.startswith(("json:", "jq:", "jqraw:")):
        job.kind = "data"
        if not (path := _JSON_PATH.fullmatch(rule)):
            return [f"a {rule.partition(':')[0]} filter"]
        rule = path[1].removeprefix(".")
    job.add("select", re.sub("^xpath1?:", "", rule))
    return []


def _every(watch: dict[str, Any], settings: dict[str, Any]) -> str:
    def seconds(owner: object) -> int:
        parts = mapping_of(mapping_of(owner).get("time_between_check"))
        return sum(
            int(count) * unit for name, unit in _SECONDS.items() if (count := text_of(parts.get(name))).isdecimal()
        )

    own = 0 if watch.get("time_between_check_use_default") else seconds(watch)
    total = max(own or seconds(settings.get("requests")) or _USUAL_INTERVAL, 60)
    return next(f"{total // unit}{name[0]}" for name, unit in _SECONDS.items() if not total % unit)
