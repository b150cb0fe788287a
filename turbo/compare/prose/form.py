"""Form without meaning: white space, quote and bullet styles, letter case, and the idle parts of an address."""

import html
import re
from collections.abc import Sequence
from urllib.parse import unquote

from turbo.model.pages import Unit

TARGET = re.compile(r" <((?:[a-z]+:|/)[^<>\s]*)>")  # of a link or an image, after its words
ITEM_NUMBER = re.compile(
    r"(?i)\(?(?:\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+|(?:[a-z]|[ivxl]{2,6})[.)]) +(?=\D)"
)
INVISIBLE = "\u200c\u200d\u200e\u200f\u202a\u202b\u202c\ufe0f"

_STYLES = str.maketrans(
    dict.fromkeys('"“”„‟«»‹›‘’‚‛`´ʼ「」『』＂', "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys(INVISIBLE, "")
    | {"…": "...", "（": "(", "）": ")", "，": ",", "：": ":", "；": ";"}
)
# A dash before a number may be its sign.
_BULLET = re.compile(r"(?m)^(?:[•·●○◦▪■‣⁃∙►▶➢\uf0b7\uf0a7] *|[-*] +(?=[^\W\d]|['(\[]))")
_CLOSING = ".,;:)'"  # marks that a link may take in or leave out at its end
_IDLE_SPACE = re.compile(r"(?<!\d)\s+|\s+(?!\d)")
_PERMALINK = re.compile(r" <[^<>\s#]*#[^<>\s]*>")
_ADDRESS = re.compile(r"(?:https?://[^/?#]*)?([^?#]*)\??([^#]*)(?:#(.*))?", re.S)
_LANGUAGES = (
    "ar bg cs da de el en es et fi fr he hi hr hu id it ja ko lt lv nb nl no pl pt ro ru sk sl sv th tr uk vi zh"
)
_LANGUAGE = re.compile(rf"(?i)(?:{_LANGUAGES.replace(' ', '|')})(?:[-_][a-z]{{2,4}})?")
_TOKEN = re.compile(r"[\w+/=.~-]{16,}")
_RANDOM = re.compile(r"\d[A-Za-z]+\d.*\d[A-Za-z]|[a-z][A-Z]+\d|\d[A-Za-z]*[a-z][A-Z]")
_FINGERPRINT = re.compile(r"(?<=[a-z]{3})[._-](?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8,}(?=\.\w+$)|^[0-9a-f]{20,}_(?=.{3})")
_NAMES_TARGET = re.compile(
    r"(?i)(?:.*[_-])?(?:v|id|file|doc|document|list|url|u|q|src|path|page|(?:file|doc|document)id)"
)


def words(value: str) -> str:
    """Return a block's text in one spelling, with single spaces between its words."""
    parts = TARGET.split(value)
    parts[::2] = [part.translate(_STYLES).casefold() for part in parts[::2]]
    for at in range(1, len(parts), 2):
        label = parts[at - 1].rstrip(_CLOSING)
        target = "" if _spells_out(label, parts[at]) else f" <{_address(parts[at])}> "
        parts[at - 1 : at + 1] = label, target + parts[at - 1][len(label) :]
    return " ".join(_BULLET.sub("", "".join(parts)).split())


def _spells_out(label: str, url: str) -> bool:
    """Whether a link's words end in its own address. To make those words a link says nothing new."""
    address = re.sub(r"^(?:mailto:|https?://)", "", url.casefold()).rstrip(_CLOSING + "/")
    last_word = re.split(r"[\s(']|https?://", label[-len(address) - 10 :])[-1]
    return last_word.rstrip("/") == address


def says_the_same(old: Sequence[Unit], new: Sequence[Unit]) -> bool:
    """Whether two runs of blocks differ only in form, which includes where one block ends and the next begins."""
    old_keys, new_keys = {unit.key for unit in old}, {unit.key for unit in new}
    if "code" in old_keys and "code" in new_keys:  # there, case and indentation have meaning
        return [unit.value for unit in old] == [unit.value for unit in new]
    # A number that was typed, and that a list now counts by itself, is a bullet's style.
    counted = ("list item" in old_keys) != ("list item" in new_keys)
    tabled = "row" in old_keys and "row" in new_keys
    if _letters(old, tabled) == _letters(new, tabled):
        return True
    typed, listed = (old, new) if "list item" in new_keys else (new, old)
    bare = [unit._replace(value=without_number(unit.value)) for unit in typed]
    return counted and _letters(bare, tabled) == _letters(listed, tabled)


def without_number(value: str) -> str:
    """Return a block's text without the number or letter of a clause that opens it."""
    found = ITEM_NUMBER.match(value)
    return value[found.end() :] if found else value


def _letters(units: Sequence[Unit], keep_cells: bool) -> str:
    """Join the blocks without white space, except between digits: "1 5" is not "15"."""
    return _IDLE_SPACE.sub("", " ".join(words(_without_structure(unit, keep_cells)) for unit in units))


def _without_structure(unit: Unit, keep_cells: bool) -> str:
    if unit.key.startswith("heading"):
        return _PERMALINK.sub("", unit.value)
    return unit.value.replace(" | ", " ") if unit.key == "row" and not keep_cells else unit.value


def _address(url: str) -> str:
    """Reduce a web address to what names its file: no scheme, host, language folder, fragment or opaque token."""
    if not url.startswith(("http:", "https:", "/")):
        return html.unescape(url).casefold()  # a mail address may be masked anew for each reader
    found = _ADDRESS.fullmatch(url)
    assert found
    *folders, name = unquote(found[1]).rstrip("/").split("/")
    steps = [step for at, step in enumerate(folders) if not (at <= 2 and _LANGUAGE.fullmatch(step))]
    if "." in name and not _is_token(name.rpartition(".")[0]):  # the name tells the file, whatever its folder
        steps = [step for step in steps if not _is_token(step)]
    steps += [] if len(folders) == 1 and _LANGUAGE.fullmatch(name) else [_FINGERPRINT.sub("", name)]
    pairs = (unquote(pair).partition("=") for pair in found[2].split("&") if pair)
    query = sorted(f"{key}={value}" for key, _, value in pairs if _NAMES_TARGET.fullmatch(key) or not _is_token(value))
    route = found[3] if (found[3] or "").startswith(("/", "!")) else ""  # an application's page, not a place in one
    return "/".join(filter(None, [*steps, *query, route])).replace(" ", "%20")


def _is_token(text: str) -> bool:
    """Whether a text is a long run of letters and digits in no order that a person would write."""
    is_file = re.search(r"\.[a-z]{3,4}$", text)
    return bool(_TOKEN.fullmatch(text) and not is_file and _RANDOM.search(text[:200]))
