"""The filters of urlwatch and webchanges. Each either shapes the track or is named as left behind."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbo.features.importers import rules
from turbo.features.importers.jobs import Foreign, Job, is_set, items_of, mapping_of, other_keys, text_of

KEYS = ("filter", "filters", "diff_filter", "diff_filters")

_DONE_ANYWAY = ("html2text", "strip", "striplines", "strip_each_line", "beautify", "absolute_links")
_KINDS = dict.fromkeys(("format-json", "jsontoyaml", "csv2text", "format-xml", "pretty-xml"), "data")
_KINDS |= dict.fromkeys(("pdf2text", "pypdf"), "doc")
_TO_TEXT = ("html2text", "pdf2text", "pypdf")
_LOST_OPTIONS = ("password", "chars", "format_message")  # of the filters above; their other options only lay text out
_KEEPING = ("grep", "keep_lines_containing")
_DELETING = ("grepi", "delete_lines_containing")
_ELEMENTS = ("element-by-id", "element-by-class", "element-by-tag", "element-by-style")
_NAME = re.compile(r"[A-Za-z_][\w-]*")
_DIFF_SIGNS = re.compile(r"\^(?:\\?([+-])|\[@?\\?([+-])@?\])")  # ^\+, ^- or ^[@+]


class Filter(NamedTuple):
    name: str
    plain: str  # its value, where that is not a mapping
    options: Foreign

    def main(self, *keys: str) -> str:
        """Return its main value, which may be written plainly or under one of these keys."""
        return self.plain or next((text for key in keys if (text := text_of(self.options.get(key)))), "")

    @property
    def label(self) -> str:
        return f"the filter {self.name}" if re.fullmatch(r"[\w.-]{1,40}", self.name) else "a filter"

    @property
    def line_pattern(self) -> str:
        """Return the regular expression of a filter that keeps or deletes lines."""
        if self.name in ("grep", "grepi"):
            return self.main("re")
        return text_of(self.options.get("re")) or rules.literal(self.main("text"))

    @property
    def selector(self) -> str:
        """Return the CSS or XPath of a filter that picks elements, and nothing for any other."""
        if self.name == "xpath":
            path = self.main("path").strip()
            return path if path.startswith(("/", "(")) or not path else f"/*/{path}"  # it starts at the root element
        if self.name not in _ELEMENTS:
            return self.main("selector").strip() if self.name == "css" else ""
        what = self.name.rpartition("-")[2]
        if what != "style" and _NAME.fullmatch(self.main(what)):
            return {"id": "#", "class": ".", "tag": ""}[what] + self.main(what)
        return f'[{what}="{self.main(what)}"]' if self.main(what) and what != "tag" else ""


def apply(job: Job, written: Foreign) -> None:
    filters = list(_filters(written.get("filters") or written.get("filter")))
    selectors = [one.selector for one in filters if one.selector]
    if rules.is_feed(job.address, selectors):
        rules.read_as_feed(job, selectors)
    is_text = bool(job.command)
    for one in filters:
        if not _carry(job, one, is_text):
            job.left.append(one.label)
        is_text = is_text or one.name in _TO_TEXT
    for key in ("diff_filter", "diff_filters"):
        for one in _filters(written.get(key)):
            signs = _DIFF_SIGNS.fullmatch(one.line_pattern) if one.name in _KEEPING else None
            if signs:
                rules.tell_only(job, key, added="+" in signs[0], removed="-" in signs[0])
            else:
                job.left.append(f"{one.label} in {key}")


def _filters(written: object) -> Iterator[Filter]:
    """Yield the filters of a list, or of the one string `name:value,name` that old files have."""
    if isinstance(written, str):
        steps = (step.partition(":") for step in written.split(","))
        yield from (Filter(name.strip(), value, {}) for name, _, value in steps if name.strip())
        return
    for item in filter(is_set, items_of(written)):
        for name, value in mapping_of(item).items() or [(text_of(item), None)]:
            yield Filter(name, text_of(value), mapping_of(value))


def _carry(job: Job, one: Filter, is_text: bool) -> bool:
    """Apply a filter to the job, and say whether that could be done. `is_text` says that it got text, not markup."""
    if one.name in _KINDS or one.name in _DONE_ANYWAY:
        job.kind = job.kind if job.kind == "feed" else _KINDS.get(one.name, job.kind)
        job.left += [f"{key} of {one.label}" for key in _LOST_OPTIONS if one.options.get(key)]
    elif one.selector:
        return job.kind == "feed" or _select_elements(job, one)
    elif one.name == "jq":
        return _select_fields(job, one)
    elif one.name == "re.sub" and one.main("pattern") and not one.options.get("repl"):
        job.add("ignore_text", one.main("pattern"))
    elif one.name in _DELETING and one.line_pattern:
        rules.drop_lines(job, one.line_pattern)
    elif one.name in _KEEPING and one.line_pattern and is_text and job.kind in ("url", "doc"):
        # On markup or data, the pattern may be meant for a tag or a field's name, which ignore_text never sees.
        rules.keep_lines(job, one.line_pattern)
    else:
        return False
    return True


def _select_fields(job: Job, one: Filter) -> bool:
    job.kind = "data"
    paths = rules.json_paths(one.main("query"))
    if paths is None or "select" in job.settings:
        return False
    job.settings |= {"select": paths} if paths else {}
    return True


def _select_elements(job: Job, one: Filter) -> bool:
    carried = ["selector", "path", "method", one.name.rpartition("-")[2]]
    if one.options.get("method") == "xml":
        job.kind = "data"
        selector = "" if "select" in job.settings else rules.xml_path(one.selector)
    else:
        selector = _within(job.settings.get("select", [""])[0], one.selector)
        carried.append("exclude")
    if not selector:
        return False
    job.settings["select"] = [selector]
    if "exclude" in carried and (unwanted := text_of(one.options.get("exclude")).strip()):
        job.add("ignore", unwanted if one.name == "css" or unwanted.startswith(("/", "(")) else f"/*/{unwanted}")
    job.left += [f"{key} of {one.label}" for key in other_keys(one.options, carried)]
    return True


def _within(outer: str, inner: str) -> str:
    """Return one selector for a second filter that looks inside what the first found, or nothing if there is none."""
    if not outer:
        return inner
    if all(one.startswith("//") and "|" not in one for one in (outer, inner)):
        return outer + inner
    return "" if any(one.startswith(("/", "(")) or "," in one for one in (outer, inner)) else f"{outer} {inner}"
