"""Dropping what no reader would call the page: scripts, furniture, controls and what is hidden."""

from lxml import etree

from turbo.convert.html import consent, controls, furniture, implied_ends, rescue, stylesheet, visibility
from turbo.convert.html.parser import empty

_UNSEEN = (
    "script", "style", "template", "title", "meta", "link", "svg", "canvas", "iframe", "noframes", "noembed", "object",
    "embed", "video", "audio", "map", "datalist", "rp", "annotation", "annotation-xml",
)  # fmt: skip
_NAVIGATION = ("nav", "search")
_TELLING = frozenset({"role", *visibility.HIDING, *visibility.OPENING})


def clean(page: etree._Element, selected: list[etree._Element], quiet: bool) -> list[etree._Element]:
    """Clean and return the selected elements, or else the body. They themselves are kept, whatever they are."""
    roots = selected or page.findall("body")
    sheet = stylesheet.of_page(page)
    for root in roots:
        _drop_unseen(root)
        telling, styled = _telling_elements(root, sheet)
        for banner in list(consent.banners(root, telling)) if quiet else ():
            empty(banner, seen=False)
        furniture.drop_navigation([one for one in telling if one.get("role") in furniture.NAVIGATION_ROLES], root)
        hidden, questions = visibility.find(root, telling, list(filter(sheet.hides, styled)))
        implied_ends.apply(one for one in dict.fromkeys([*telling, *styled]) if one in hidden)
        for element in hidden:
            empty(element, seen=False)
        for element in filter(sheet.strikes, styled):
            rescue.strike(element)
        controls.settle(root, questions)
        furniture.drop_scrap_boxes(root, telling)
        if not selected:
            furniture.drop_surroundings(root, telling)
    return roots


def spare(element: etree._Element) -> None:
    """Make an element look like none that `clean` drops."""
    if element.tag in (*_UNSEEN, *_NAVIGATION, *controls.TAGS, "noscript", "aside", "form", "dialog"):
        element.tag = "div"
    for name in ("role", "id", "class", *visibility.HIDING):
        element.attrib.pop(name, "")


def _drop_unseen(root: etree._Element) -> None:
    for template in root.iterdescendants("template"):
        if template.get("shadowrootmode"):
            template.tag = "div"
    implied_ends.apply(root.iterdescendants("svg", "select", "button", "rp"))
    rescue.name_icons(root)
    rescue.link_embedded(root)
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    furniture.drop_navigation(list(root.iterdescendants(*_NAVIGATION)), root)
    rescue.keep_page_in_noscript(root)
    etree.strip_elements(root, "noscript", with_tail=False)


def _telling_elements(root: etree._Element, sheet: stylesheet.Sheet) -> tuple[list[etree._Element], ...]:
    """Return the elements with a role or a state, and those that the style sheet may hide or strike through.

    One pass stands in for a query for each attribute: this is most of the cost of a page that has not changed.
    """
    classes, ids = ({one[1:] for one in sheet.hiding | sheet.striking if one[0] == sign} for sign in ".#")
    telling, styled = [], []
    for element in root.iterdescendants():
        keys = element.keys()
        if not _TELLING.isdisjoint(keys):
            telling.append(element)
        if (classes and "class" in keys and not classes.isdisjoint(element.get("class", "").split())) or (
            ids and "id" in keys and element.get("id") in ids
        ):
            styled.append(element)
    return telling, styled
