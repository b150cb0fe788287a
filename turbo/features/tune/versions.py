"""The versions of a page as the converter makes them, so that a rule is judged by what it really does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from lxml import etree

from turbo.compare.prose import parts
from turbo.convert import formats, html
from turbo.convert.body import Body, Rules
from turbo.convert.feed import json_feed, xml_feed
from turbo.convert.feed.items import keyed
from turbo.convert.html import parser, selection
from turbo.model import packed_fields
from turbo.model.pages import Page
from turbo.model.units import Span, Unit, Units, cells_of, is_content, is_printed
from turbo.syntax.encoding import decode, markup_in_utf8
from turbo.system.errors import Failure

Element = etree._Element

_TEXTS = etree.XPath("//body//text()[normalize-space()][not(parent::script | parent::style)] | //img/@alt")


@dataclass(frozen=True)
class Block:
    """A title, a block, a cell of a row, a line of plain text or a value of data."""

    text: str
    links: tuple[str, ...] = ()  # the addresses of its links and images
    look: tuple[object, ...] = ()  # what the like entries of a list have in common
    unlinked: str = field(default="", compare=False)  # its words outside links
    series: int = field(default=0, compare=False)  # the number of the list whose item it is part of

    @property
    def strings(self) -> tuple[str, ...]:
        """All that ignore_text sees."""
        return self.text, *self.links


@dataclass(frozen=True)
class Version:
    body: Body  # with its rules; of a feed's item, only that item's markup
    kind: str  # of the track
    form: str  # of the body

    @property
    def is_markup(self) -> bool:
        return self.form in ("html", "feed")

    @cached_property
    def page(self) -> Page:
        """The page, which is empty if the rules leave nothing of it."""
        if self.form == "feed":
            return html.fragment_page(self.body.data.decode(), self.body.url, "", self.body.rules)
        empty = Page(title="", text="", shape="blocks", units=[])
        return pages_of(self.body, self.kind, self.body.rules).get("", empty)

    @cached_property
    def fields(self) -> dict[str, str]:
        return dict(packed_fields.unpack(self.page["units"])) if self.page["shape"] == "fields" else {}

    @cached_property
    def blocks(self) -> list[Block]:
        """What a rule is needed for if it moves. Of data, these are the values that have several words."""
        if self.fields:
            return [Block(value) for value in self.fields.values() if " " in value]
        if self.is_markup:
            return [block for block in (Block(self.page["title"]), *_blocks(self.page["units"])) if block.text]
        return [Block(line) for block in _blocks(self.page["units"]) for line in block.text.splitlines()]

    @cached_property
    def _served(self) -> selection.Matcher:
        """The markup as selectors see it."""
        return selection.Matcher(parser.parse(markup_in_utf8(self.body.data, self.body.content_type)))

    @cached_property
    def texts(self) -> list[tuple[str, Element]]:
        """Each run of text in the markup, with the element that holds it."""
        found = []
        for text in _TEXTS(self._served.mirror.root) if self.is_markup else ():
            holder = text.getparent().getparent() if text.is_tail else text.getparent()
            found.append((" ".join(text.split()), holder))
        return found

    def matches(self, selector: str) -> list[parser.Node]:
        return [one for one in self._served.matches(selector) if isinstance(one, parser.Node)]

    def under(self, rules: Rules) -> "Version":
        return self if rules == self.body.rules else _version(self.body._replace(rules=rules), self.kind, self.form)

    def ignoring(self, selector: str) -> "Version":
        return self.under(self.body.rules._replace(ignore=(*self.body.rules.ignore, selector)))

    def beyond(self, other: "Version") -> list[Block]:
        """Return the blocks that the other version lacks, in their order."""
        unmatched, found = Counter(other.blocks), []
        for block in self.blocks:
            unmatched[block] -= 1
            if unmatched[block] < 0:
                found.append(block)
        return found


_version = lru_cache(maxsize=128)(Version)  # a rule that is tried looks at each version several times


def versions_of(body: Body, kind: str, rules: Rules) -> dict[str, Version]:
    """Return a version for each page of a body, by the page's key."""
    body = body._replace(rules=rules).recoded()
    try:
        form = formats.format_of(body, kind)
        if form != "feed":
            version = Version(body, kind, form)
            return {"": version} if form != "file" and version.page["units"] else {}
        is_json = decode(body.data[:1024], body.content_type, markup=True).lstrip().startswith("{")
        items = keyed((json_feed if is_json else xml_feed).read(body).items)
    except Failure:
        return {}
    found = {}
    for key, item in items.items():
        markup = Body(item.markup.encode(errors="replace"), item.link or body.url, "text/html; charset=utf-8", rules)
        found[key] = Version(markup, kind, form)
    return found


def pages_of(body: Body, kind: str, rules: Rules) -> dict[str, Page]:
    """Return a body's pages under these rules, by their keys; none if it does not convert."""
    try:
        pages = formats.convert(body._replace(rules=rules), kind).pages or []
    except Failure:
        return {}
    return {page.get("key", ""): page for page in pages}


def lines_of(pages: dict[str, Page]) -> list[str]:
    """Return all of the pages whose edit would be news, or would rewrite a file."""
    lines = []
    for _, page in sorted(pages.items()):
        unprinted = (unit for unit in page["units"] if is_content(unit) and not is_printed(unit))
        lines += [page["title"], *page["text"].splitlines(), *(parts.written(parts.of(unit)) for unit in unprinted)]
    return list(filter(None, lines))


def _blocks(units: Units) -> Iterator[Block]:
    """Yield the blocks, but not the margin that stays off the Markdown, since an edit there disturbs nobody."""
    series = {unit["item"]: unit["series"] for unit in units if "series" in unit}
    for unit in units:
        if "text" in unit and (is_content(unit) or is_printed(unit)):
            yield from (_block(unit, cell, series.get(unit.get("item", 0), 0)) for cell in cells_of(unit))


def _block(unit: Unit, spans: list[Span], series: int) -> Block:
    links = tuple(dict.fromkeys(address for span in spans for address in (span.image, span.link) if address))
    unlinked = " ".join(span.text for span in spans if not span.link)
    look = unit["kind"], "marks" in unit, bool(links)
    return Block("".join(span.text for span in spans), links, look, unlinked, series)
