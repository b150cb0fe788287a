"""What a box calls itself: by its tag, its role, its class and id, or the heading that opens it."""

import re
from functools import lru_cache
from typing import Literal

from turbo.convert.blocks import Block, Box

# A teaser leads to other pages, and an extra asks something of the reader.
Kind = Literal["menu", "header", "footer", "sidebar", "teaser", "extra", "form"]

_WORDS: dict[Kind, str] = {
    "menu": """nav navbar navigation navi subnav sidenav topnav menu submenu megamenu breadcrumb breadcrumbs crumbs
        pagination pager paging toc toolbar skip tags languages switcher""",
    "header": "header masthead topbar announcement",
    "footer": "footer colophon copyright",
    "sidebar": "sidebar sphinxsidebar rail",
    "teaser": """related recommended recommendations recommendation recs similar upsell upsells crosssell popular
        trending""",
    "extra": """share sharing sharedaddy social socials newsletter subscribe signup login signin promo ad ads advert
        advertisement sponsored feedback modal popup drawer offcanvas minicart respond bio""",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_MAY_TELL = re.compile("|".join([*_KINDS, "author", "-sell"]))  # most classes fail this quick test
_TAGS = {"footer": "footer", "aside": "sidebar", "nav": "nav", "header": "header", "form": "form", "dialog": "modal"}
_ANCHORS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt")  # their id names their subject, so that a link can lead to it
_ROLES = {
    "contentinfo": "footer", "complementary": "sidebar", "banner": "header", "dialog": "modal", "menu": "menu",
    "menubar": "menu", "toolbar": "toolbar",
}  # fmt: skip
_MEANT = {"main": "main", "complementary": "aside"}
_NOTE = r"(?i)note\b|admonition|callout|warning|caution|important|danger|\btip\b"
# Classes that tell of a state, a topic or a style, such as "has-sidebar", "tag-social" or "top-[var(--nav)]".
_NO_NAME = re.compile(
    r"(?i)(?:^|[-_])(?:has|with|without|no|is|not|hide|show|above|below)[-_]|^(?:tag|category)-|[\[:]|search|layout|content.sidebar"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WRITTEN = re.compile(r"[a-z]{2}|(?:[A-Za-z][a-z]{2,}|[A-Z]{3,})(?:[A-Z][a-z]{2,})*(?:(?<=[a-z]{3})\d\d?)?")
# Names that are not written as one word each: "about-the-author", "cross-sell", "NavBar" and "sitefooter".
_RESPELLED = {
    r"about.{1,5}author|author.box": "bio",
    r"-sell": "sell",
    r"(?i)nav[-_]?bar": "navbar",
    r"footer|breadcrumb|newsletter": r"-\g<0>-",
}
_OTHER_THINGS = re.compile(r"""(?ix)\W*(?:
    related(?:\ (?:articles?|posts?|products?|stories|content|items|news))?
    | you\ (?:may|might)\ (?:also\ )?(?:like|enjoy|be\ interested).* | (?:customers|people)\ (?:who|also)\ .*
    | (?:similar|recommended)\ (?:articles|posts|products|items|stories|for\ you) | recently\ viewed.*
    | frequently\ bought\ together | most\ (?:read|popular) | (?:popular|trending)\ (?:posts|articles|stories)
    | (?:read|up)\ next | keep\ reading | share(?:\ (?:this|on)\b.{0,12})? | follow\ us.{0,20}
    | (?:subscribe\ to|sign\ up\ (?:for|to)|join)\ (?:our|the)\ (?:\w+\ )?(?:newsletter|mailing\ list).*
    | was\ this\ (?:\w+\ )?(?:helpful|useful) | leave\ a\ (?:reply|comment) | table\ of\ contents | on\ this\ page
    | ähnliche\ (?:artikel|produkte|beiträge) | das\ könnte\ (?:sie|dich|ihnen|dir)\ auch\ .* | kunden\ kauften\ auch
    | (?:articles|produits)\ (?:similaires|associés) | vous\ aimerez\ (?:aussi|peut-être).* | [àa]\ lire\ aussi
    | (?:artículos|productos|artigos|produtos)\ relacionados | también\ te\ puede\ .* | (?:articoli|prodotti)\ correlati
    | gerelateerde\ \w+ | podobne\ \w+ | похожие\ \w+ | 関連(?:記事|商品) | 相关(?:文章|推荐|产品)
)\W*""")


# Lines that sites put on any page, and that come, go or count up by themselves.
_STOCK_LINE = re.compile(r"""(?ix)\W*(?:
    (?:loading|chargement|wird\ geladen|cargando)(?:\ \w+)?\ ?(?:\.\.\.|…) | advertisement | anzeige | publicité
    | (?:back|return|scroll)\ to\ (?:the\ )?top | skip\ to\ (?:\w+\ )?content | previous | next
    | edit\ this\ page(?:\ on\ \w+)?
    | table\ of\ contents | on\ this\ page | (?:was|is)\ this\ (?:\w+\ )?(?:helpful|useful)(?:\ to\ you)?
    | \d[\d.,]*[km]?\+?\ (?:views|shares|min(?:ute)?s?\ read)
)\W*""")


def tag_meant_by(box: Box) -> str:
    """Return the tag that a box's role stands for. Manuals put their notes into an `aside`, which is no sidebar."""
    role = box.get("role")
    if box.tag == "aside":
        return "div" if re.search(_NOTE, f"{role} {box.get('class')}") else "aside"
    return _MEANT.get(role, box.tag) if box.tag in ("div", "section", "ul") else box.tag


def word_for(box: Box, first: Block) -> str:
    """Return the word by which a box calls itself surroundings, or nothing. `first` is its first block."""
    attributes = box.attributes
    if box.tag in _TAGS:
        return (box.tag == "form" and _word_in(f"{box.get('class')} {box.get('id')}")) or _TAGS[box.tag]
    if "role" in attributes and (word := _ROLES.get(box.get("role"))):
        return word
    if (classes := attributes.get("class")) and (word := _word_in(classes)):
        return word
    if "id" not in attributes or box.tag in _ANCHORS:
        return ""
    word = _word_in(box.get("id"))
    is_from_heading = first.level and word in first.text.lower()  # as in "sharing-your-data"
    return "" if is_from_heading else word


def kind_of(word: str) -> Kind:
    return "form" if word == "form" else _KINDS[word]


def announces_other_things(heading: str) -> bool:
    """Whether a heading says that what follows is not the page's own, as "You may also like" does."""
    return len(heading) < 70 and bool(_OTHER_THINGS.fullmatch(heading))


def is_stock_line(line: str) -> bool:
    """Whether a line says nothing of its page, as "Loading..." and "Back to top" do."""
    return len(line) < 40 and bool(_STOCK_LINE.fullmatch(line))


@lru_cache(maxsize=4096)
def _word_in(names: str) -> str:
    """Return the word for surroundings in a box's classes or its id, or nothing."""
    found = [word for name in names.split() for word in _telling_words(name)]
    return next((word for word in found if _KINDS[word] not in ("menu", "header")), found[0]) if found else ""


@lru_cache(maxsize=4096)
def _telling_words(name: str) -> list[str]:
    """Return the words of one class that name surroundings. Generated parts, such as "4ad9" or "xAdQ", have none."""
    if not _MAY_TELL.search(name.lower()) or _NO_NAME.search(name):
        return []
    for written, spelling in _RESPELLED.items():
        name = re.sub(written, spelling, name)
    parts = filter(_WRITTEN.fullmatch, re.findall("[A-Za-z0-9]+", name))
    return [word for part in parts for word in map(str.lower, _WORD.findall(part)) if word in _KINDS]
