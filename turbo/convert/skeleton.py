"""A web page's markup without its comments and the code of its scripts, which change often and never reach a page.

Two bodies with one skeleton give one page, and finding the skeleton takes an eighth of the time for cleaning a tree.
The markup is read as the HTML standard's tokenizer reads it. From the first doubtful place on, all of it is kept.
"""

import re
from collections.abc import Iterator

_PAGE_END = re.compile(rb"</(?:body|html)\s*>", re.I)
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
_SPECIAL = re.compile(rf"(?x) < (?: !-- | (?= [stxinpSTXINP] ) (?i: ({_TEXT_ONLY}) ) (?= [{_SPACE}/>] ) )".encode())
_REST_OF_OPENING = re.compile(rf"(?x) {_REST_OF_TAG} (?<! /> )".encode())  # parsers differ on <script/>
_REST_OF_COMMENT = re.compile(rb"(?s)-?>|.*?--!?>")
_TOKEN = rf"""(?xis)
      <!-- (?> -?> | .*? --!?> | .* )
    | < (?P<text_only> {_TEXT_ONLY} ) (?= [{_SPACE}/>] ) (?> .*? </ (?P=text_only) | .* )
    | < (?P<name> /? [a-z] [^{_SPACE}/>]*+ ) (?> {_REST_OF_TAG} | .* )
""".encode()


def of(markup: bytes) -> bytes:
    """Return the skeleton of markup in UTF-8."""
    markup = without_page_ends(markup)
    kept, done = [], 0
    for start, stop in _unread(markup):
        kept += [b"%d " % (start - done), markup[done:start]]
        done = stop
    return b"".join([*kept, b"rest ", markup[done:]])


def without_page_ends(markup: bytes) -> bytes:
    """Remove the end tags of the body and the page, since libxml2 would put the text after them outside the tree."""
    return _PAGE_END.sub(b"", markup)


def tags(markup: bytes) -> Iterator[tuple[bytes, int]]:
    """Yield the name and the place of each tag that opens or ends an element, such as `div` and `/div`."""
    for token in re.finditer(_TOKEN, markup):
        if token["name"] and not token[0].endswith(b"/>"):
            yield token["name"].lower(), token.start()


def _unread(markup: bytes) -> Iterator[tuple[int, int]]:
    """Yield the start and the stop of each comment, and of each script's code."""
    at = 0
    while (special := _SPECIAL.search(markup, at)) and _ends_outside_tags(markup[at : special.start()]):
        name = (special[1] or b"").lower()
        rest = (_REST_OF_OPENING if name else _REST_OF_COMMENT).match(markup, special.end())
        if not rest or name == b"plaintext":
            return
        at = rest.end()
        if not name:
            yield special.start(), at
            continue
        if not (closing := re.compile(rb"</(?i:%b)[\t\n\f\r />]" % name).search(markup, at)):
            return
        code, at = markup[at : closing.start()], closing.start()
        if name == b"script":
            if b"<" in code and re.search(rb"<(?i:script)", code) and b"<!--" in code:
                return  # the end tag may be that of a script which this one writes
            if code.strip() and not _may_be_json_ld(rest[0]):
                yield rest.end(), at


def _ends_outside_tags(markup: bytes) -> bool:
    """Whether ordinary markup ends outside any tag, and so outside any attribute's value.

    It does if no `<` follows its last `>`, and no quote before that could open a value. This spares reading every
    tag, which takes twice as long as all the rest.
    """
    tags, _, text = markup.rpartition(b">")
    may_be_in_value = any(tags.rpartition(quote)[0].rstrip().endswith(b"=") for quote in (b'"', b"'"))
    return not (may_be_in_value or b"<" in text) or bool(_WHOLE_TAGS.fullmatch(markup))


def _may_be_json_ld(attributes: bytes) -> bool:
    """Whether a script may be of the one type that is read, for its offer. Some servers write the + as an entity."""
    return b"ld+json" in attributes.lower() or b"&" in attributes
