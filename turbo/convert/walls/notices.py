"""Walls that only tell the visitor something: maintenance, "not found", a server's default page and an empty shell."""

import re
from itertools import islice, takewhile

from turbo.convert.body import Body
from turbo.convert.html import parser
from turbo.convert.html.parser import Node, get
from turbo.convert.walls import addresses, error_lines, phrases
from turbo.convert.walls.phrases import SMALL, TINY, WORDS, Wording
from turbo.convert.walls.view import Line, View, label_of

# The classes by which WordPress, Shopify, Magento, Drupal and others mark such a page as a whole.
_NOT_FOUND_CLASS = r"(?:error-?|template-|page-error-)404|cms-no-?route(?:-index)?|page-not-found"
_MAINTENANCE_CLASS = r"(?:elementor-)?maintenance(?:-mode|-page)"
_APOLOGY = r"(?i)\b(?:sorry|oops|you(?:.re| are| were)? (?:\w+ ){0,2}(?:looking for|requested)|we c(?:an|ould))"
_SHELL_NAME = r"(?i)^(?:app|root|__next|__nuxt)$|load(?:er|ing)|spinner"
_LONGEST_NOTICE = 50  # words
_LONGEST_TEASER = 800  # characters


def is_not_found(page: View, body: Body) -> bool:
    """Whether a page that calls itself "not found" has nothing of its own, however long its teasers make it."""
    is_titled = phrases.says(f"404|{phrases.NOT_FOUND.headline}", page.title)
    # A bare 404 under another title may be a counter.
    is_headed = page.headline != "404" and phrases.says(f"404|{phrases.NOT_FOUND.headline}", page.headline)
    is_marked = _is_marked_not_found(page.root) or addresses.led_to(phrases.NOT_FOUND.address, body)
    if is_marked and (is_titled or is_headed):
        return True
    is_manual = page.has("pre, th")
    if not (is_titled or is_headed or is_marked) or is_manual:
        return False
    above_teasers = takewhile(lambda line: not _heads_teasers(line), page.lines)
    own = page._replace(lines=[line for line in above_teasers if not _is_teaser(line)])
    words = sum(line.words for line in own.lines)
    if any(re.search(_APOLOGY, text) for text in (page.headline, *page.prose[:1])):
        return is_titled or words <= SMALL
    return words <= TINY and not own.has_figures


def announces_maintenance(page: View) -> bool:
    """Whether the text tells of work on some day, and no headline says that it is under way."""
    text = " ".join([page.title, page.headline, *page.prose])
    if not re.search(WORDS["plan"], text):
        return False
    is_of_site = re.search(WORDS["maintenance"], text) or re.search(WORDS["of_site"], text)
    return not (is_of_site and phrases.says(phrases.MAINTENANCE.headline, page.title, page.headline))


def is_maintenance(page: View, body: Body) -> bool:
    """Whether a short page says that the site itself is being worked on now. Figures would be the dates of a plan."""
    if _has_class(page.root, _MAINTENANCE_CLASS):
        return True
    if page.has_figures or page.all_words > 2 * TINY:
        return False
    if addresses.led_to(phrases.MAINTENANCE.address, body):
        return True
    heads, text = f"{page.title} {page.headline}", " ".join([page.headline, *page.prose])
    subject = f"{heads} {text}" if _is_bare(page) else heads
    if page.words > _LONGEST_NOTICE or not re.search(WORDS["maintenance"], subject):
        return False
    is_only_subject = phrases.says(WORDS["maintenance"], page.title, page.headline)
    is_of_site = is_only_subject or re.search(WORDS["of_site"], f"{heads} {text}")
    return bool(is_of_site and (re.search(WORDS["patience"], text) or _reloads(page.root)))


def is_default_page(page: View) -> bool:
    """Whether a server or a registrar shows its own page. An article about one has its site's name in the title."""
    is_parked = "data-adblockkey" in page.root.attributes
    if is_parked or re.fullmatch(WORDS["default_title"], page.title):
        return is_parked or not page.has("article")
    return page.words <= 2 * TINY and _is_bare(page) and bool(re.fullmatch(WORDS["default_title"], page.headline))


def is_shell(page: View) -> bool:
    """Whether the page only says that its content is on the way. In any language, that ends in three dots."""
    if page.all_words > 12 or page.has_figures or _declares_price(page.root):
        return False
    texts = [line.text for line in page.lines] or [page.headline]
    trails_off = any(text.endswith(("...", "…")) for text in (page.headline, *texts))
    if all(phrases.says(WORDS["loading"], text) for text in texts):
        return trails_off or page.has("script")
    if len(page.lines) != 1 or page.headline or not trails_off:
        return False
    names = (box.get(name) for box in page.lines[0].block.around() for name in ("id", "class"))
    return page.words <= 3 and any(re.search(_SHELL_NAME, name) for name in names)


def is_server_error(page: View) -> bool:
    """Whether the page is a server's own, with nothing but a status line or an error's message."""
    if not _is_bare(page):
        return False
    if _has_no_subject(page) and error_lines.is_error("\n".join(line.text for line in page.lines)):
        return True
    return page.words <= TINY and page.title[:1].isdigit() and error_lines.is_known(page.title)


def is_worded_as(wall: Wording, page: View) -> bool:
    """Whether a short page has two of a wall's phrases, or one and next to nothing else."""
    plain = phrases.says(wall.headline, page.title, page.headline)
    headline = plain or phrases.says(wall.vague, page.title, page.headline)
    said = [one for one in page.sentences if re.match(wall.sentence, one, re.I)]
    # "Check back later" also follows "Sold out", and the hours of work that is only planned.
    sentence = any(not re.match(WORDS["later"], one, re.I) for one in said)
    if headline and (sentence or (said and not page.has_figures)):
        return True
    if plain:
        is_outage = wall in (phrases.MAINTENANCE, phrases.ERROR) and _is_bare(page)
        return page.words <= (TINY if is_outage else 12)
    if headline:
        is_titled_so = not page.title or phrases.says(wall.vague, page.title)
        return page.all_words <= 4 and not page.has_figures and is_titled_so
    return sentence and _has_no_subject(page) and page.words <= (TINY if page.headline else 20)


def _has_no_subject(page: View) -> bool:
    """Whether the headline is missing or only apologises, so that the text alone says what the page is."""
    return bool(re.fullmatch(rf"(?:{WORDS['apology']}\W*)?", page.headline))


def _is_marked_not_found(root: Node) -> bool:
    """Whether the markup declares the page missing, as many frameworks do whatever status they send."""
    metas = root.css("meta[name='prerender-status-code'], meta[name='render:status_code']")
    statuses = [get(meta, "content") for meta in metas]
    return "404" in statuses or _has_class(root, _NOT_FOUND_CLASS)


def _has_class(root: Node, pattern: str) -> bool:
    return any(re.fullmatch(pattern, name) for one in root.css("html, body") for name in get(one, "class").split())


def _is_bare(page: View) -> bool:
    """Whether the page lacks the site's theme, as one that a server or a proxy sends does."""
    return len(page.root.css("a")) <= 3


def _reloads(root: Node) -> bool:
    return any(get(meta, "http-equiv").lower() in ("refresh", "retry-after") for meta in root.css("head > meta"))


def _declares_price(root: Node) -> bool:
    return any('"price"' in script.text() for script in root.css("script[type='application/ld+json']"))


def _heads_teasers(line: Line) -> bool:
    return line.block.level in (2, 3, 4) and bool(re.search(WORDS["teaser"], line.text))


def _is_teaser(line: Line) -> bool:
    """Whether a line is part of a pointer to another page: a link with a blurb, alone or in a box among its like."""
    around = [box.node for box in islice(line.block.around(), 4) if box.node]
    return bool(line.linked) or any(map(_follows_linked_heading, around[:1])) or any(map(_is_card, around))


def _follows_linked_heading(element: Node) -> bool:
    before = parser.neighbour(element, preceding=True)
    return bool(before and before.tag in ("h2", "h3", "h4", "a") and before.css_first("a:not([href^='#'])"))


def _is_card(box: Node) -> bool:
    def points_away(one: Node | None) -> bool:
        return bool(one and one.tag == box.tag and (one.tag == "article" or one.css_first("a")))

    if box.tag not in ("article", "li", "div") or not points_away(box):
        return False
    is_repeated = any(points_away(parser.neighbour(box, preceding=side)) for side in (True, False))
    return is_repeated and len(label_of(box)) <= _LONGEST_TEASER and not box.css_first("h1")
