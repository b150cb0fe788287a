"""Form without meaning: white space, quote and bullet styles, a block's type, and the letter case of plain words."""

import re
from collections.abc import Collection, Iterable

from turbo.compare.prose import addresses, parts
from turbo.compare.prose.parts import Address, Border
from turbo.model.units import Unit, Units
from turbo.syntax.clauses import NUMBER
from turbo.syntax.ideographs import IDEOGRAPHS

INVISIBLE = "\u200c\u200d\u200e\u200f\u202a\u202b\u202c\ufe0f"

_STYLES = str.maketrans(
    dict.fromkeys("“”„‟«»「」『』＂″", '"')
    | dict.fromkeys("‹›‘’‚‛`´ʼ′", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys(INVISIBLE, "")
    | {"…": "...", "（": "(", "）": ")", "，": ",", "：": ":", "；": ";"}
)
_QUOTE_MARK = re.compile(r'(?<!\d)"')  # after a digit, it may mean inches or seconds
# A dash before a number may be its sign.
_BULLET = re.compile(r"(?m)^(?:[•·●○◦▪■‣⁃∙►▶➢\uf0b7\uf0a7] *|[-*] +(?=[^\W\d]|['(\[]))")
_CLOSING = ".,;:)'\""  # marks that a link may take in or leave out at its end
_LINK = "\1"  # stands for an address among the words
_WORD = rf"""(?x)
    \d+(?:[.,:]\d+)*                     # a figure,
    | (?<![\w-])--?[A-Za-z]\b            # an option of a command,
    | [^\W{IDEOGRAPHS}]+                 # a word,
    | \S                                 # or one sign
"""
_SHORT = 3  # letters; so short a word may be a unit or an abbreviation
# Words that are typed as they stand: what follows the name of a password, an option, a path, letters among digits.
_LITERAL = r"""(?xi)
    \b(?: pass(?:word|phrase|code|wort) | kennwort | wachtwoord | mot\ de\ passe | contraseña | senha | hasło | пароль
        | lösenord | code | key | ssid )
    (?: \b[^.:=]{0,40}?(?:[:=]|\b(?:is|ist|lautet|est|es)\b) \s* (?:now\s)? | \s (?=') ) (\S+)
    | (?<!\S) ( [('`]*(?:--?|[/~])\w\S* | (?=\S{0,80}(?:[_=\\]|[a-z]\d|\d[a-z]|\.\w+/)) \S+ )
"""


def normalize(block: Iterable[str]) -> str:
    """Return a block in a loose spelling, by which it is found in another version. An address is one word."""
    text, links = _spelled(block)
    targets = (f"<{addresses.target(link).encode(errors='replace').hex()}>" for link in links)
    return " ".join(next(targets, "") if word == _LINK else word for word in text.casefold().split())


def says_the_same(old: Units, new: Units, rotating: Collection[str] = ()) -> bool:
    """Whether two runs of blocks differ only in form, which includes where one block ends and the next begins.

    Their addresses must lead to the same things; `rotating` is handed to `addresses.are_alike`.
    """
    old_types, new_types = set(map(parts.type_of, old)), set(map(parts.type_of, new))
    is_verbatim = any(unit["kind"] == "text" for unit in (*old, *new)) or "code" in old_types & new_types
    if is_verbatim:
        return list(map(parts.identity, old)) == list(map(parts.identity, new))
    keep_cells = "row" in old_types and "row" in new_types
    (before, old_links), (after, new_links) = _read(old, keep_cells), _read(new, keep_cells)
    # A number that was typed, and that a list now counts by itself, is a bullet's style.
    is_counted = ("list item" in old_types) != ("list item" in new_types)
    typed, listed = (before, after) if "list item" in new_types else (after, before)
    return (
        (_have_same_words(before, after) or (is_counted and _have_same_words(map(without_number, typed), listed)))
        and _keeps_code(old, new)
        and _keeps_code(new, old)
        and len(old_links) == len(new_links)
        and all(addresses.are_alike(*pair, rotating) for pair in zip(old_links, new_links, strict=True))
    )


def without_number(text: str) -> str:
    """Return a block's text without the number or letter of a clause that opens it."""
    found = NUMBER.match(text)
    return text[found.end() :] if found else text


def _read(units: Units, keep_cells: bool) -> tuple[list[str], list[str]]:
    """Return the text of each block, and the addresses of them all."""
    spelled = [_spelled(_without_structure(unit, keep_cells)) for unit in units]
    return [text for text, _ in spelled], [link for _, links in spelled for link in links]


def _without_structure(unit: Unit, keep_cells: bool) -> list[str]:
    """Return a block without a heading's link to itself, and unless they are to be kept, without its borders."""
    block = parts.of(unit)
    if unit["kind"] == "heading":
        block = [part for part in block if not (isinstance(part, Address) and "#" in part)]
    return [" " if isinstance(part, Border) and not keep_cells else part for part in block]


def _spelled(block: Iterable[str]) -> tuple[str, list[str]]:
    """Return a block's text in one style of quotes, dashes and spaces, and its addresses."""
    done, run, links = "", "", []
    for part in block:
        if not isinstance(part, Address):
            run += " \0 " if isinstance(part, Border) else part.translate(_STYLES)
        elif not _spells_out(label := run.rstrip(_CLOSING), part):
            done, run = f"{done}{label} {_LINK} ", run[len(label) :]
            links.append(str(part))
    return " ".join(_BULLET.sub("", _QUOTE_MARK.sub("'", done + run)).split()), links


def _spells_out(label: str, url: str) -> bool:
    """Whether a link's words end in its own address. To make those words a link says nothing new."""
    address = re.sub(r"^(?:mailto:|https?://)", "", url).rstrip(_CLOSING + "/")
    last_word = re.split(r"[\s('\"]|https?://", label[-len(address) - 10 :])[-1].rstrip("/")
    return last_word == address or ("/" not in address and last_word.casefold() == address.casefold())


def _have_same_words(old: Iterable[str], new: Iterable[str]) -> bool:
    """Whether two runs of texts differ only in the space between their words, and in the case of plain ones."""
    was, now = " ".join(old), " ".join(new)
    if "".join(was.casefold().split()) != "".join(now.casefold().split()):  # as for most edits, and quickly seen
        return False
    before, after = re.findall(_WORD, was), re.findall(_WORD, now)
    if before == after:
        return True
    if list(map(str.casefold, before)) != list(map(str.casefold, after)):
        return False
    recased = {at for at, word in enumerate(before) if word != after[at]}
    for at in recased:
        follows_figure = at > 0 and before[at - 1][-1].isdigit()
        is_alone = recased.isdisjoint((at - 2, at - 1, at + 1, at + 2))
        is_symbol = len(before[at]) <= _SHORT and is_alone and (follows_figure or before[at][1:] != after[at][1:])
        if is_symbol or not _is_plain(before[at]) or not _is_plain(after[at]):
            return False
    return re.findall(_LITERAL, was) == re.findall(_LITERAL, now)


def _is_plain(word: str) -> bool:
    return word.isalpha() and (word.islower() or word.isupper() or word.istitle())


def _keeps_code(units: Units, others: Units) -> bool:
    """Whether all that is set as code in some blocks stands in the others, sign for sign."""
    code = [unit["text"] for unit in units if unit["kind"] == "code"]
    code += [
        unit["text"][start:stop] for unit in units for start, stop, style in unit.get("styles", ()) if style == "code"
    ]
    text = " ".join(word for unit in others for word in unit["text"].split())
    own = " ".join(word for unit in units for word in unit["text"].split())
    return all(text.count(one) >= own.count(one) for one in {" ".join(piece.split()) for piece in code} if one)
