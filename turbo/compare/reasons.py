"""Why a revision is minor, in words for someone who has not read the manual.

Scripts match the journal's `minor`, so it keeps its terms, and they are explained only where it is shown.
"""

import re

MARGIN, FORM, ADDRESS, ORDER, COUNTER = "margin", "form", "address", "order", "counter"  # of an edit to prose
MEANINGS = {
    MARGIN: "text around the main content",
    FORM: "styling of the text",
    ADDRESS: "technical part of a link",
    ORDER: "order of the same items",
    COUNTER: "count of comments, likes or views, or the age of an item",
}
_TERM = re.compile(rf"(?<=the )(?:{'|'.join(MEANINGS)})(?= and the | changed$)")


def in_plain_words(reason: str) -> str:
    """Explain the terms in a reason such as "only the margin and the form changed". Any other stays as it is."""
    return _TERM.sub(lambda term: MEANINGS[term[0]], reason) if reason.startswith("only the ") else reason
