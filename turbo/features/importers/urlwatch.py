"""The job files of urlwatch and webchanges."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import yaml

from turbo.features.importers.jobs import Job, lines_with, literal, mapping_of, text_of, texts_of
from turbo.system.errors import Failure

_SOURCES = {"url", "navigate", "command"}
_CARRIED = {*_SOURCES, "name", "kind", "enabled", "headers", "cookies", "params", "timeout", "method", "use_browser"}
_CARRIED |= {"filter", "filters"}
_DONE_ANYWAY = {"html2text", "strip", "striplines", "strip_each_line", "beautify", "absolute_links"}
_KINDS = dict.fromkeys(("format-json", "jsontoyaml", "csv2text", "format-xml", "pretty-xml"), "data")
_KINDS |= dict.fromkeys(("pdf2text", "pypdf"), "doc")
_DELETING = ("grepi", "delete_lines_containing")
_NAME = re.compile(r"[A-Za-z_][\w-]*")


def read(text: str, settings: str = "") -> list[Job]:
    """`settings` is the tracker's other file, with its job_defaults."""
    documents = [document for document in _documents(text) if document]
    written = [job for one in documents for job in (one if isinstance(one, list) else [one])]
    if not any(_SOURCES & mapping_of(job).keys() for job in written):
        return []
    defaults = job_defaults(settings)
    return [_job(f"job {number}", _merged(mapping_of(job), defaults)) for number, job in enumerate(written, 1)]


def job_defaults(settings: str) -> dict[str, Any]:
    try:
        return mapping_of(mapping_of(next(iter(_documents(settings)), None)).get("job_defaults"))
    except Failure:
        return {}


def _documents(text: str) -> list[Any]:
    try:
        return list(yaml.safe_load_all(text))
    except yaml.MarkedYAMLError as error:  # its own message quotes the line, which may hold a secret
        raise Failure(f"line {error.problem_mark.line + 1 if error.problem_mark else 1} is not valid YAML") from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise Failure("this is not valid YAML") from None


def _is_browser(job: dict[str, Any]) -> bool:
    return bool("navigate" in job or job.get("use_browser"))


def _merged(job: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    layers = [mapping_of(defaults.get("all")), mapping_of(defaults.get("browser" if _is_browser(job) else "url")), job]
    merged = {key: value for layer in layers for key, value in layer.items() if not key.startswith("_")}
    for key in ("headers", "cookies"):
        if not isinstance(merged.get(key), str):
            merged[key] = {name: value for layer in layers for name, value in mapping_of(layer.get(key)).items()}
    return merged


def _job(place: str, written: dict[str, Any]) -> Job:
    job = Job(place, text_of(written.get("name")))
    if "command" in written:
        job.refuse("it runs a command")
    elif written.get("data") or text_of(written.get("method") or "GET").upper() != "GET":
        job.refuse("it sends something other than GET")
    else:
        job.read_from(text_of(written.get("url") or written.get("navigate")))
    if not job.address:
        return job
    if query := _query(written.get("params")):
        job.address += ("&" if "?" in job.address else "?") + query
    job.headers = {name: text_of(value) for name, value in mapping_of(written["headers"]).items()}
    if cookies := written["cookies"]:
        job.headers["Cookie"] = text_of(cookies) or _query(cookies)
    if written.get("enabled") is False:
        job.settings["paused"] = True
    if isinstance(timeout := written.get("timeout"), int | float) and timeout > 0:
        job.settings["timeout"] = f"{timeout:g}s"
    if _is_browser(written):
        job.left.append("it used a browser, and is now read without one; see via in turbo.yaml(5)")
    unfit = [what for step in _filters(written.get("filters") or written.get("filter")) for what in _apply(job, *step)]
    job.leave(unfit + [key for key, value in written.items() if key not in _CARRIED and value])
    if "ignore_text" in job.settings:
        job.left.append("check its ignore_text, which was written for other text than turbo's")
    return job


def _query(params: object) -> str:
    pairs = [pair for pair in params if isinstance(pair, list) and len(pair) == 2] if isinstance(params, list) else []
    named = [*mapping_of(params).items(), *pairs]
    return text_of(params) or urlencode([(text_of(name), one) for name, value in named for one in texts_of(value)])


def _filters(written: object) -> Iterator[tuple[str, Any]]:
    if isinstance(written, str):
        yield from ((name.strip(), value) for name, _, value in (one.partition(":") for one in written.split(",")))
    for item in written if isinstance(written, list) else ():
        yield from mapping_of(item).items() or [(text_of(item), None)]


def _apply(job: Job, name: str, value: object) -> list[str]:
    """Returns what of the filter has no place in the track."""
    options, plain = mapping_of(value), text_of(value)
    if name in _KINDS:
        job.kind = _KINDS[name]
    elif name in ("css", "xpath") and options.get("method") != "xml":
        if not _select(job, plain or text_of(options.get("selector") or options.get("path"))):
            return [f"the filter {name}"]
        job.add("ignore", text_of(options.get("exclude")))
        return [f"{key} of the filter {name}" for key in ("skip", "maxitems", "sort", "namespaces") if options.get(key)]
    elif name in ("element-by-id", "element-by-class", "element-by-tag", "element-by-style"):
        what = name.rpartition("-")[2]
        return [] if _select(job, _element(what, plain or text_of(options.get(what)))) else [f"the filter {name}"]
    elif name == "re.sub" and not options.get("repl"):
        job.add("ignore_text", plain or text_of(options.get("pattern")))
    elif name in _DELETING and (pattern := _deleted(name, plain, options)):
        job.add("ignore_text", lines_with(pattern))
    elif name not in _DONE_ANYWAY:
        return [f"the filter {name}" if re.fullmatch(r"[\w.-]{1,40}", name) else "a filter"]
    return []


def _deleted(name: str, plain: str, options: dict[str, Any]) -> str:
    return text_of(options.get("re")) or (plain if name == "grepi" else literal(plain or text_of(options.get("text"))))


def _element(what: str, value: str) -> str:
    if what != "style" and _NAME.fullmatch(value):
        return {"id": "#", "class": ".", "tag": ""}[what] + value
    return f'[{what}="{value}"]' if value and what != "tag" else ""


def _select(job: Job, selector: str) -> bool:
    """A second filter looks inside what the first found."""
    (outer,) = job.settings.get("select", [""])
    both = (outer, selector)
    if outer and all(one.startswith("//") and "|" not in one for one in both):
        selector = outer + selector
    elif outer and not any(one.startswith(("/", "(")) or "," in one for one in both):
        selector = f"{outer} {selector}"
    elif outer or not selector:
        return False
    job.settings["select"] = [selector.strip()]
    return True
