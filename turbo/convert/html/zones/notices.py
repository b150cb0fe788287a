"""Notices: statements that are marked as an alert or set above the content, such as a recall or a closure."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from turbo.convert.blocks import Block
from turbo.convert.html.zones import names
from turbo.convert.html.zones.layout import Layout

_ALERTS = ("alert", "alertdialog")
# These two are sought in names in lower case, which is quicker than ignoring the case.
_NAMED = re.compile(r"alert|notice|notification|warning|emergenc|outage|recall|closure|hinweis")
_BAR = re.compile(r"announce|(?:top|info|message)[-_]?bar\b")
# A bar that is all one link is a teaser, unless it has one of these stems.
_WARNING = re.compile(
    r"""(?ix)
    \b(?: recall | safety | warn | alert | urgent | important | notice | clos(?:e[ds]|ing|ure) | outage | incident
        | maintenance | disrupt | delay | cancel | suspend | strike | breach | security | deprecat | discontinu | shut
        | unavailab | terms | polic | price | rückruf | achtung | wichtig | geschlossen | schlie[ßs] | störung | wartung
        | rappel | attention | ferm[eé] | panne | perturb | grève | aviso | retirada | cerrad | cierre | fechad | avviso
        | richiamo | chius | gesloten | storing | terugroep | stängt | uwaga | zamkni | внимание | закрыт )
    | 注意 | 重要 | 休業 | 障害 | 回収 | 召回 | 通知 | 공지"""
)
# So is one with a link that opens like this.
_ADVERTISING = re.compile(r"(?i)\W*(?:introducing|announcing|meet|discover|try|webinar|watch|join us)\b")
_ELSEWHERE = ("menu", "sidebar", "teaser", "form", "footer")  # kinds of boxes, in which a statement is no notice
_LEAST_WORDS = 2  # of a statement; a single word is a label, unless its box says that it is a notice
_LEAST_IN_HEADER = 4  # words; the site's header also has its name, and labels such as "My account"
_MOST_LINKS = 2
_MOST_STATEMENTS = 12  # with more, they are the descriptions in a menu, and only a name marks a notice
_REACH = 5  # boxes around a notice, of which one may name it
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d_\u3040-\u30ff\u3400-\u9fff]{2,}")


def mark(blocks: Sequence[Block], layout: Layout, first_of_text: Block) -> None:
    """Mark the notices among all that a visitor can read, and make them content."""
    above = [block for block in takewhile(lambda block: block is not first_of_text, blocks) if _is_statement(block)]
    found = [block for block in above if _is_named(block, _NAMED) or _is_named(block, _BAR)]
    found += [block for block in above if _stands_alone(block)] if len(above) <= _MOST_STATEMENTS else ()
    alerts = {box for box in layout.with_role if box.get("role") in _ALERTS}
    for block in (block for block in blocks if block.size and block.kind != "control") if alerts else ():
        if not alerts.isdisjoint(block.around()):
            found.append(block)
            block.is_printed = True
    for block in found:
        block.is_notice, block.is_margin = True, False


def _is_statement(block: Block) -> bool:
    """Whether a block says something, and is no control, no row of links and no teaser."""
    if block.kind == "control" or not block.size or names.is_stock_line(block.text):
        return False
    if 2 * block.linked <= block.size:
        advertises = block.links and _ADVERTISING.match(block.text) and not _WARNING.search(block.text)
        return block.links <= _MOST_LINKS and _words(block) > 0 and not advertises
    warns = _WARNING.search(block.text) or _is_named(block, _NAMED)
    return block.links == 1 and bool(warns) and _words(block) >= _LEAST_IN_HEADER


def _is_named(block: Block, name: re.Pattern[str]) -> bool:
    around = islice(block.around(), _REACH)
    has_name = any(name.search(f"{box.get('class')} {box.get('id')}".lower()) for box in around)
    return has_name and "form" not in _kinds(block)


def _stands_alone(block: Block) -> bool:
    """Whether its place alone makes a notice of a statement: it is more than a label, and in no menu or sidebar."""
    kinds = _kinds(block)
    is_listed_link = bool(block.within) and 2 * block.linked > block.size
    return (
        _words(block) >= (_LEAST_IN_HEADER if kinds else _LEAST_WORDS)
        and not is_listed_link
        and kinds.isdisjoint(_ELSEWHERE)
    )


def _kinds(block: Block) -> set[str]:
    """Return what the boxes around a block call themselves."""
    return {names.kind_of(word) for box in block.around() if (word := names.word_for(box, block))}


def _words(block: Block) -> int:
    return len(_WORD.findall(block.text))
