"""A feed's item in whatever format it came, and what tells it from the others."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from turbo.syntax import urls


class Item(NamedTuple):
    id: str = ""
    link: str = ""
    title: str = ""  # plain text
    markup: str = ""  # HTML
    base: str = ""  # of the markup's links, where the feed names one
    date: str = ""  # of publication, as written
    enclosures: tuple[str, ...] = ()


class Feed(NamedTuple):
    items: list[Item]
    about: Item  # the feed's own title and description


def keyed(items: Iterable[Item]) -> dict[str, Item]:
    """Return the items by their keys. Exact copies count once.

    Items that share a key all get a longer one, so no key depends on the order.
    """
    unique = list(dict.fromkeys(items))
    marks = [_marks(item) for item in unique]
    shared = Counter(mark[:length] for mark in marks for length in range(1, len(mark) + 1))
    keys = (next((mark[:end] for end in range(1, len(mark)) if shared[mark[:end]] == 1), mark) for mark in marks)
    return {" ".join(key): item for key, item in zip(keys, unique, strict=True)}


def _marks(item: Item) -> tuple[str, ...]:
    """Return what may identify the item, from the most lasting to the least."""
    name = urls.without_tracking(item.id) if urls.is_web(item.id) else item.id
    digest = hashlib.sha256(ascii(item).encode()).hexdigest()[:12]
    marks = (_lasting(name), _lasting(item.link), item.title, item.date, *item.enclosures[:1], digest)
    return tuple(dict.fromkeys(filter(None, marks)))


def _lasting(name: str) -> str:
    """Return an address in one spelling, and any other name as it is.

    A site that moves to https, or gains or loses `www.` or its closing slashes, still has the same items.
    """
    if not urls.is_web(name):
        return name
    return re.sub(r"/(?=[?#]|$)", "", re.sub(r"(?i)^https?://(?:www\.)?", "https://", name), count=1)


def address(base: str, reference: str) -> str:
    return urls.without_tracking(urls.resolve(base, reference)) if reference.strip() else ""


def markup_of(text: str) -> str:
    """Return plain text as HTML, in which a blank line ends a paragraph."""
    paragraphs = re.split(r"\n\s*\n", escape(text.strip()))
    return "".join("<p>" + paragraph.replace("\n", "<br>") + "</p>" for paragraph in paragraphs if paragraph)
