"""A web page's markup without its comments and the code of its scripts, which change often and never reach a page.

Two bodies with one skeleton give one page, and finding the skeleton takes a fraction of the time for converting one.
The markup is read as the HTML standard's tokenizer reads it. From the first doubtful place on, all of it is kept.
"""

import re
from collections.abc import Iterator

_SPACE = r"\t\n\f\r\ "
_TEXT_ONLY = "script|style|title|textarea|xmp|iframe|noembed|noframes|plaintext"  # no tag inside these is a tag
_REST_OF_TAG = rf"""
    (?> [{_SPACE}/]*+ [^{_SPACE}/>] [^{_SPACE}/>=]*+                                       # an attribute's name
        (?> [{_SPACE}]*+ = [{_SPACE}]*+ (?> "[^"]*+"? | '[^']*+'? | [^{_SPACE}>]*+ ) | )   # and its value
    )*+ [{_SPACE}/]*+ >
"""
_WHOLE_TAGS = re.compile(
    rf"""(?x) (?> [^<]++
                | </? [a-zA-Z] [^{_SPACE}/>]*+ {_REST_OF_TAG}
                | < (?: [!?] | /(?![a-zA-Z]) ) [^>]*+ >     # a doctype, or what counts as a comment
                | < (?! [a-zA-Z/!?] )
    )*+""".encode()
)
_MERE_MARK = r"[\ $/\[\]]{0,2} -->"  # frameworks leave thousands of such comments, and they are quicker kept than cut
_SPECIAL = re.compile(
    rf"(?x) < (?: !-- (?! {_MERE_MARK} ) | (?= [stxinpSTXINP] ) (?i: ({_TEXT_ONLY}) ) (?= [{_SPACE}/>] ) )".encode()
)
_REST_OF_OPENING = re.compile(rf"(?x) {_REST_OF_TAG} (?<! /> )".encode())  # parsers differ on <script/>
_REST_OF_COMMENT = re.compile(rb"(?s)-?>|.*?--!?>")
_IN_SCRIPT = re.compile(rb"<(?:!(?=--)|/(?i:script)[\t\n\f\r />])")
_IN_ESCAPED_SCRIPT = re.compile(rb"-->|</?(?i:script)[\t\n\f\r />]")


def of(markup: bytes) -> bytes:
    """Return the skeleton of markup in UTF-8."""
    kept, done = [], 0
    for start, stop in _unread(markup):
        kept += [b"%d " % (start - done), markup[done:start]]
        done = stop
    return b"".join([*kept, b"rest ", markup[done:]])


def _unread(markup: bytes) -> Iterator[tuple[int, int]]:
    """Yield the start and the stop of each comment, and of each script's code."""
    at = 0
    while (special := _SPECIAL.search(markup, at)) and _ends_outside_tags(markup, at, special.start()):
        name = (special[1] or b"").lower()
        rest = (_REST_OF_OPENING if name else _REST_OF_COMMENT).match(markup, special.end())
        if not rest or name == b"plaintext":
            return
        at = rest.end()
        if not name:
            yield special.start(), at
            continue
        if (stop := _end_of_text(markup, at, name)) < 0:
            return
        if name == b"script" and markup[at:stop].strip() and not _may_be_json_ld(rest[0]):
            yield at, stop
        at = stop


def _end_of_text(markup: bytes, start: int, name: bytes) -> int:
    """Return where the end tag of an element that holds only text stands, or -1 if it has none."""
    if name != b"script":
        closing = re.compile(rb"</(?i:%b)[\t\n\f\r />]" % name).search(markup, start)
        return closing.start() if closing else -1
    # After "<!--" and until "-->", a script may write another one, whose end tag is then not its own.
    is_escaped = is_writing = False
    while mark := (_IN_ESCAPED_SCRIPT if is_escaped else _IN_SCRIPT).search(markup, start):
        start, opening = mark.end(), mark[0][:2]
        if opening == b"</" and not is_writing:
            return mark.start()
        is_escaped, is_writing = opening != b"--", opening.lower() == b"<s"
    return -1


def _ends_outside_tags(markup: bytes, start: int, stop: int) -> bool:
    """Whether ordinary markup ends outside any tag, and so outside any attribute's value.

    It does if no `<` follows its last `>`, and no quote before that could open a value. This spares reading every
    tag, which takes twice as long as all the rest.
    """
    end = max(markup.rfind(b">", start, stop), start)
    may_be_in_value = _ends_with_opening(b'"', markup, start, end) or _ends_with_opening(b"'", markup, start, end)
    return not (may_be_in_value or b"<" in markup[end:stop]) or bool(_WHOLE_TAGS.fullmatch(markup, start, stop))


def _ends_with_opening(quote: bytes, markup: bytes, start: int, stop: int) -> bool:
    """Whether the last such quote in a stretch of markup follows an equals sign."""
    last = markup.rfind(quote, start, stop)
    equals = markup.rfind(b"=", start, last) if last >= 0 else -1
    return equals >= 0 and not markup[equals + 1 : last].strip()


def _may_be_json_ld(attributes: bytes) -> bool:
    """Whether a script may be of the one type that is read, for its offer. Some servers write the + as an entity."""
    return b"ld+json" in attributes.lower() or b"&" in attributes
