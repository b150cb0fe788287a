"""What stays off the Markdown: scraps in sidebars, in forms, in the site's header and footer, and outside `main`.

Markup often lies, so whatever has substance is printed: the headline, a price, a table, the page's date and paragraphs.
"""

from collections.abc import Iterator

from turbo.convert.blocks import PARAGRAPH, Box
from turbo.convert.html import controls, links
from turbo.convert.html.zones.layout import LOOSE, Layout, is_top_level
from turbo.syntax import datelines, money

_LEAST_PAGE = 200  # bytes of text
_LEAST_TEXT = 1000  # beside so much, a sidebar of links is not the page, however long it is
_DEEPEST = 4  # sidebars and forms within each other that are weighed; to weigh all would take quadratic time


def in_boxes(layout: Layout, spared: frozenset[int]) -> Iterator[Box]:
    """Yield the sidebars and forms that hold nothing of substance, but for those that `select` names."""
    whole = layout.size(layout.page)
    for box in layout.tagged("aside", "form"):
        if (box.node and box.node.mem_id in spared) or sum(one.tag == box.tag for one in box.outwards()) > _DEEPEST:
            continue
        own, is_form, blocks = layout.size(box), box.tag == "form", layout.blocks_in(box)
        is_most = own > max(whole // 2, _LEAST_PAGE) and (is_form or whole - own < _LEAST_TEXT)
        is_page = is_most or (is_form and layout.holds(box, "article"))
        says_something = any(block.is_ticked or (is_form and controls.says_sold_out(block.text)) for block in blocks)
        if not (
            is_page or says_something or (not is_form and _lists_facts(box, layout)) or _has_substance(box, layout)
        ):
            yield box


def around_content(layout: Layout) -> Iterator[Box]:
    """Yield the scraps in the site's header and footer, and those before and after `main` or the articles."""
    least = sum(map(layout.size, layout.marked))
    for part in _parts_around(layout) if layout.marked else ():
        if not _is_notice(part, layout):
            yield from _scraps_in(part, least, layout)
    for part in _header_and_footer(layout):
        yield from _scraps_in(part, layout.size(layout.page), layout)


def landmarks(layout: Layout) -> list[Box]:
    """Return what the page marks as its content: `main`, else the articles, if these have the headline or most text."""
    if mains := _outermost(layout, "main"):
        return mains
    articles = _outermost(layout, "article")
    has_headline = any(layout.holds(one, "h1") and _has_paragraph(one, layout) for one in articles)
    return articles if has_headline or 2 * sum(map(layout.size, articles)) > layout.unlinked(layout.page) else []


def _outermost(layout: Layout, tag: str) -> list[Box]:
    found: list[Box] = []
    for box in layout.tagged(tag):
        if layout.size(box) and (not found or box.start >= found[-1].stop):
            found.append(box)
    return found


def _lists_facts(box: Box, layout: Layout) -> bool:
    """Whether a sidebar has terms with their values, as beside a vacancy, or links to files, as beside a tender."""
    for block in layout.blocks_in(box):
        is_value = (
            block.size > block.linked and layout.holds(box, "dd") and any(one.tag == "dd" for one in block.around())
        )
        if is_value or any(links.DOCUMENT.search(link) for _, _, link in block.stretches("links")):
            return True
    return False


def _is_notice(part: Box, layout: Layout) -> bool:
    """Whether a part of the surroundings is a whole sentence that stands in no box, as a short notice does."""
    is_sentence = part.tag in ("p", LOOSE) and layout.blocks[part.stop - 1].text.endswith((".", "!", "。", "！"))
    return is_sentence and 2 * layout.unlinked(part) > layout.size(part)


def _scraps_in(part: Box, content_size: int, layout: Layout) -> Iterator[Box]:
    """Yield a part of the surroundings, unless it is larger than the content. If it has substance, yield its menus."""
    if layout.size(part) >= content_size:
        return
    if not _has_substance(part, layout):
        yield part
    elif not layout.holds(part, "h1"):
        for menu in _lists_in(part, layout):
            if 5 * layout.unlinked(menu) < layout.size(menu) and not _has_substance(menu, layout):
                yield menu


def _lists_in(part: Box, layout: Layout) -> Iterator[Box]:
    """Yield the outermost lists within a box."""
    waiting = layout.children(part)
    while waiting:
        box = waiting.pop()
        if box.tag == "ul":
            yield box
        elif layout.holds(box, "ul"):
            waiting += layout.children(box)


def _parts_around(layout: Layout) -> Iterator[Box]:
    """Yield what stands before and after the marked content. What follows a headline belongs with it, and stays."""
    start, stop = layout.marked[0].start, layout.marked[-1].stop
    headline = next((at for at, block in enumerate(layout.blocks) if block.level == 1), start)
    is_outside = not any(layout.holds(one, "h1") for one in layout.marked)
    for part in layout.beside(start, stop):
        if not (is_outside and headline < part.start < start):
            yield part


def _header_and_footer(layout: Layout) -> Iterator[Box]:
    """Cards and posts have headers and footers too, so only those at the page's two ends are the site's."""
    headers, footers = (list(filter(is_top_level, layout.tagged(tag))) for tag in ("header", "footer"))
    if headers and headers[0] is layout.tagged("header", "h1")[0]:
        is_links = len(headers) < 3 and 2 * layout.unlinked(headers[0]) < layout.size(headers[0])
        yield from headers[:1] if is_links or layout.holds(headers[0], "nav") else ()
    for footer in footers[-1:]:
        siblings = layout.children(footer.parent) if footer.parent else []
        if not any(one.start >= footer.stop and one.tag in ("p", "h2", "h3") for one in siblings):
            yield footer
    yield from (
        box for box in layout.with_role if box.start < box.stop and box.get("role") in ("banner", "contentinfo")
    )


def _has_paragraph(box: Box, layout: Layout) -> bool:
    """Whether a box holds a real paragraph, which need not be marked as one."""
    for block in layout.blocks_in(box):
        is_marked = block.parent is not None and block.parent.tag == "p" and 3 * block.linked <= 2 * block.size
        if (block.size if is_marked else block.size - block.linked) >= PARAGRAPH:
            return True
    return False


def _has_substance(box: Box, layout: Layout) -> bool:
    """Whether a box holds more than scraps."""
    blocks = layout.blocks_in(box)
    if layout.holds(box, "h1", "main", "pre") or any(block.is_buy_button or block.table for block in blocks):
        return True
    if _has_paragraph(box, layout):
        return True
    lines = [
        " ".join([span.text for span in block.cells[0] if not span.link and not span.image])
        for block in blocks
        if block.size > block.linked
    ]
    # Markup often parts a figure from its label or its currency.
    figures = (at for at, line in enumerate(lines) if any(map(str.isdigit, line)))
    return any(
        datelines.is_dateline(" ".join(lines[max(at - 1, 0) : at + 1]))
        or _has_price(" ".join(lines[max(at - 1, 0) : at + 2]))
        for at in figures
    )


def _has_price(line: str) -> bool:
    amount = money.first(line)
    return amount is not None and bool(amount.number.strip("0."))  # an empty cart shows a price too
