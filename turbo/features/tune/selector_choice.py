"""Selectors for an element, from those that will outlast the page's next edit to those that may not.

None counts elements, as `p:nth-of-type(3)` does, since a new paragraph that took that place would be lost.
"""

import re
from collections.abc import Iterator
from itertools import islice

from turbo.features.tune.versions import Element

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
# Hashes and serial numbers; the prefixes of CSS-in-JS; runs of letters that spell nothing; utility classes.
_GENERATED = re.compile(
    r"\d\d|\d[A-Za-z]|[A-Za-z]{3}\d$|^(?:css|sc|jsx|jss|svelte|emotion|ng)-|[A-Z]{2}[a-z][A-Z]|[A-Z][a-z]?[A-Z][a-z]?[A-Z]"
    r"|(?i:(?:^|[_-])[b-df-hj-np-tv-xz]{5,}(?:$|[_-]))"
)
_LOOKS = re.compile(
    r"[mp][trblxy]?-.*|(?:text|col|[wh]|bg|font|flex|grid|gap|border|float|d|is|has)-.*|flex|grid|row|clearfix"
    r"|active|first|last|odd|even|left|right|small|bold"
)
_STEM = re.compile(r"[A-Za-z][A-Za-z_-]{3,}[_-](?=[A-Za-z0-9]+$)")
_ATTRIBUTES = ("itemprop", "data-testid", "data-component", "data-module", "data-widget", "aria-label", "role")
_LANDMARKS = ("main", "article", "body")
_ONLY_LINKS = "[.//a][not(.//text()[normalize-space()][not(ancestor::a)])]"
_ONLY_DIGITS = '[normalize-space()][not(translate(normalize-space(), "0123456789,.: ", ""))]'
_LABEL_LENGTH = 40
_WRAPPING = 60  # characters, for a heading
_REACH = 3  # ancestors that may lend an element their name or label


def selectors_for(element: Element) -> dict[str, int]:
    """Return the selectors that name an element, each with its rank, best first."""
    ranked: dict[str, int] = {}
    for rank, way in enumerate(_WAYS):
        for selector in way(element):
            ranked.setdefault(selector, rank)
    return ranked


def caution(rank: int) -> str:
    return " (by its place: check it when the layout changes)" if _WAYS[rank] is _by_neighbour else ""


def by_name(element: Element) -> Iterator[str]:
    yield from _names(element)
    for ancestor, steps in islice(_ancestors(element), _REACH):
        if _is_wrapper(ancestor, steps):
            yield from (" > ".join([name, *steps]) for name in _names(ancestor))
    for ancestor, _ in islice(_ancestors(element), _REACH):
        yield from (f"{outer} {own}" for outer in _names(ancestor) for own in _names(element))


def _stable_classes(element: Element) -> list[str]:
    return [name for name in element.get("class", "").split() if _is_stable(name) and not _LOOKS.fullmatch(name)]


def _is_stable(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _GENERATED.search(name)


def _names(element: Element) -> Iterator[str]:
    own, tag = element.get("id", ""), _tag(element)
    if _is_stable(own):
        yield f"#{own}"
    yield from (f"{tag}.{name}" for name in _stable_classes(element)[:4])
    for attribute in _ATTRIBUTES:
        if re.fullmatch(r"[^\W\d][^\W\d]*(?:[ -][^\W\d]+)*", value := element.get(attribute, "")):
            yield f'{tag}[{attribute}="{value}"]'
    for sign, name in (("id^", own), *(("class*", name) for name in element.get("class", "").split()[:4])):
        if not _is_stable(name) and (stem := _STEM.match(name)) and _is_stable(stem[0]):
            yield f'{tag}[{sign}="{stem[0]}"]'
    if "-" in tag or tag in ("main", "article"):
        yield tag


def for_number(element: Element) -> Iterator[str]:
    """Yield selectors for an element that holds a number.

    Each also asks for a number, so that a paragraph which takes the element's place is not lost.
    """
    tags = [_tag(one) for one in (element, *islice(element.iterancestors(), _REACH))][::-1]
    paths = [*_by_label(element), f"//{'/'.join(tags)}", *_by_neighbour(element)]
    return (path + _ONLY_DIGITS for path in paths)


def _is_wrapper(ancestor: Element, steps: list[str]) -> bool:
    """Whether an ancestor holds little but the elements at these steps, and is not the article.

    The article's own name says nothing about a list in it, since the next list would go by the same.
    """
    inside = sum(map(size_of, ancestor.xpath("/".join(steps))))
    is_article = ancestor.tag in _LANDMARKS or ancestor.find("h1") is not None
    return not is_article and size_of(ancestor) - inside <= _WRAPPING + inside // 4


def size_of(element: Element) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _by_label(element: Element) -> Iterator[str]:
    for holder, steps in islice([(element, []), *_ancestors(element)], _REACH):
        if steps and not _is_wrapper(holder, steps):
            break
        tag, down = _tag(holder), "".join(f"/{step}" for step in steps)
        if (label := holder.getprevious()) is not None and (test := _text_test(label, whole=True)):
            yield f"//{_tag(label)}[{test}]/following-sibling::*[1][self::{tag}]{down}"
        if len(holder) and (test := _text_test(holder[0], whole=True)):
            yield f"//{tag}[*[1][{test}]]{down}"
    parent = element.getparent()
    if parent is not None and len(start := _start(parent.text or "")) > 2:
        yield f'//{_tag(parent)}[starts-with(normalize-space(), "{start}")]/{_tag(element)}'
    # The entries of a list that has no element of its own all follow its label.
    label = next((one for one in element.itersiblings(preceding=True) if one.tag != element.tag), None)
    if label is not None and element.find(".//a") is not None and (test := _text_test(label, whole=True)):
        entry = _tag(element) + _ONLY_LINKS
        yield f"//{entry}[preceding-sibling::*[not(self::{entry})][1][{test}]]"


def _by_links(element: Element) -> Iterator[str]:
    if (link := element.find(".//a")) is None:
        return
    tags = [_tag(one) for one in (element, *islice(element.iterancestors(), _REACH))][::-1]
    if start := re.match(r"(?:(?:https?:)?//[\w.:-]+)?/[A-Za-z_-]+/", link.get("href", "")):
        yield f'//{"/".join(tags[-2:])}{_ONLY_LINKS}[.//a[starts-with(@href, "{start[0]}")]]'
    yield f"//{'/'.join(tags)}{_ONLY_LINKS}"


def _by_neighbour(element: Element) -> Iterator[str]:
    """Yield selectors that find an element by the first words of a neighbour.

    If those words are edited, the noise comes back.
    """
    for holder, steps in islice([(element, []), *_ancestors(element)], _REACH):
        down = "".join(f"/{step}" for step in steps)
        for side, others in (("following", holder.itersiblings(preceding=True)), ("preceding", holder.itersiblings())):
            for distance, other in enumerate(islice(others, 2), 1):
                if test := _text_test(other, whole=False):
                    yield f"//{_tag(other)}[{test}]/{side}-sibling::*[{distance}][self::{_tag(holder)}]{down}"


def _text_test(element: Element, *, whole: bool) -> str:
    words = "" if element.tag in ("script", "style") else str(element.xpath("normalize-space()"))
    if len(start := _start(words)) < 3:
        return ""
    if start == words:
        return f'normalize-space()="{start}"'
    return "" if whole else f'starts-with(normalize-space(), "{start}")'


def _start(words: str) -> str:
    """Return the start of a text, as far as it can stand in an XPath and holds no number that may move."""
    line = re.sub(r"[ \t\r\n]+", " ", words).lstrip(" ")
    return re.split(r'["\d\x00-\x1f\x7f-\x9f]', line)[0][:_LABEL_LENGTH].rstrip()


def _ancestors(element: Element) -> Iterator[tuple[Element, list[str]]]:
    """Yield each ancestor, with the tags that lead from it down to the element."""
    steps = [_tag(element)]
    for ancestor in element.iterancestors():
        yield ancestor, steps
        steps = [_tag(ancestor), *steps]


def _tag(element: Element) -> str:
    return str(element.tag) if _NAME.fullmatch(str(element.tag)) else "*"


_WAYS = (by_name, _by_label, _by_links, _by_neighbour)  # a selector's rank is the index of its way
