"""What a visitor sees of a short web page, the site's menus and banners aside. The tree is only read."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree

_UNSEEN = frozenset(
    ("script", "style", "template", "title", "svg", "iframe", "object", "select", "textarea", "video", "audio")
)
_THEME = frozenset(("nav", "aside", "footer", "search", "dialog"))
_THEME_ROLES = frozenset(("navigation", "complementary", "contentinfo", "search", "dialog", "alertdialog"))
_INLINE = frozenset(("a", "b", "i", "u", "em", "strong", "span", "small", "code", "font", "sup", "sub", "time"))
_TYPED = ("", "text", "email", "tel", "number", "password")
_FIGURE = r"\b(?!40[134]\b|429\b|50\d\b|\d+ (?:se[ck][ou]nd|[mM]inut|hour|Stunde|heure|hora))\d"
_BANNER = r"(?i)cookie|consent|gdpr|onetrust|didomi"
_IN_SITE_HEADER = "ancestor::header[.//a][not(ancestor::main | ancestor::article)]"
_OWN_TEXT = ".//text()[normalize-space()][not(ancestor::button | ancestor::a)]"
_LONGEST_BANNER = 3000  # characters
_LARGEST_BANNER = 100  # elements
_LONGEST_LINE = 1000  # characters that are kept of a line, so that no pattern meets a huge one
_LONGEST_NOTICE = 300  # characters of `noscript` that only ask for JavaScript


class Line(NamedTuple):
    """The text of one block."""

    text: str
    words: int  # outside links
    linked: int  # words inside links
    block: etree._Element


class Outline(NamedTuple):
    title: str
    headline: str  # the first heading that is not the site's name; empty if there is none
    lines: list[Line]  # all but the headline
    words: int  # outside links, the headline's included
    all_words: int
    fields: list[etree._Element]  # what a visitor types into, search boxes aside
    buttons: list[etree._Element]
    banners: list[etree._Element]  # boxes that are named after cookies, and are left out of the above
    root: etree._Element

    @property
    def prose(self) -> list[str]:
        """The lines that are more than links."""
        return [line.text for line in self.lines if line.words]

    @property
    def sentences(self) -> list[str]:
        return [sentence for text in self.prose for sentence in re.split(r"(?<=[.!?])\s+", text)]

    @property
    def has_figures(self) -> bool:
        """Whether the text has a number that the user may be watching, unlike a status code, a wait or a copyright."""
        stated = (text for text in self.prose if not re.search(r"(?i)©|copyright", text))
        return any(re.search(_FIGURE, text) for text in stated)


def title_of(root: etree._Element) -> str:
    return " ".join((root.findtext("head/title") or "")[:_LONGEST_LINE].split())


def text_of(element: etree._Element) -> str:
    return " ".join(" ".join(islice(element.itertext(), 200)).split())[:_LONGEST_LINE]


def label_of(button: etree._Element) -> str:
    return text_of(button) or button.get("value", "")[:_LONGEST_LINE]


def read(root: etree._Element, most_words: int) -> Outline | None:
    """Return the page's outline, or None as soon as it proves to have more words than that."""
    parts: list[etree._Element] = []
    lines: list[Line] = []
    all_words = 0
    for line in _lines(_area(root), parts):
        lines.append(line)
        all_words += line.words + line.linked
        if all_words > most_words:
            return None
    headline = _headline(lines)
    return Outline(
        title=title_of(root),
        headline=headline.text if headline else "",
        lines=[line for line in lines if line is not headline],
        words=sum(line.words for line in lines),
        all_words=all_words,
        fields=list(filter(_is_field, parts)),
        buttons=list(filter(_is_button, parts)),
        banners=list(filter(_is_banner, parts)),
        root=root,
    )


def _area(root: etree._Element) -> etree._Element:
    """Trust `main` only if it has a heading, since the content may stand beside an empty one."""
    main = root.find(".//main")
    return main if main is not None and next(main.iter("h1", "h2"), None) is not None else root.findall("body")[0]


def _lines(area: etree._Element, parts: list[etree._Element]) -> Iterator[Line]:
    """Yield the visible lines, and add the controls and banners between them to `parts`."""
    pieces: list[tuple[str, bool]] = []  # each with whether it is in a link
    blocks = [area]
    open_links = 0
    walk = etree.iterwalk(area, events=("start", "end"))
    for event, element in walk:
        starts = event == "start"
        if element.tag == "a":
            open_links += 1 if starts else -1
        elif element.tag not in _INLINE:
            if pieces:
                yield _line(pieces, blocks[-1])
                pieces = []
            blocks = [*blocks[-50:], element] if starts else blocks[:-1] or [area]
        text = element.text if starts else element.tail
        if starts and element is not area:
            if _is_unseen(element):
                text = None
                walk.skip_subtree()
            elif element.tag in ("input", "button") or _is_banner(element):
                parts.append(element)
                text = None
                walk.skip_subtree()
        if text and (pieces or not text.isspace()):
            pieces.append((text, open_links > 0))


def _line(pieces: list[tuple[str, bool]], block: etree._Element) -> Line:
    words = _count(" ".join(text for text, is_linked in pieces if not is_linked))
    linked = _count(" ".join(text for text, is_linked in pieces if is_linked))
    return Line(" ".join("".join(text for text, _ in pieces).split())[:_LONGEST_LINE], words, linked, block)


def _count(text: str) -> int:
    """Count words. A long run of a script that has no spaces counts as several, and a mere sign as none."""
    words = [word for word in text.split() if len(word) > 1 or word.isalnum()]
    return len(words) if text.isascii() else sum(1 + len(word) // 16 * 6 for word in words)


def _is_unseen(element: etree._Element) -> bool:
    if element.tag in _UNSEEN:
        return not element.get("shadowrootmode")
    if element.tag == "noscript":  # some forums serve all their text in one
        text = text_of(element)
        return len(text) < _LONGEST_NOTICE and "javascript" in text.lower()
    if element.tag in _THEME or element.tag == "header" or element.get("role") in _THEME_ROLES:
        return next(element.iter("main", "h1"), None) is None
    if element.tag == "details":  # folded text makes a page long, unless it is a challenge's own explanation
        return bool(element.xpath("boolean(id('anubis_challenge'))"))
    return element.get("hidden") is not None or "display:none" in element.get("style", "").replace(" ", "")


def _is_banner(element: etree._Element) -> bool:
    if element.tag not in ("div", "section") or not re.search(_BANNER, f"{element.get('id')} {element.get('class')}"):
        return False
    parts = list(islice(element.iter(), _LARGEST_BANNER + 1))
    if len(parts) > _LARGEST_BANNER or any(part.tag in ("h1", "main") for part in parts):
        return False
    if sum(map(len, element.itertext())) > _LONGEST_BANNER:
        return False
    return bool(element.xpath(_OWN_TEXT))


def _is_field(element: etree._Element) -> bool:
    is_search = element.get("name", "").lower() in ("q", "s", "query", "search")
    return element.tag == "input" and element.get("type", "").lower() in _TYPED and not is_search


def _is_button(element: etree._Element) -> bool:
    return element.tag == "button" or (element.tag == "input" and element.get("type", "").lower() == "submit")


def _headline(lines: list[Line]) -> Line | None:
    """Return the highest heading. Many themes make one of the site's name, as a link or in the site's header."""
    headings = [line for level in ("h1", "h2") for line in lines if line.block.tag == level and line.words]
    below_header = (line for line in headings if not line.block.xpath(_IN_SITE_HEADER))
    return next(below_header, headings[0] if headings else None)
