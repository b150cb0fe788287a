"""Filters that several trackers have, said as turbo's patterns and field paths."""

import re

from turbo.features.importers.jobs import Job
from turbo.model.settings import Condition
from turbo.syntax import urls

_FLAGS = re.compile(r"\(\?([aimsx]+)\)")
_QUOTED_NAME = re.compile(r"""\.?\[["']([\w @:-]+)["']\]|\."([\w @:-]+)\"""")  # ['a b'], .["a b"] or ."a b"
_PATH = re.compile(
    r"""(?: \.{1,2} (?: [\w@:-]+ (?:[ ][\w@:-]+)* | \* )  # .name, or ..name at any depth
          | \.? \[ (?: \* | [0-9]* ) \]                  # [*], [0] or []
        )*""",
    re.VERBOSE,
)
_FEED_PATH = re.compile(r"(?i)(?:\.(?:rss|atom)|/(?:feed|rss|atom)2?(?:\.xml|\.php|/)?)$")
_FEED_SELECTOR = re.compile(r"(?:^|[/\s>,|:])(?:rss|channel|item|feed|entry)(?![\w-])")
# What a selector asks of an element, as opposed to its name: [@kind='blog entry'] or :contains(new item).
_CONDITION = re.compile(r"""\[(?:'[^']*'|"[^"]*"|[^]['"])*\]|'[^']*'|"[^"]*"|:contains\([^()]*\)""")
_ELEMENT_PATH = re.compile(r"/{0,2}([\w-]+(?:(?:/|\s*>\s*)[\w-]+)*)(?:/text\(\))?")  # //a/b/text() or a > b


def literal(text: str) -> str:
    return re.escape(text).replace("\\ ", " ")


def scoped(pattern: str) -> str:
    """Return the pattern in a form that can stand inside another: grouped, with its flags limited to the group."""
    if found := _FLAGS.match(pattern):
        return f"(?{found[1]}:{pattern[found.end() :]})"
    return f"(?:{pattern})" if "|" in pattern else pattern


def drop_lines(job: Job, pattern: str) -> None:
    job.add("ignore_text", f"(?m)^.*{scoped(pattern)}.*$")


def keep_lines(job: Job, pattern: str) -> None:
    """Drop every line without a match. What remains was asked for, so none of it may pass for noise or margin."""
    job.add("ignore_text", f"(?m)^(?!.*{scoped(pattern)}).+$")
    job.settings |= {} if job.kind == "doc" else {"quiet": False}
    job.notes.append("it keeps only matching lines, and fails while there is none; `when` can wait for words instead")


def tell_only(job: Job, name: str, *, added: bool, removed: bool) -> None:
    """Tell only of what comes, or of what goes. `name` is the other tracker's key for that."""
    both: list[tuple[Condition, bool]] = [({"added": "."}, added), ({"removed": "."}, removed)]
    job.require([condition for condition, wanted in both if wanted], name)
    if name not in job.left:
        job.notes.append(f"{name} became `when`, for which an edited paragraph has neither come nor gone")


def json_paths(query: str) -> list[str] | None:
    """Return the field paths that a JSONPath or jq query names, or None if it does more than name fields.

    A query for the whole document gives no paths.
    """
    branches = re.sub(r"\s*\|\s*", "", query).split(",")
    if "|" in query and (len(branches) > 1 or re.search(r"\|\s*[^\s.]", query)):
        return None
    paths = []
    for branch in branches:
        plain = _QUOTED_NAME.sub(lambda found: f".{found[1] or found[2]}", branch.strip().removeprefix("$"))
        if plain in ("", "."):
            return []
        if not _PATH.fullmatch(plain) or re.search(r" (?:and|or|as|-) ", branch):
            return None
        paths.append(plain.replace("..", ".**.").replace(".[", "[").replace("[]", "[*]").removeprefix("."))
    return paths


def is_feed(address: str, selectors: list[str]) -> bool:
    """Whether a job reads a feed: its selectors name a feed's elements, or its address is named like one."""
    if any(re.search(r"[.#]\w|@class|@id", selector) for selector in selectors):
        return False
    steps = (_CONDITION.sub("", selector) for selector in selectors)
    return any(map(_FEED_SELECTOR.search, steps)) or bool(_FEED_PATH.search(urls.path_of(address)))


def read_as_feed(job: Job, selectors: list[str]) -> None:
    job.kind = "feed"
    if selectors:
        job.notes.append("it is now a feed track, which keeps whole items and needs no selector")


def xml_path(selector: str) -> str:
    """Return the field path for a selector that only names XML elements, or nothing for any other."""
    found = _ELEMENT_PATH.fullmatch(selector.strip())
    return "**." + re.sub(r"/|\s*>\s*", ".", found[1]) if found else ""
