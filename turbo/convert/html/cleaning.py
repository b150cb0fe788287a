"""Dropping what is no content: scripts, navigation, sidebars, forms and what is hidden."""

import re
from collections.abc import Iterator

from lxml import etree

from turbo.convert.html import consent

_UNSEEN = (
    "script", "style", "noscript", "template", "title", "meta", "link", "svg", "canvas", "iframe", "noframes",
    "noembed", "object", "video", "audio", "map", "datalist", "rp", "annotation", "annotation-xml",
)  # fmt: skip
_FURNITURE = ("nav", "aside", "search")
_FURNITURE_ROLES = {"navigation", "complementary", "search"}
_CONTROLS = ("button", "input", "select", "textarea")
_POPUP_ROLES = {"dialog", "alertdialog", "menu", "listbox", "tooltip"}

_ROLES = etree.XPath("descendant::*/@role")
_HIDING = etree.XPath(
    "descendant::*/@hidden | descendant::*/@aria-hidden | descendant::*/@style"
    " | descendant::dialog[not(@open)]"
)  # fmt: skip
_HIDING_STYLE = re.compile(
    r"(?i)(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)\s*(?:!\s*important\s*)?(?:;|$)"
)
_OPENERS = etree.XPath(
    "descendant::*[@aria-controls or @aria-expanded or @data-target or @data-bs-target or @data-toggle"
    " or @data-bs-toggle or @role = 'tab']"
)
_SIZE = etree.XPath("string-length(normalize-space(.))")


def clean(roots: list[etree._Element], quiet: bool) -> None:
    """The roots themselves are kept, whatever they are."""
    for root in roots:
        for template in root.iterdescendants("template"):
            if template.get("shadowrootmode"):
                template.tag = "div"
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
        if quiet:
            for banner in consent.banners(root):
                empty(banner, seen=False)
        for element in list(_furniture(root)):
            empty(element)
        questions = _drop_hidden(root)
        for control in list(root.iterdescendants(*_CONTROLS)):
            if (
                control in questions
                or next(control.iterancestors("h1", "h2", "h3", "h4", "th", "dt"), None) is not None
            ):
                control.tag = "div" if control in questions and _is_tab(control) else "span"
            else:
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
    for name in ("role", "hidden", "aria-hidden", "style", "id", "class"):
        element.attrib.pop(name, "")


def _furniture(root: etree._Element) -> Iterator[etree._Element]:
    by_role = (role.getparent() for role in _ROLES(root) if role in _FURNITURE_ROLES)
    for element in (*root.iterdescendants(*_FURNITURE), *by_role):
        # An end tag that was forgotten puts the whole page into the menu.
        if element.find(".//main") is None:
            yield element
    for form in root.iterdescendants("form"):
        holds_page = next(form.iter("h1", "article", "main"), None) is not None
        if not holds_page and _SIZE(form) < max(0.9 * _SIZE(root), 500):
            yield form


def _drop_hidden(root: etree._Element) -> set[etree._Element]:
    """Returns the controls that open a panel: their text is the question to the panel's answer."""
    hidden = {
        found if isinstance(found, etree._Element) else found.getparent() for found in _HIDING(root) if _hides(found)
    }
    hidden -= _whole_page(root, hidden)
    panels = {control: _panels(control, root) for control in _OPENERS(root)}
    questions: set[etree._Element] = set()
    hidden -= {one for one in hidden if one.get("role") == "tabpanel" or one.get("hidden") == "until-found"}
    # A panel that is opened may hold the control of another.
    while reached := [one for one in panels if one not in hidden and hidden.isdisjoint(one.iterancestors())]:
        for control in reached:
            if opened := panels.pop(control):
                hidden.difference_update(opened)
                questions.add(control)
    for element in hidden:
        empty(element, seen=False)
    return questions


def _hides(found: etree._Element | etree._ElementUnicodeResult) -> bool:
    if isinstance(found, etree._Element) or found.attrname == "hidden":
        return True
    return found.strip().lower() == "true" if found.attrname == "aria-hidden" else bool(_HIDING_STYLE.search(found))


def _whole_page(root: etree._Element, hidden: set[etree._Element]) -> set[etree._Element]:
    """Sites hide their only `main` behind an open dialog, or until a script has run."""
    mains = root.findall(".//main")
    return hidden & {mains[0], *mains[0].iterancestors()} if len(mains) == 1 else set()


def _panels(control: etree._Element, root: etree._Element) -> list[etree._Element]:
    if control.get("aria-haspopup", "false") != "false":
        return []
    if {control.get("data-toggle"), control.get("data-bs-toggle")} & {"modal", "dropdown", "offcanvas", "tooltip"}:
        return []
    targets = (control.get(name, "") for name in ("data-target", "data-bs-target", "href"))
    ids = control.get("aria-controls", "").split() + [target[1:] for target in targets if target.startswith("#")]
    panels = [panel for name in ids for panel in root.xpath("id($name)", name=name)]
    if not ids and control.get("aria-expanded"):
        # With no name to go by, the panel is what follows the control, or the heading around it.
        panels = control.xpath(
            "(following-sibling::*[1] | self::*[not(following-sibling::*)]/../following-sibling::*[1])"
        )
    if _is_tab(control) and not panels:
        return [control]
    return [panel for panel in panels if panel.get("role") not in _POPUP_ROLES and panel.tag not in ("dialog", "nav")]


def _is_tab(control: etree._Element) -> bool:
    return control.get("role") == "tab"
