"""Dropping what is no content: scripts, navigation, sidebars, forms and what is hidden."""

from lxml import etree

from turbo.convert.html import consent, visibility

_UNSEEN = (
    "script", "style", "noscript", "template", "title", "meta", "link", "svg", "canvas", "iframe", "noframes",
    "noembed", "object", "video", "audio", "map", "datalist", "rp", "annotation", "annotation-xml",
)  # fmt: skip
_FURNITURE = ("nav", "aside", "search")
_FURNITURE_ROLES = {"navigation", "complementary", "search"}
_CONTROLS = ("button", "input", "select", "textarea")
_LABELLED = ("h1", "h2", "h3", "h4", "th", "dt")  # a button inside one of these holds its text
_TELLING = frozenset({"role", *visibility.HIDING, *visibility.OPENING})
_SPACE = b" \t\r\n"


def clean(roots: list[etree._Element], quiet: bool) -> None:
    """The roots themselves are kept, whatever they are."""
    for root in roots:
        for template in root.iterdescendants("template"):
            if template.get("shadowrootmode"):
                template.tag = "div"
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
        _drop_furniture(list(root.iterdescendants(*_FURNITURE)))
        # One pass in place of a query for each attribute: this is most of the cost of a page that has not changed.
        telling = [element for element in root.iterdescendants() if not _TELLING.isdisjoint(element.keys())]
        for banner in list(consent.banners(root, telling)) if quiet else ():
            empty(banner, seen=False)
        _drop_furniture([element for element in telling if element.get("role") in _FURNITURE_ROLES])
        for form in list(root.iterdescendants("form")):
            if not _holds_page(form, root):
                empty(form)
        hidden, questions = visibility.find(root, telling)
        for element in hidden:
            empty(element, seen=False)
        for control in list(root.iterdescendants(*_CONTROLS)):
            if control in questions:
                control.tag = "div" if control.get("role") == "tab" else "span"
            elif control.tag != "button" or next(control.iterancestors(*_LABELLED), None) is None:
                empty(control)


def empty(element: etree._Element, *, seen: bool = True) -> None:
    """The shell stays, for a dropped block or cell still parts the text around it."""
    element.clear(keep_tail=True)
    if not seen or element.tag in ("br", "hr", "q"):
        element.tag = "span"


def spare(element: etree._Element) -> None:
    """Make an element look like none that `clean` drops."""
    if element.tag in (*_UNSEEN, *_FURNITURE, *_CONTROLS, "form", "dialog"):
        element.tag = "div"
    for name in ("role", "id", "class", *visibility.HIDING):
        element.attrib.pop(name, "")


def size(element: etree._Element) -> int:
    """Of its text, white space aside."""
    return len(etree.tostring(element, method="text", encoding="utf-8", with_tail=False).translate(None, _SPACE))


def _drop_furniture(elements: list[etree._Element]) -> None:
    for element in elements:
        if next(element.iter("main"), None) is None:  # a forgotten end tag puts the whole page into the menu
            empty(element)


def _holds_page(form: etree._Element, root: etree._Element) -> bool:
    if next(form.iter("h1", "article", "main"), None) is not None:
        return True
    return size(form) >= 400 and size(form) >= 0.9 * size(root)
