"""What the walk passes over: menus, and what a reader cannot see.

A panel that a visible control opens, such as an accordion's or a tab's, can be seen.
"""

import re
from collections import Counter, defaultdict
from functools import cache, cached_property, partial

from turbo.convert import text
from turbo.convert.blocks import PARAGRAPH, Attributes
from turbo.convert.html import parser
from turbo.convert.html.parser import Node, size
from turbo.convert.html.stylesheet import Sheet
from turbo.syntax import money

_TARGETS = ("data-target", "data-bs-target", "href")
_OPENING = ("aria-controls", "aria-expanded", "data-target", "data-bs-target", "data-toggle", "data-bs-toggle")
_HIDING_STYLE = re.compile(  # of two declarations, the later one counts
    r"(?is)(?:^|;)\s*(display(?=\s*:\s*none)|visibility(?=\s*:\s*hidden))\s*:\s*\w+\s*"
    r"(?:!\s*important\s*(?:;|$)|$|(?!.*;\s*\1\s*:);)"
)
# Scripts older than ARIA tie a control to its panel by nothing but such names.
_FOLDING = re.compile(r"(?i)accordion|faq|collapsible|spoiler|\btabs?[-_]*(?:pane|content)|toggle[-_]*content")
_VERDICT = re.compile(r"\s*(?:[✓✔☑✅✗✘✕✖×☒☐❌❎🚫⛔🟢🟡🟠🔴★☆]\ufe0f?\s*)+")  # such a sign is a word, and no ornament
_POPUP_ROLES = {"dialog", "alertdialog", "menu", "listbox", "tooltip"}
_POPUP_TOGGLES = {"modal", "dropdown", "offcanvas", "tooltip"}
_LONG_PASSAGE = 150  # bytes of text
_QUESTION_END = re.compile(r"\w\W*[?？؟]\W*$")  # a sign such as + may follow it
_LONGEST_QUESTION = 200  # characters
_LEAST_QUESTIONS = 3
_LEAST_FALLBACK = 120  # bytes of text in a `noscript` that may be the page
_LONGEST_PLEA = 1000  # and in one that only asks for JavaScript


class Sight:
    """Judges the doubtful elements of one page. What takes a look at the whole page is found out only if needed."""

    def __init__(self, root: Node, mains: list[Node], sheet: Sheet) -> None:
        self._root, self._mains, self._sheet = root, mains, sheet
        self._verdicts: dict[int, bool] = {}
        self._menus: dict[int, bool] = {}
        self._answers = cache(partial(_count_answers, root))

    def hides(self, node: Node, attributes: Attributes) -> bool:
        """Whether a reader cannot see an element, even with a click."""
        if node.mem_id not in self._verdicts:
            self._verdicts[node.mem_id] = True  # a control within its own panel opens nothing
            self._verdicts[node.mem_id] = self._starts_hidden(node, attributes) and not (
                _is_panel(node, attributes)
                or self._wraps_page(node, attributes)
                or self._can_be_opened(node, attributes)
            )
        return self._verdicts[node.mem_id]

    def is_menu(self, node: Node, attributes: Attributes) -> bool:
        """Whether an element is navigation. A forgotten end tag may put the whole page into it, and then it is not."""
        if node.tag not in ("nav", "search") and attributes.get("role") not in ("navigation", "search"):
            return False
        if node.mem_id not in self._menus:  # each control within it asks
            self._menus[node.mem_id] = self._is_only_navigation(node)
        return self._menus[node.mem_id]

    def _is_only_navigation(self, node: Node) -> bool:
        if not node.css_first("p, h1, main"):
            return True
        unlinked = size(node) - sum(text.size(link.text()) for link in node.css("a"))
        has_prose = unlinked >= PARAGRAPH and _has_paragraph(node)
        is_much = has_prose and unlinked > self._size / (4 if node.css_first("h1") else 2)
        return not (is_much or node.css_first("main"))

    def is_fallback_read(self, noscript: Node) -> bool:
        """Whether a `noscript` holds a table, or says more than the rest of the page, as in some forums."""
        own = size(noscript)
        if own and noscript.css_first("td + td, th + td"):
            return True
        is_slight = own < _LEAST_FALLBACK and not noscript.css_first("h1")
        if is_slight or (own < _LONGEST_PLEA and "javascript" in noscript.text().lower()):
            return False
        return 2 * own > self._size

    def _starts_hidden(self, node: Node, attributes: Attributes) -> bool:
        if attributes.get("hidden", "until-found") != "until-found" or (
            node.tag == "dialog" and "open" not in attributes
        ):
            return True
        if _HIDING_STYLE.search(attributes.get("style") or ""):
            return True
        if (attributes.get("aria-hidden") or "").strip().lower() == "true" and _is_ornament(node, attributes):
            return True
        return self._sheet.hides(attributes) and size(node) < _LONG_PASSAGE  # a script may well open a long passage

    def _wraps_page(self, node: Node, attributes: Attributes) -> bool:
        """Whether an element holds the page, or most of it. Sites hide that until a script has run."""
        if node.mem_id in self._around_main:
            return True
        is_popup = attributes.get("role") in _POPUP_ROLES or node.tag == "dialog"
        if is_popup or (own := size(node)) <= _LONG_PASSAGE:
            return False
        is_in_main = any(one.tag == "main" for one in parser.ancestors(node))
        may_be_content = not self._around_main or is_in_main or bool(node.css_first("h1"))
        return may_be_content and own > self._size // 2

    def _can_be_opened(self, node: Node, attributes: Attributes) -> bool:
        if attributes.get("role") in _POPUP_ROLES or node.tag in ("dialog", "nav"):
            return False
        if not node.text().strip() and not node.css_first("img"):
            return False
        name, before = attributes.get("id"), parser.neighbour(node, preceding=True)
        if name and any(map(self._is_seen, self._controls.get(name, ()))):
            return True
        if before is None:
            return False
        if (control := _control_of_next(before)) and self._is_seen(control):
            return True
        # Many lists of questions are folded by a script that leaves no sign in the markup.
        is_answer = _is_question(before) and self._is_seen(before) and not node.css_first("form, input, textarea")
        return is_answer and self._answers(node.tag)[attributes.get("class") or ""] >= _LEAST_QUESTIONS

    def _is_seen(self, control: Node) -> bool:
        line = ((one, one.attributes) for one in (control, *parser.ancestors(control)))
        return not any(self.is_menu(*one) or self.hides(*one) for one in line if one[0].tag not in ("body", "html"))

    @cached_property
    def _controls(self) -> dict[str, list[Node]]:
        """The controls that open a panel, by the panel's id."""
        found = defaultdict(list)
        for control in self._root.css(", ".join(f"[{name}]" for name in (*_OPENING, "role=tab"))):
            for name in _panel_ids(control.attributes) if opens_panel(control.attributes) else ():
                found[name].append(control)
        return found

    @cached_property
    def _around_main(self) -> set[int]:
        """The page's only `main`, and the elements around it."""
        mains = self._mains
        return {one.mem_id for one in (mains[0], *parser.ancestors(mains[0]))} if len(mains) == 1 else set()

    @cached_property
    def _size(self) -> int:
        """How much text the page has, beside what stands in for scripts."""
        body = self._root.parser.body or self._root
        parts = (one for one in body.iter(include_text=True) if one.tag not in ("script", "style"))  # those may be huge
        return sum(map(size, parts)) - sum(map(size, body.css("noscript")))


def opens_panel(attributes: Attributes) -> bool:
    """Whether a control opens a panel of text, and no pop-up."""
    toggles = {attributes.get("data-toggle"), attributes.get("data-bs-toggle")}
    if attributes.get("aria-haspopup", "false") != "false" or toggles & _POPUP_TOGGLES:
        return False
    return attributes.get("role") == "tab" or any(name in attributes for name in _OPENING)


def asks(button: Node, attributes: Attributes) -> bool:
    """Whether a button's text is the question or the title of a panel."""
    if attributes.get("role") == "tab" or _FOLDING.search(attributes.get("class") or "") or _is_question(button):
        return True
    return opens_panel(attributes) and bool(_panel_ids(attributes) or attributes.get("aria-expanded"))


def _panel_ids(attributes: Attributes) -> list[str]:
    targets = (attributes.get(name) or "" for name in _TARGETS)
    return (attributes.get("aria-controls") or "").split() + [one[1:] for one in targets if one.startswith("#")]


def _control_of_next(element: Node) -> Node | None:
    """Return the control that opens what follows it, or what follows the heading around it. It names no panel."""
    last = element.last_child
    for control in (element, last and (last if last.is_element_node else parser.neighbour(last, preceding=True))):
        attributes = control.attributes if control else {}
        if attributes.get("aria-expanded") and opens_panel(attributes) and not _panel_ids(attributes):
            return control
    return None


def _count_answers(root: Node, tag: str) -> Counter[str]:
    """Count the elements of a tag that follow a question, by their class. A question or two make no list."""
    pairs = ((parser.neighbour(one, preceding=True), one) for one in parser.tagged(root, tag))
    return Counter(parser.get(one, "class") for before, one in pairs if before and _is_question(before))


def _is_question(element: Node) -> bool:
    written = element.text()
    words = " ".join(written.split()) if len(written) < 10 * _LONGEST_QUESTION else ""
    return len(words) <= _LONGEST_QUESTION and bool(_QUESTION_END.search(words))


def _is_ornament(node: Node, attributes: Attributes) -> bool:
    """Whether what is hidden from screen readers is an icon or a closed pop-up, and not the page's text or price."""
    own = size(node)
    if not own or attributes.get("role") in _POPUP_ROLES:
        return True
    if node.css_first("h1") or (own >= PARAGRAPH and _has_paragraph(node)):
        return False
    parent = node.parent
    if parent and parent.tag in ("h1", "h2", "h3", "p") and parser.get(parent, "aria-label"):
        return False  # an animation has cut the words into pieces, and the label speaks for them
    is_verdict = _VERDICT.fullmatch(node.text()) and not (parent and parent.tag in ("a", "button"))
    if is_verdict or (parent and parent.tag in ("td", "th") and own == size(parent)):
        return False
    return own > PARAGRAPH or not money.first(node.text())


def _is_panel(node: Node, attributes: Attributes) -> bool:
    if attributes.get("role") or node.tag not in ("div", "section", "dd", "p"):
        return attributes.get("role") == "tabpanel"
    return bool(_FOLDING.search(attributes.get("class") or ""))


def _has_paragraph(node: Node) -> bool:
    """Whether an element holds a real paragraph, which need not be marked as one."""
    outside_links = (one for one in node.css(":not(a, a *, script, style)"))
    return any(text.size(one.text(deep=one.tag == "p")) >= PARAGRAPH for one in outside_links)
