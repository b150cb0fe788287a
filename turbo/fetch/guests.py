"""Signs of whether a site takes us for a member or for a guest, where it shows no login form."""

import re
from collections import Counter
from collections.abc import Callable

from turbo.fetch import forms
from turbo.fetch.exchange import Answer
from turbo.syntax import urls

_SIGN_OUT = re.compile(r"(?i)(?<![a-z])(?:log|sign)[-_ ]?(?:out|off)(?![a-z])")
_REFUSAL = re.compile(
    r"""(?ix)
    \b (?:log|sign)[-\ ]?in \ (?:has\ )? failed | \b authentication \ failed
    | \b (?:wrong|invalid|incorrect) \ (?:user|e-?mail|password|credentials|login)
    | \b password \ (?:is\ )? (?:wrong|invalid|incorrect)
    """
)


def offers_sign_out(answer: Answer) -> bool:
    tree = forms.tree_of(answer)
    return tree is not None and any(
        _SIGN_OUT.search(node.attrs.sget("action", "") if node.tag == "form" else node.html or "")
        for node in tree.css("a, button, form")
    )


def seems_refusal(answer: Answer, login_url: str) -> bool:
    """Say whether the answer to a login speaks of failure, or links back to the login's page."""
    if _REFUSAL.search(" ".join(_words(answer))):
        return True
    tree, login_page = forms.tree_of(answer), login_url.partition("?")[0]
    if tree is None:
        return False
    base = forms.base_of(tree, answer.url)
    references = (link.attrs.sget("href", "").partition("#")[0] for link in tree.css("a[href]"))
    return any(urls.resolve(base, one).partition("?")[0] == login_page for one in references if one)


def reads_the_same(answer: Answer, guests_answer: Answer, ask_as_guest: Callable[[], Answer]) -> bool:
    """Say whether a guest gets the same text, but for words that differ on every read, such as a clock's."""
    ours, theirs = Counter(_words(answer)), Counter(_words(guests_answer))
    if guests_answer.status != answer.status or ours.total() != theirs.total():
        return False
    return ours == theirs or theirs & Counter(_words(ask_as_guest())) <= ours


def _words(answer: Answer) -> list[str]:
    tree = forms.tree_of(answer)
    if tree is None:
        return re.findall(r"\w+", answer.body.decode("latin-1"))
    tree.strip_tags(["script", "style"])
    return tree.text(separator=" ").split()
