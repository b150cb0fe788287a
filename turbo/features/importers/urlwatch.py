"""The job files of urlwatch and webchanges, with the settings file beside them."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import yaml

from turbo.features.importers import rules, urlwatch_filters, urlwatch_reporters
from turbo.features.importers.jobs import Foreign, Job, is_set, items_of, mapping_of, other_keys, text_of, texts_of
from turbo.fetch.posts import FORM_TYPE
from turbo.syntax import selectors
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_SOURCES = {"url", "navigate", "command"}
_KINDS = (None, "url", "browser", "shell", "command")  # any other is defined in the user's hooks.py
_HEADER_KEYS = {"useragent": "User-Agent", "referer": "Referer"}
_DURATION_KEYS = {"timeout": "timeout", "same_site_delay": "host_gap"}
_WAIT_KEYS = ("wait_for", "wait_for_selector")
_UNCACHED_KEYS = ("ignore_cached", "no_conditional_request")
_REQUEST_KEYS = ("method", "data", "data_as_json", "params", "headers", "cookies", "http_credentials", "use_browser")
_CARRIED = (
    *_SOURCES, *_HEADER_KEYS, *_DURATION_KEYS, *_WAIT_KEYS, *_UNCACHED_KEYS, *_REQUEST_KEYS, *urlwatch_filters.KEYS,
    "name", "kind", "enabled", "encoding", "additions_only", "deletions_only",
)  # fmt: skip


class Settings(NamedTuple):
    """The tracker's other file, which has its defaults for jobs and its reporters."""

    written: Foreign
    merges_headers: bool = False  # webchanges adds default headers to a job's own; in urlwatch those replace them
    fault: str = ""  # why the file could not be read


NO_SETTINGS = Settings({})


def settings_beside(jobs: Path) -> Settings:
    """Read urlwatch's urlwatch.yaml or webchanges' config.yaml, preferring the one that goes with the file's name."""
    names = ["urlwatch.yaml", "config.yaml"]
    for name in reversed(names) if jobs.name.startswith("jobs") else names:
        if (path := jobs.with_name(name)).is_file():
            try:
                written = mapping_of(next(iter(_documents(decode(path.read_bytes()))), None))
            except (Failure, OSError) as error:
                return Settings({}, fault=f"{name}, which cannot be read ({error})")
            if written.keys() & {"job_defaults", "report"}:
                return Settings(written, merges_headers=name == "config.yaml")
    return NO_SETTINGS


def read(text: str, settings: Settings) -> list[Job]:
    written = [mapping_of(job) for document in _documents(text) if document for job in items_of(document)]
    if not any(_SOURCES & job.keys() for job in written):
        return []
    jobs = [_job(f"job {number}", _with_defaults(job, settings)) for number, job in enumerate(written, 1)]
    recipients, left = urlwatch_reporters.read(mapping_of(settings.written.get("report")))
    for job in jobs:
        job.recipients = recipients
    return [*jobs, Job("settings", left=left + texts_of(settings.fault))]


def _documents(text: str) -> list[Any]:
    try:
        return list(yaml.safe_load_all(text))
    except yaml.MarkedYAMLError as error:  # its own message quotes the line, which may hold a secret
        raise Failure(f"line {error.problem_mark.line + 1 if error.problem_mark else 1} is not valid YAML") from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise Failure("this is not valid YAML") from None


def _is_browser(job: Foreign) -> bool:
    return bool("navigate" in job or job.get("use_browser") or job.get("kind") == "browser")


def _with_defaults(job: Foreign, settings: Settings) -> Foreign:
    defaults = mapping_of(settings.written.get("job_defaults"))
    groups = ("shell", "command") if "command" in job else ("browser",) if _is_browser(job) else ("url",)
    merged: Foreign = {}
    for layer in (*(mapping_of(defaults.get(group)) for group in ("all", *groups)), job):
        for key, value in layer.items():
            if settings.merges_headers and isinstance(value, dict):
                merged[key] = mapping_of(merged.get(key)) | value
            elif value is not None and not key.startswith("_"):
                merged[key] = value
    return merged


def _job(place: str, written: Foreign) -> Job:
    job = Job(place, text_of(written.get("name")))
    if command := text_of(written.get("command")).strip():
        job.run(command)
    else:
        job.read_from(text_of(written.get("url") or written.get("navigate")))
        if job.address:
            _request(job, written)
    if not job.address:
        return job
    if written.get("enabled") is False:
        job.settings["paused"] = True
    if encoding := text_of(written.get("encoding")):
        job.settings["encoding"] = encoding
    for key, ours in _DURATION_KEYS.items():
        if isinstance(seconds := written.get(key), int | float) and seconds > 0:
            job.settings[ours] = f"{seconds:g}s"
        elif is_set(seconds):
            job.left.append(key)
    if any(written.get(key) for key in _UNCACHED_KEYS):
        job.settings["recheck"] = "0s"
    urlwatch_filters.apply(job, written)
    if written.get("additions_only"):
        rules.tell_only(job, "additions_only", added=True, removed=False)
    elif written.get("deletions_only"):
        rules.tell_only(job, "deletions_only", added=False, removed=True)
    job.left += other_keys(written, _CARRIED) + ([] if written.get("kind") in _KINDS else ["kind"])
    return job


def _request(job: Job, written: Foreign) -> None:
    """Carry over what the job sends, and whether a browser sends it."""
    if query := _query(written.get("params")):
        address, sign, fragment = job.address.partition("#")
        job.address = f"{address}{'&' if '?' in address else '?'}{query}{sign}{fragment}"
    if written.get("http_credentials"):
        job.address = job.address.replace("://", "://user:password@", 1)  # both become variables
    for name, value in mapping_of(written.get("headers")).items():
        job.headers[name] = text_of(value)
    for key, name in _HEADER_KEYS.items():
        if value := text_of(written.get(key)):
            job.headers[name] = value
    if cookies := written.get("cookies"):
        job.headers["Cookie"] = text_of(cookies) or _query(cookies)
    if written.get("headers") and not mapping_of(written["headers"]):
        job.left.append("headers")
    awaited = [key for key in _WAIT_KEYS if is_set(written.get(key))]
    if _is_browser(written):
        selector_key = next((key for key in awaited if _awaited_selector(written[key])), None)
        job.settings["browser"] = _awaited_selector(written[selector_key]) if selector_key else True
        awaited = [key for key in awaited if key != selector_key]
    job.left += awaited
    method = text_of(written.get("method")).upper()
    is_browser_get = _is_browser(written) and method == "GET"  # with which the tracker sends no data either
    body = None if is_browser_get else _body(job, written)
    job.send(method or ("GET" if body is None else "POST"), body)


def _awaited_selector(written: object) -> str:
    """Return one of Playwright's selectors as CSS or XPath, or nothing if only Playwright knows it, as `text=Price`."""
    selector = re.sub("^(?:css|xpath)=", "", written.strip()) if isinstance(written, str) else ""
    try:
        selectors.as_xpath(selector)
    except ValueError:
        return ""
    return selector


def _body(job: Job, written: Foreign) -> str | None:
    """Return the text of `data`, and give the job the Content-Type that the tracker would send with it."""
    if (data := written.get("data")) is None:
        return None
    as_json = written.get("data_as_json")
    if not job.headers.get("Content-Type"):
        job.headers["Content-Type"] = "application/json" if as_json else FORM_TYPE
    if as_json and not isinstance(data, str):
        try:
            return json.dumps(data, default=str)
        except (ValueError, TypeError):
            raise Failure(f"the data of {job.place} cannot be written as JSON") from None
    return _query(data)


def _query(fields: object) -> str:
    """Encode a mapping or a list of pairs as a form. Text is taken to be encoded already."""
    pairs = [pair for pair in items_of(fields) if isinstance(pair, list) and len(pair) == 2]
    named = [*mapping_of(fields).items(), *pairs]
    single = [(name, one) for name, value in named for one in items_of(value) if not isinstance(one, list | dict)]
    return text_of(fields) or urlencode([(text_of(name), str(one)) for name, one in single])
