"""Which wall a web page is, if any.

Size comes first: a page with much to say is read no further, unless a redirect or its title casts doubt on it.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from turbo.convert.body import Body
from turbo.convert.html import parser
from turbo.convert.html.parser import Index, Node
from turbo.convert.html.zones.layout import Layout
from turbo.convert.walls import addresses, view
from turbo.convert.walls.view import View
from turbo.system.errors import Wall

_EMPTY_SHELL = "an empty shell"
_MOST_WORDS = 500  # links included
_MOST_WORDS_IN_DOUBT = 5000
_MUCH_PROSE = 4000  # bytes, beyond which words need not be counted
_MUCH_TEXT = 8000  # bytes, of a page that has not been walked
_MAY_NOT_COUNT = (
    "nav, aside, header, footer, dialog, noscript, select, textarea, svg, details, button, [hidden],"
    " [aria-hidden=true], [style*=none], [role]:not([role=main]), div:is([id*=cookie i], [class*=cookie i],"
    " [id*=consent i], [class*=consent i])"
)
# A quick look at the title and headings for the walls that may be long. It errs on the side of doubt.
_DOUBT = r"""(?x)
    404 | found | find | exist | gefunden | trouv | encontra | trovata | gevonden | найден | znalezion | löy
  | hitta | fundet | funnet | nalez | istnieje | talál | знайден | bulunamad | ditemukan
  | موجود | 見つかり | 不存在 | 找不到 | 未找到 | 찾을
  | default | test\ page | welcome\ to | works! | tomcat | for\ sale | before\ you | privacy$
  | log.?in\b | sign.?in\b | protected: | maintenance
"""
_DOUBTFUL_CLASS = r"404\b|not-found|no-?route|maintenance|password"  # of the body


def refuse(root: Node, layout: Layout, body: Body, selected: Sequence[Node | str] = ()) -> None:
    """Raise Wall if the page is one. The layout is of all its body, even if parts are `selected`."""
    if not _is_judged(body):
        return
    in_doubt = _is_in_doubt(root, layout.index["h1"], body)
    if not in_doubt and _has_much_prose(layout):
        return
    page = view.of(root, layout, _MOST_WORDS_IN_DOUBT if in_doubt else _MOST_WORDS)
    if page and (name := _name(page, body, selected)):
        raise Wall(f"the site sent {name} in place of the page", "no-text" if name == _EMPTY_SHELL else "wall")


def needs_a_look(root: Node, index: Index, body: Body) -> bool:
    """Whether a page is short or in doubt, so that all of it must be walked although only a part is selected."""
    return _is_judged(body) and (_is_in_doubt(root, index["h1"], body) or not _has_much_text(view.area_of(root, index)))


def _is_judged(body: Body) -> bool:
    return body.rules.quiet and not body.accepted


def _is_in_doubt(root: Node, h1s: list[Node], body: Body) -> bool:
    heads = (view.title_of(root), *map(view.label_of, h1s[:2]))
    if addresses.was_redirected(body) or any(re.search(_DOUBT, text.lower()) for text in heads):
        return True
    return any(re.search(_DOUBTFUL_CLASS, parser.get(child, "class")) for child in root.iter() if child.tag == "body")


def _has_much_prose(layout: Layout) -> bool:
    sizes = (block.size - block.linked for block in layout.blocks if block.is_prose and block.kind != "control")
    return any(size > _MUCH_PROSE for size in accumulate(sizes))


def _has_much_text(area: Node) -> bool:
    """Whether an element is surely long. What may not count is taken off, even twice if it is nested."""
    paragraphs = (len(one.text(deep=False).strip()) for one in area.css("p"))
    if any(size > _MUCH_PROSE for size in accumulate(paragraphs)):
        return True
    spare = parser.size(area) - _MUCH_TEXT
    return spare > 0 and all(size < spare for size in accumulate(map(parser.size, area.css(_MAY_NOT_COUNT))))


def _is_data(part: Node | str, page: View) -> bool:
    """Whether a selected part is meant for programs. A shell may hold such data although it shows nothing yet."""
    if isinstance(part, str):
        return not any(part.strip() in line.text for line in page.lines)
    return part.tag in ("script", "meta")


def _name(page: View, body: Body, selected: Sequence[Node | str]) -> str | None:
    from turbo.convert.walls import gates, notices, phrases

    def may_be(wall: phrases.Wording) -> bool:
        """A page about a wall's subject is no such wall, and a status page exists to report trouble."""
        if addresses.asked_for(wall.address, body) and not addresses.promises_return(body):
            return False
        if wall is phrases.MAINTENANCE and (page.words > phrases.SMALL or notices.announces_maintenance(page)):
            return False
        if wall in (phrases.MAINTENANCE, phrases.ERROR):
            is_status_page = phrases.says(r"(?!http)(?:\S+ ){0,3}status", page.title, page.headline)
            return not is_status_page and not addresses.asked_for(phrases.WORDS["status"], body)
        # Whoever selects a part of a sign-in page wants that page.
        return wall is not phrases.LOGIN or not selected or addresses.was_redirected(body)

    if gates.is_challenge(page) or (gates.is_captcha(page, body) and may_be(phrases.BOT)):
        return phrases.BOT.name
    if gates.is_consent(page, body) and may_be(phrases.CONSENT):
        return phrases.CONSENT.name
    if notices.is_maintenance(page, body) and may_be(phrases.MAINTENANCE):
        return phrases.MAINTENANCE.name
    if (gates.is_sign_in_redirect(page, body) or gates.is_sign_in_form(page)) and may_be(phrases.LOGIN):
        return phrases.LOGIN.name
    if notices.is_not_found(page, body) and may_be(phrases.NOT_FOUND):
        return phrases.NOT_FOUND.name
    if notices.is_default_page(page):
        return "a server's default page"
    if page.words > phrases.SMALL:
        return None
    if notices.is_shell(page) and not any(_is_data(part, page) for part in selected):
        return _EMPTY_SHELL
    if page.all_words <= _MOST_WORDS:
        for wall in phrases.WORDINGS:
            if notices.is_worded_as(wall, page) and may_be(wall):
                return wall.name
    if notices.is_server_error(page) and may_be(phrases.ERROR):
        return phrases.ERROR.name
    return None
