"""Walls that only tell the visitor something: maintenance, "not found", a server's default page and an empty shell."""

import re
from itertools import takewhile

from lxml import etree

from turbo.convert.body import Body
from turbo.convert.walls import addresses, error_lines, phrases
from turbo.convert.walls.outline import Line, Outline, text_of
from turbo.convert.walls.phrases import SMALL, TINY, Wording

# The classes by which WordPress, Shopify, Magento, Drupal and others mark such a page as a whole.
_NOT_FOUND_CLASS = r"(?:error-?|template-|page-error-)404|cms-no-?route(?:-index)?|page-not-found"
_MAINTENANCE_CLASS = r"(?:elementor-)?maintenance(?:-mode|-page)"
_APOLOGY = r"(?i)\b(?:sorry|oops|you(?:.re| are| were)? (?:\w+ ){0,2}(?:looking for|requested)|we c(?:an|ould))"
_SHELL_NAME = r"(?i)^(?:app|root|__next|__nuxt)$|load(?:er|ing)|spinner"
_LONGEST_NOTICE = 50  # words
_LINKED_HEADING_ABOVE = (
    "preceding-sibling::*[1][self::h2 or self::h3 or self::h4 or self::a]"
    "/descendant-or-self::a[not(starts-with(@href, '#'))]"
)
_DECLARES_PRICE = """boolean(//script[@type='application/ld+json'][contains(., '"price"')])"""
_LONGEST_TEASER = 800  # characters


def is_not_found(page: Outline, body: Body) -> bool:
    """Whether a page that calls itself "not found" has nothing of its own, however long its teasers make it."""
    is_titled = phrases.says(f"404|{phrases.NOT_FOUND.headline}", page.title)
    # A bare 404 under another title may be a counter.
    is_headed = page.headline != "404" and phrases.says(f"404|{phrases.NOT_FOUND.headline}", page.headline)
    is_marked = _is_marked_not_found(page.root) or addresses.led_to(phrases.NOT_FOUND.address, body)
    if is_marked and (is_titled or is_headed):
        return True
    is_manual = page.root.xpath("//pre or //th")
    if not (is_titled or is_headed or is_marked) or is_manual:
        return False
    above_teasers = takewhile(lambda line: not _heads_teasers(line), page.lines)
    own = page._replace(lines=[line for line in above_teasers if not _is_teaser(line)])
    words = sum(line.words for line in own.lines)
    if any(re.search(_APOLOGY, text) for text in (page.headline, *page.prose[:1])):
        return is_titled or words <= SMALL
    return words <= TINY and not own.has_figures


def announces_maintenance(page: Outline) -> bool:
    """Whether the text tells of work on some day, and no headline says that it is under way."""
    text = " ".join([page.title, page.headline, *page.prose])
    if not re.search(phrases.PLAN_WORDS, text):
        return False
    is_of_site = re.search(phrases.MAINTENANCE_WORDS, text) or re.search(phrases.SITE_WORDS, text)
    return not (is_of_site and phrases.says(phrases.MAINTENANCE.headline, page.title, page.headline))


def is_maintenance(page: Outline, body: Body) -> bool:
    """Whether a short page says that the site itself is being worked on now. Figures would be the dates of a plan."""
    if _has_class(page.root, _MAINTENANCE_CLASS):
        return True
    if page.has_figures or page.all_words > 2 * TINY:
        return False
    if addresses.led_to(phrases.MAINTENANCE.address, body):
        return True
    heads, text = f"{page.title} {page.headline}", " ".join([page.headline, *page.prose])
    subject = f"{heads} {text}" if _is_bare(page) else heads
    if page.words > _LONGEST_NOTICE or not re.search(phrases.MAINTENANCE_WORDS, subject):
        return False
    is_only_subject = phrases.says(phrases.MAINTENANCE_WORDS, page.title, page.headline)
    is_of_site = is_only_subject or re.search(phrases.SITE_WORDS, f"{heads} {text}")
    return bool(is_of_site and (re.search(phrases.PATIENCE_WORDS, text) or _reloads(page.root)))


def is_default_page(page: Outline) -> bool:
    """Whether a server or a registrar shows its own page. An article about one has its site's name in the title."""
    is_parked = page.root.get("data-adblockkey") is not None
    if is_parked or re.fullmatch(phrases.DEFAULT_TITLE, page.title):
        return is_parked or page.root.find(".//article") is None
    return page.words <= 2 * TINY and _is_bare(page) and bool(re.fullmatch(phrases.DEFAULT_TITLE, page.headline))


def is_shell(page: Outline) -> bool:
    """Whether the page only says that its content is on the way. In any language, that ends in three dots."""
    if page.all_words > 12 or page.has_figures or page.root.xpath(_DECLARES_PRICE):
        return False
    texts = [line.text for line in page.lines] or [page.headline]
    trails_off = any(text.endswith(("...", "…")) for text in (page.headline, *texts))
    if all(phrases.says(phrases.LOADING_WORDS, text) for text in texts):
        return trails_off or page.root.find(".//script") is not None
    if len(page.lines) != 1 or page.headline or not trails_off:
        return False
    names = page.lines[0].block.xpath("ancestor-or-self::*/@*[name() = 'id' or name() = 'class']")
    return page.words <= 3 and any(re.search(_SHELL_NAME, name) for name in names)


def is_server_error(page: Outline) -> bool:
    """Whether the page is a server's own, with nothing but a status line or an error's message."""
    if not _is_bare(page):
        return False
    if _has_no_subject(page) and error_lines.is_error("\n".join(line.text for line in page.lines)):
        return True
    return page.words <= TINY and page.title[:1].isdigit() and error_lines.is_known(page.title)


def is_worded_as(wall: Wording, page: Outline) -> bool:
    """Whether a short page has two of a wall's phrases, or one and next to nothing else."""
    plain = phrases.says(wall.headline, page.title, page.headline)
    headline = plain or phrases.says(wall.vague, page.title, page.headline)
    said = [one for one in page.sentences if re.match(wall.sentence, one, re.I)]
    # "Check back later" also follows "Sold out", and the hours of work that is only planned.
    sentence = any(not re.match(phrases.LATER, one, re.I) for one in said)
    if headline and (sentence or (said and not page.has_figures)):
        return True
    if plain:
        is_outage = wall in (phrases.MAINTENANCE, phrases.ERROR) and _is_bare(page)
        return page.words <= (TINY if is_outage else 12)
    if headline:
        is_titled_so = not page.title or phrases.says(wall.vague, page.title)
        return page.all_words <= 4 and not page.has_figures and is_titled_so
    return sentence and _has_no_subject(page) and page.words <= (TINY if page.headline else 20)


def _has_no_subject(page: Outline) -> bool:
    """Whether the headline is missing or only apologises, so that the text alone says what the page is."""
    return bool(re.fullmatch(rf"(?i)(?:{phrases.APOLOGY}\W*)?", page.headline))


def _is_marked_not_found(root: etree._Element) -> bool:
    """Whether the markup declares the page missing, as many frameworks do whatever status they send."""
    statuses = root.xpath("head/meta[@name='prerender-status-code' or @name='render:status_code']/@content")
    return "404" in statuses or _has_class(root, _NOT_FOUND_CLASS)


def _has_class(root: etree._Element, pattern: str) -> bool:
    return any(re.fullmatch(pattern, name) for names in root.xpath("@class | body/@class") for name in names.split())


def _is_bare(page: Outline) -> bool:
    """Whether the page lacks the site's theme, as one that a server or a proxy sends does."""
    return len(page.root.findall(".//a")) <= 3


def _reloads(root: etree._Element) -> bool:
    return any(name.lower() in ("refresh", "retry-after") for name in root.xpath("head/meta/@http-equiv"))


def _heads_teasers(line: Line) -> bool:
    return line.block.tag in ("h2", "h3", "h4") and bool(re.search(phrases.TEASER_WORDS, line.text))


def _is_teaser(line: Line) -> bool:
    """Whether a line is part of a pointer to another page: a link with a blurb, alone or in a box among its like."""
    if line.linked or line.block.xpath(_LINKED_HEADING_ABOVE):
        return True
    return any(map(_is_card, line.block.xpath("ancestor-or-self::*[position() <= 4]")))


def _is_card(box: etree._Element) -> bool:
    def points_away(one: etree._Element | None) -> bool:
        return one is not None and one.tag == box.tag and (one.tag == "article" or one.find(".//a") is not None)

    if box.tag not in ("article", "li", "div") or not points_away(box):
        return False
    is_repeated = points_away(box.getprevious()) or points_away(box.getnext())
    return is_repeated and len(text_of(box)) <= _LONGEST_TEASER and box.find(".//h1") is None
