"""Form without meaning: white space, quote and bullet styles, letter case, and the idle parts of an address."""

import html
import re
from collections.abc import Iterable
from urllib.parse import unquote

from turbo.compare.prose import parts
from turbo.compare.prose.parts import Address, Border
from turbo.model.units import Unit, Units
from turbo.syntax.clauses import NUMBER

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


def normalize(block: Iterable[str]) -> str:
    """Return the parts of a block in one spelling, with single spaces between its words. An address is one word."""
    done, run = [], ""
    for part in block:
        if not isinstance(part, Address):
            run += " \0 " if isinstance(part, Border) else part.translate(_STYLES).casefold()
        elif not _spells_out(label := run.rstrip(_CLOSING), part):
            done.append(f"{label} <{_address(part).encode(errors='replace').hex()}> ")
            run = run[len(label) :]
    return " ".join(_BULLET.sub("", "".join(done) + run).split())


def _spells_out(label: str, url: str) -> bool:
    """Whether a link's words end in its own address. To make those words a link says nothing new."""
    address = re.sub(r"^(?:mailto:|https?://)", "", url.casefold()).rstrip(_CLOSING + "/")
    last_word = re.split(r"[\s(']|https?://", label[-len(address) - 10 :])[-1]
    return last_word.rstrip("/") == address


def says_the_same(old: Units, new: Units) -> bool:
    """Whether two runs of blocks differ only in form, which includes where one block ends and the next begins."""
    old_types, new_types = set(map(parts.type_of, old)), set(map(parts.type_of, new))
    if "code" in old_types and "code" in new_types:  # there, case and indentation have meaning
        return list(map(parts.identity, old)) == list(map(parts.identity, new))
    keep_cells = "row" in old_types and "row" in new_types
    before, after = ([_without_structure(unit, keep_cells) for unit in side] for side in (old, new))
    if _letters(before) == _letters(after):
        return True
    # A number that was typed, and that a list now counts by itself, is a bullet's style.
    is_counted = ("list item" in old_types) != ("list item" in new_types)
    typed, listed = (before, after) if "list item" in new_types else (after, before)
    return is_counted and _letters(map(without_number, typed)) == _letters(listed)


def without_number(text: str) -> str:
    """Return a block's text without the number or letter of a clause that opens it."""
    found = NUMBER.match(text)
    return text[found.end() :] if found else text


def _letters(blocks: Iterable[str]) -> str:
    """Join the blocks without white space, except between digits: "1 5" is not "15"."""
    return _IDLE_SPACE.sub("", " ".join(blocks))


def _without_structure(unit: Unit, keep_cells: bool) -> str:
    """Normalize a block without a heading's link to itself, and unless they are to be kept, without its borders."""
    block = parts.of(unit)
    if unit["kind"] == "heading":
        block = [part for part in block if not (isinstance(part, Address) and "#" in part)]
    return normalize(" " if isinstance(part, Border) and not keep_cells else part for part in block)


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
