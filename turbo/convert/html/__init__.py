"""Web pages: parsed once, walked once, and then judged by their blocks and boxes."""

import re
from urllib.parse import unquote

from turbo.convert import prose, text
from turbo.convert.blocks import Block
from turbo.convert.body import Body, Rules
from turbo.convert.html import controls, items, offers, parser, pictures, selection, times, zones
from turbo.convert.html.links import Addresses
from turbo.convert.html.parser import Node
from turbo.convert.html.selection import Selection
from turbo.convert.html.walk import walk
from turbo.convert.html.zones import notices, unprinted
from turbo.convert.html.zones.layout import Layout
from turbo.convert.walls import web
from turbo.model.pages import Page
from turbo.model.units import Unit, is_printed
from turbo.system.errors import Failure

_TABLE_TAG = re.compile(r"(?i)<(table|t[rdh])[\s>]")


def convert(body: Body, markup: bytes) -> Page:
    """Make the page for a body, given its markup in UTF-8. Whatever is read of it must be part of its skeleton."""
    root, rules = parser.parse(markup), body.rules
    base, selected = parser.base_of(root, body.url), selection.apply(root, rules)
    title, layout = parser.title_of(root), layout_of(root, selected, base, body)
    if not selected.parts:
        web.refuse(root, layout, body)
    elif web.needs_a_look(root, layout.index, body):
        web.refuse(root, layout_of(root, Selection(), base, body), body, selected.parts)
    if rules.select and not selected.parts:
        raise Failure(f"select {selection.quoted(rules.select)} matches nothing", code="no-match")
    blocks = zones.divide(layout, rules.quiet, is_whole=not rules.select, spared=selected.spared)
    fields: list[Unit] = []
    if layout.blocks and not rules.select:
        own_text = zones.mark_margin(layout, title, base)
        fields = _fields(offers.find(root, body.url, title, layout, own_text.headline), rules)
        unprinted.mark_content(blocks, layout)
        notices.mark(blocks, layout, layout.blocks[own_text.start])
    if layout.blocks or rules.select:
        pictures.show(blocks, layout.addresses, rules.ignore_text)
    items.mark(blocks, layout, rules.key)
    units = prose.units_of(blocks, _targets(blocks, base, body.url))
    if not any(map(is_printed, units)):
        what = f"what select {selection.quoted(rules.select)} names" if rules.select else "the page"
        raise Failure(f"{what} has no text", code="no-match" if rules.select else "no-text")
    page = prose.page_of(fields + units, title, rules.ignore_text)
    page["title"] = page["title"] or next(
        (one["section"] for one in filter(is_printed, units) if one.get("level") == 1), ""
    )
    return page | {"web": True}


def fragment_page(markup: str, base: str, title: str, rules: Rules) -> Page:
    """Make the page for a feed's item. All of it is content, unless `select` finds a part."""
    if (first := _TABLE_TAG.search(markup)) and first[1].lower() != "table":  # the parser would drop stray cells' tags
        markup = f"{markup[: first.start()]}<table>{markup[first.start() :]}"
    root = parser.parse(f"<body>{markup}".encode(errors="replace"))
    selected = selection.apply(root, rules)
    layout = layout_of(root, selected, base, Body(b"", base, rules=rules))
    blocks = zones.divide(layout, rules.quiet, is_whole=False, spared=selected.spared)
    return prose.page_of(prose.units_of(blocks, _targets(blocks, base)), title, rules.ignore_text)


def document_page(markup: bytes, title: str, rules: Rules, base: str = "") -> Page:
    """Make the page for HTML that was made of a document. Its words and addresses stay as they are."""
    layout = Layout(walk(parser.parse(markup), Selection(), Addresses(base, quiet=False), None))
    blocks = layout.blocks
    prose.settle(blocks, rules.ignore_text)
    layout.keep([bool(block.unit) for block in blocks])
    items.mark(blocks, layout, rules.key)
    return prose.page_of(prose.units_of(blocks), title, rules.ignore_text)


def layout_of(root: Node, selected: Selection, base: str, body: Body) -> Layout:
    """Walk a page, and settle the text of its blocks."""
    walked = walk(root, selected, Addresses(base, body.rules.quiet), body.time)
    if body.rules.quiet:
        times.settle(walked.blocks, body.time)
    prose.settle(walked.blocks, body.rules.ignore_text)
    for block in walked.blocks:
        if block.kind == "paragraph" and controls.is_switch(block.text):
            block.unit, block.size = None, 0
    return Layout(walked)


def _fields(offer: offers.Offer, rules: Rules) -> list[Unit]:
    values = {name: text.one_line(text.without(rules.ignore_text, value)) for name, value in offer._asdict().items()}
    return [{"kind": "field", "path": [name], "value": value} for name, value in values.items() if value]


def _targets(blocks: list[Block], *addresses: str) -> set[str]:
    """Return the ids to which links lead on this page. With a `base` element, it has two addresses."""
    starts = tuple(address.partition("#")[0] + "#" for address in addresses)
    links = (link for block in blocks if block.links for _, _, link in block.stretches("links"))
    return {unquote(link.partition("#")[2]) for link in links if link.startswith(starts)}
