"""The links that lead on from a body: to the next part of a page, or from an index to its pages."""

from collections.abc import Iterable, Sequence
from itertools import islice

from turbo.convert import formats, html
from turbo.convert.body import Body
from turbo.convert.html import parser
from turbo.convert.html.links import Addresses
from turbo.convert.html.parser import Node
from turbo.convert.html.selection import Matcher, Value
from turbo.model.units import is_content
from turbo.syntax import urls
from turbo.syntax.encoding import markup_in_utf8
from turbo.system.errors import Failure

_REL_NEXT = "link[rel~=next i], a[rel~=next i]"
_NO_LINK = ("null", "false", '""', "", "[]", "{}")  # as a data page spells what the last part has in place of one


def next_links(body: Body, kind: str, rule: bool | str) -> list[str] | None:
    """Return the addresses that a track's `next` names in one part, or None if it matches nothing."""
    form = formats.format_of(body, kind)
    if form == "html" or (form == "xml" and rule is True):
        return _selected(body, [rule if isinstance(rule, str) else _REL_NEXT]) or None
    return _in_field(body, form, rule) if isinstance(rule, str) else None


def index_links(body: Body, follow: Sequence[str]) -> list[str]:
    """Return the addresses that `follow` names in an index, or else those of its content."""
    if formats.format_of(body, "links") != "html":
        raise Failure("the index is no web page")
    return _selected(body, follow) if follow else _in_content(body)


def _selected(body: Body, rules: Sequence[str]) -> list[str]:
    root = parser.parse(markup_in_utf8(body.data, body.content_type))
    matcher = Matcher(root)
    references = (href for rule in rules for match in matcher.matches(rule) for href in _references(match))
    return _addresses(parser.base_of(root, body.url), references)


def _references(match: Node | Value) -> list[str]:
    """Return the links that a selector means: an attribute, a link, the links in a part, or the link around one."""
    if isinstance(match, Value):
        return [match.text]
    around = (one for one in parser.ancestors(match) if one.tag == "a" and "href" in one.attrs)
    links = [match] if "href" in match.attrs else match.css("a[href]") or list(islice(around, 1))
    return [parser.get(link, "href") for link in links]


def _in_content(body: Body) -> list[str]:
    """Return the links of the page's content, as they are written."""
    markup = markup_in_utf8(body.data, body.content_type)
    units = html.convert(body, markup)["units"]
    in_content = {link for unit in units if is_content(unit) for _, _, link in unit.get("links", ())}
    root = parser.parse(markup)
    addresses = Addresses(parser.base_of(root, body.url), body.rules.quiet)
    links = (link for link in root.css("a[href]") if addresses.of_link(link.attributes) in in_content)
    return _addresses(addresses.base, (parser.get(link, "href") for link in links))


def _in_field(body: Body, form: str, path: str) -> list[str] | None:
    from turbo.convert import data
    from turbo.model import packed_fields

    if form not in data.FORMATS:
        raise Failure(f'next "{path}" finds nothing: the answer is no web page or data')
    try:
        units = data.convert(body._replace(rules=body.rules._replace(select=(path,))), form)["units"]
    except Failure:
        return None  # the last part may lack the field, and one that is broken fails when the page is converted
    values = [value for _, value in packed_fields.unpack(units) if value not in _NO_LINK]
    references = [value for value in values if urls.is_web(value) or value.startswith(("/", ".")) or "?" in value]
    if values and not references:
        raise Failure(f'next "{path}" holds "{values[0][:40]}", which is no link')
    return _addresses(body.url, references)


def _addresses(base: str, references: Iterable[str]) -> list[str]:
    resolved = (urls.without_anchor(urls.resolve(base, reference)) for reference in references)
    return list(dict.fromkeys(filter(urls.is_web, resolved)))
