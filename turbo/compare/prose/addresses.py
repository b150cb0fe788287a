"""Whether two addresses lead to the same thing, though they are written differently."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from turbo.model.units import Units
from turbo.syntax import urls

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_SEVERAL = 3  # links to different things, whose tokens change alike
_LANGUAGES = (
    "ar bg cs da de el en es et fi fr he hi hr hu id it ja ko lt lv nb nl no pl pt ro ru sk sl sv th tr uk vi zh"
)
_LANGUAGE = re.compile(rf"(?i)(?:{_LANGUAGES.replace(' ', '|')})(?:[-_](?:[a-z]{{2}}|han[st]|latn|419))?")
_TOKEN = re.compile(r"[\w+/=.~-]{16,}")
_RANDOM = re.compile(r"\d[A-Za-z]+\d.*\d[A-Za-z]|[a-z][A-Z]+\d|\d[A-Za-z]*[a-z][A-Z]")
_FINGERPRINT = re.compile(r"(?<=[a-z]{3})[._-](?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8,}(?=\.\w+$)|^[0-9a-f]{20,}_(?=.{3})")
_NAMES_TARGET = re.compile(
    r"(?i)(?:.*[_-])?(?:v|id|file|doc|document|list|url|u|q|src|path|page|(?:file|doc|document)id)"
)
_DOCUMENT = re.compile(r"(?i).+\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|epub|zip|t?gz|xz|exe|msi|dmg|mp[34]|mov)")
_IMAGE = re.compile(r"(?i).+\.(?:png|jpe?g|gif|webp|avif|svg)")
_STAMP = re.compile(r"\?v(?:er)?=1\d{9}(?:\d{3})?$")  # a query that is nothing but a Unix time
_VERSION = re.compile(r"(?i)v|ver|version|rev|hash|m|d|mtime|mod|modified|updated(?:_?at)?")


class _Reading(NamedTuple):
    target: str
    tokens: frozenset[tuple[str, str]] = frozenset()  # each after its place: a parameter's name, "/" or "."


def target(url: str) -> str:
    """Return what an address names on its site: no scheme, host, language folder, fragment or token."""
    return _read(url).target


def are_alike(old: str, new: str, rotating: Collection[str]) -> bool:
    """Whether two addresses lead to the same thing. The tokens of the `rotating` targets are known to mean nothing.

    Another token may name an account or, since a picture's token is often its checksum, another picture.
    """
    if bool(_STAMP.search(old)) != bool(_STAMP.search(new)):  # the site starts or stops defeating caches
        old, new = _STAMP.sub("", old), _STAMP.sub("", new)
    before, after = _read(old), _read(new)
    has_idle_tokens = before.tokens == after.tokens or after.target in rotating
    return before.target == after.target and has_idle_tokens and _are_one_site(urls.host_of(old), urls.host_of(new))


def rotated(old: Units, new: Units) -> dict[str, set[str]]:
    """Return the targets whose tokens differ between two versions, each with the places of those tokens."""
    before, after = _addresses(old), _addresses(new)
    gone = {reading.target: reading.tokens for reading in map(_read, sorted(before - after))}
    places = defaultdict(set)
    for url in after - before:
        name, tokens = _read(url)
        for place, _ in tokens ^ gone.get(name, tokens):
            places[name].add(f"{urls.host_of(url)} {place}")
    return dict(places)


def rotated_alike(found: dict[str, set[str]]) -> set[str]:
    """Return those of the `rotated` targets whose tokens have changed at the same place as those of several others."""
    counts = Counter(place for places in found.values() for place in places)
    return {name for name, places in found.items() if all(counts[place] >= _SEVERAL for place in places)}


def _addresses(units: Units) -> set[str]:
    return {url for unit in units for _, _, url in (*unit.get("links", ()), *unit.get("images", ()))}


@lru_cache(maxsize=4096)
def _read(url: str) -> _Reading:
    if not urls.is_web(url) and not url.startswith("/"):
        is_mail = url.lower().startswith("mailto:")  # which may be masked anew for each reader
        return _Reading(html.unescape(url).casefold() if is_mail else url)
    _, pairs, fragment = urls.split(url)
    *folders, name = unquote(urls.path_of(url)).rstrip("/").split("/")
    steps = [step for at, step in enumerate(folders) if not (at <= 2 and _LANGUAGE.fullmatch(step))]
    name = "" if len(folders) == 1 and _LANGUAGE.fullmatch(name) else name
    is_named = not _is_token(name.rpartition(".")[0])
    names_document, names_image = is_named and _DOCUMENT.fullmatch(name), is_named and _IMAGE.fullmatch(name)
    tokens = set()
    if names_document or names_image:
        tokens = {("/", step) for step in steps if _is_token(step)} | {(".", one) for one in _FINGERPRINT.findall(name)}
        steps, name = [step for step in steps if not _is_token(step)], _FINGERPRINT.sub("", name)
    pairs = [f"v={pair}" if names_image and re.fullmatch("[0-9a-f]{6,}", pair) else pair for pair in pairs]
    query = {(key, value) for key, _, value in (unquote(pair).partition("=") for pair in pairs)}
    tokens |= {(key, value) for key, value in query if _is_token(value) and not _NAMES_TARGET.fullmatch(key)}
    tokens |= {(key, value) for key, value in query if names_image and _VERSION.fullmatch(key)}
    route = fragment if fragment.startswith(("#/", "#!")) else ""  # an application's page, not a place in one
    named = filter(None, [*steps, name, *sorted(map("=".join, query - tokens)), route])
    return _Reading("/".join(named), frozenset(() if names_document else tokens))


def _is_token(text: str) -> bool:
    """Whether a text is a long run of letters and digits in no order that a person would write."""
    is_file = re.search(r"\.[a-z]{3,4}$", text)
    return bool(_TOKEN.fullmatch(text) and not is_file and _RANDOM.search(text[:200]))


def _are_one_site(old: str, new: str) -> bool:
    """Whether two hosts are within one registered domain. A numeric address is in none."""
    if old == new:
        return True
    if old.split(".")[-2:] != new.split(".")[-2:] or not old[-1:].isalpha():  # the list is slow to load
        return False
    domain = _suffixes().privatesuffix(old)
    return domain is not None and domain == _suffixes().privatesuffix(new)


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
