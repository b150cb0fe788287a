"""What a reader cannot see. A panel that a visible control opens, such as an accordion's or a tab's, is not that."""

import re
from itertools import islice

from lxml import etree

from turbo.convert.html import substance
from turbo.syntax import money

HIDING = ("hidden", "aria-hidden", "style")
OPENING = frozenset(
    {"aria-controls", "aria-expanded", "data-target", "data-bs-target", "data-toggle", "data-bs-toggle"}
)

_HIDING_STYLE = re.compile(  # of two declarations, the later one counts
    r"(?is)(?:^|;)\s*(display(?=\s*:\s*none)|visibility(?=\s*:\s*hidden))\s*:\s*\w+\s*"
    r"(?:!\s*important\s*(?:;|$)|$|(?!.*;\s*\1\s*:);)"
)
# Scripts older than ARIA tie a control to its panel by nothing but such names.
_FOLDING = re.compile(r"(?i)accordion|faq|collapsible|spoiler|\btabs?[-_]*(?:pane|content)|toggle[-_]*content")
_POPUP_ROLES = {"dialog", "alertdialog", "menu", "listbox", "tooltip"}
_POPUP_TOGGLES = {"modal", "dropdown", "offcanvas", "tooltip"}
_LONG_PASSAGE = 150  # bytes of text
_QUESTION_END = re.compile(r"\w\W*[?？؟]\W*$")  # a sign such as + may follow it
_LONGEST_QUESTION = 200  # characters
_QUESTION_PIECES = 20  # of text; an element with so many is more than a question
_LEAST_QUESTIONS = 3
_BY_ID = etree.XPath("id($name)")
_NEXT = etree.XPath("following-sibling::*[1] | self::*[not(following-sibling::*)]/../following-sibling::*[1]")

_Elements = set[etree._Element]


def find(
    root: etree._Element, candidates: list[etree._Element], hidden_by_rule: list[etree._Element]
) -> tuple[_Elements, _Elements]:
    """Return the hidden elements, and the controls that open a panel: their text is the question to its answer."""
    hidden = {element for element in candidates if _is_hidden(element)}
    unspoken = [
        one for one in candidates if one.get("aria-hidden", "").strip().lower() == "true" and not _is_panel(one)
    ]
    hidden.update(one for one in unspoken if not len(one) and _is_ornament(one))
    hidden.update(filter(_is_ornament, substance.not_deeply_nested([one for one in unspoken if len(one)])))
    # A script may well open a long passage.
    hidden |= {one for one in hidden_by_rule if substance.size(one) < _LONG_PASSAGE and not _is_panel(one)}
    hidden |= {dialog for dialog in root.iterdescendants("dialog") if dialog.get("open") is None}
    mains = list(root.iterdescendants("main"))
    if len(mains) == 1:  # sites hide their only `main` behind an open dialog, or until a script has run
        hidden -= {mains[0], *mains[0].iterancestors()}
    elif len(headlines := list(root.iterdescendants("h1"))) == 1:
        wrappers = hidden.intersection(headlines[0].iterancestors())
        hidden -= {one for one in wrappers if substance.size(one) > max(substance.size(root) // 2, _LONG_PASSAGE)}
    controls = [one for one in candidates if one.get("role") == "tab" or not OPENING.isdisjoint(one.keys())]
    questions = {button for button in root.iterdescendants("button") if _FOLDING.search(button.get("class", ""))}
    # A panel that is opened may hold the control of another.
    while reached := {one for one in controls if _is_seen(one, root, hidden)}:
        controls = [one for one in controls if one not in reached]
        for control in reached:
            if panels := _panels(control):
                hidden.difference_update(panels)
                questions.add(control)
    answers = _answers_among(hidden)
    questions.update(button for question in answers.values() for button in question.iter("button"))
    return hidden.difference(answers), questions


def _answers_among(hidden: _Elements) -> dict[etree._Element, etree._Element]:
    """Return the hidden answers of a list of questions, each with its question.

    Many such lists are folded by a script that leaves no sign in the markup. A question or two, such as "Was this
    helpful?", make no list.
    """
    before = ((one, one.getprevious()) for one in hidden if one.get("role") not in _POPUP_ROLES and one.tag != "dialog")
    pairs = {
        answer: question
        for answer, question in before
        if question is not None and question not in hidden and _is_question(question) and _is_answer(answer)
    }
    return pairs if len(pairs) >= _LEAST_QUESTIONS else {}


def _is_question(element: etree._Element) -> bool:
    pieces = list(islice(element.itertext(), _QUESTION_PIECES))
    text = " ".join("".join(pieces).split())
    is_short = len(pieces) < _QUESTION_PIECES and len(text) <= _LONGEST_QUESTION
    return is_short and bool(_QUESTION_END.search(text))


def _is_answer(element: etree._Element) -> bool:
    return not substance.holds(element, "form", "input", "textarea") and substance.size(element) > 0


def _is_hidden(element: etree._Element) -> bool:
    hides = element.get("hidden", "until-found") != "until-found" or (
        (style := element.get("style")) and _HIDING_STYLE.search(style)
    )
    return bool(hides) and not _is_panel(element)


def _is_ornament(element: etree._Element) -> bool:
    """Whether what is hidden from screen readers is an icon or a closed pop-up, and not the page's text or price."""
    size = substance.size(element)
    if not size or element.get("role") in _POPUP_ROLES:
        return True
    if substance.holds(element, "h1") or (size >= substance.PARAGRAPH and substance.has_paragraph(element)):
        return False
    parent = element.getparent()
    if parent is not None and parent.tag in ("h1", "h2", "h3", "p") and parent.get("aria-label"):
        return False  # an animation has cut the words into pieces, and the label speaks for them
    return size > substance.PARAGRAPH or not money.first("".join(element.itertext()))


def _is_panel(element: etree._Element) -> bool:
    if element.get("role") or element.tag not in ("div", "section", "dd", "p"):
        return element.get("role") == "tabpanel"
    return bool(_FOLDING.search(element.get("class", "")))


def _is_seen(control: etree._Element, root: etree._Element, hidden: _Elements) -> bool:
    line = {control, *control.iterancestors()}
    return root in line and hidden.isdisjoint(line)


def _panels(control: etree._Element) -> list[etree._Element]:
    toggles = {control.get("data-toggle"), control.get("data-bs-toggle")}
    if control.get("aria-haspopup", "false") != "false" or toggles & _POPUP_TOGGLES:
        return []
    targets = (control.get(name, "") for name in ("data-target", "data-bs-target", "href"))
    ids = control.get("aria-controls", "").split() + [target[1:] for target in targets if target.startswith("#")]
    panels = [panel for name in ids if name.isprintable() for panel in _BY_ID(control, name=name)]
    if not ids and control.get("aria-expanded"):  # then the panel follows the control, or the heading around it
        panels = _NEXT(control)
    if control.get("role") == "tab" and not panels:
        return [control]
    return [panel for panel in panels if panel.get("role") not in _POPUP_ROLES and panel.tag not in ("dialog", "nav")]
