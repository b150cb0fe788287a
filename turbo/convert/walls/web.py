"""Which wall a web page is, if any.

Size comes first: a page with much to say is read no further, unless a redirect or its title casts doubt on it.
"""

import re
from itertools import accumulate, islice

from lxml import etree

from turbo.convert.body import Body
from turbo.convert.walls import addresses, outline
from turbo.system.errors import Wall

_EMPTY_SHELL = "an empty shell (if JavaScript builds the page, see browser in turbo.yaml(5))"
_MOST_WORDS = 500  # links included
_MOST_WORDS_IN_DOUBT = 5000
_MUCH_PROSE = 4000  # characters in paragraphs, beyond which words need not be counted
# A quick look at the title and headings for the walls that may be long. It errs on the side of doubt.
_DOUBT = r"""(?ix)
    404 | found | find | exist | gefunden | trouv | encontra | trovata | gevonden | найден | znalezion | löy
  | hitta | nalez | bulunamad | 見つかり | 不存在
  | default | test\ page | welcome\ to | works! | tomcat | for\ sale | before\ you | privacy$
"""


def refuse(root: etree._Element, body: Body, *, selected: bool) -> None:
    """Raise Wall if this tree, not yet cleaned, is one. `selected` says that the track's `select` found something."""
    if not body.rules.quiet or body.accepted:
        return
    headings = (outline.text_of(heading) for heading in islice(root.iter("h1"), 2))
    heads = (outline.title_of(root), *root.xpath("body/@class"), *headings)
    in_doubt = addresses.was_redirected(body) or any(re.search(_DOUBT, text) for text in heads)
    if not in_doubt and _has_much_prose(root):
        return
    page = outline.read(root, _MOST_WORDS_IN_DOUBT if in_doubt else _MOST_WORDS)
    if page and (name := _name(page, body, selected)):
        raise Wall(f"the site sent {name} in place of the page", "no-text" if name == _EMPTY_SHELL else "wall")


def _has_much_prose(root: etree._Element) -> bool:
    return any(size > _MUCH_PROSE for size in accumulate(len((p.text or "").strip()) for p in root.iter("p")))


def _name(page: outline.Outline, body: Body, selected: bool) -> str | None:
    from turbo.convert.walls import gates, notices, phrases

    def may_be(wall: phrases.Wording) -> bool:
        """A page about a wall's subject is no such wall, and a status page exists to report trouble."""
        if addresses.asked_for(wall.address, body) and not addresses.promises_return(body):
            return False
        if wall is phrases.MAINTENANCE and (page.words > phrases.SMALL or notices.announces_maintenance(page)):
            return False
        if wall in (phrases.MAINTENANCE, phrases.ERROR):
            is_status_page = phrases.says(r"(?!http)(?:\S+ ){0,3}status", page.title, page.headline)
            return not is_status_page and not addresses.asked_for(phrases.STATUS, body)
        # Whoever selects a part of a sign-in page wants that page.
        return wall is not phrases.LOGIN or not selected or addresses.was_redirected(body)

    if gates.is_challenge(page) or (may_be(phrases.BOT) and gates.is_captcha(page, body)):
        return phrases.BOT.name
    if may_be(phrases.CONSENT) and gates.is_consent(page, body):
        return phrases.CONSENT.name
    if may_be(phrases.MAINTENANCE) and notices.is_maintenance(page, body):
        return phrases.MAINTENANCE.name
    if may_be(phrases.LOGIN) and (gates.is_sign_in_redirect(page, body) or gates.is_sign_in_form(page)):
        return phrases.LOGIN.name
    if may_be(phrases.NOT_FOUND) and notices.is_not_found(page, body):
        return phrases.NOT_FOUND.name
    if notices.is_default_page(page):
        return "a server's default page"
    if page.words > phrases.SMALL:
        return None
    if notices.is_shell(page):
        return _EMPTY_SHELL
    if page.all_words <= _MOST_WORDS:
        for wall in phrases.WORDINGS:
            if may_be(wall) and notices.is_worded_as(wall, page):
                return wall.name
    if may_be(phrases.ERROR) and notices.is_server_error(page):
        return phrases.ERROR.name
    return None
