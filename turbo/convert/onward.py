"""The links that lead on from a body: to the next part of a page, or from an index to its pages."""

from collections.abc import Iterable, Sequence

from lxml import etree

from turbo.convert import formats, html
from turbo.convert.body import Body
from turbo.convert.html import parser
from turbo.model.pages import margin_positions
from turbo.syntax import selectors, urls
from turbo.syntax.encoding import markup_in_utf8
from turbo.system.errors import Failure

_REL_NEXT = "link[rel~=next i], a[rel~=next i]"
_NO_LINK = ("null", "false", '""', "", "[]", "{}")  # as a data page spells what the last part has in place of one


def next_links(body: Body, kind: str, rule: bool | str) -> list[str]:
    """Return the addresses that a track's `next` names in one part."""
    form = formats.format_of(body, kind)
    if form == "html" or (form == "xml" and rule is True):
        return _selected(body, [rule if isinstance(rule, str) else _REL_NEXT])
    return _in_field(body, form, rule) if isinstance(rule, str) else []


def index_links(body: Body, follow: Sequence[str]) -> list[str]:
    """Return the addresses that `follow` names in an index, or else those of its content."""
    if formats.format_of(body, "links") != "html":
        raise Failure("the index is no web page")
    return _selected(body, follow) if follow else _in_content(body)


def _selected(body: Body, rules: Sequence[str]) -> list[str]:
    root = parser.parse(markup_in_utf8(body.data, body.content_type))
    matches = _matches(root, rules)
    if not matches:  # a selector from a browser's inspector names the tbody
        parser.imply_tbody(root)
        matches = _matches(root, rules)
    return _addresses(html.base_of(root, body.url), (href for match in matches for href in _references(match)))


def _matches(root: etree._Element, rules: Sequence[str]) -> list[object]:
    try:
        return [match for rule in rules for match in selectors.compiled(rule)(root)]
    except (ValueError, etree.XPathError) as error:
        raise Failure(f'"{", ".join(rules)}" is no selector for a web page: {error}') from None


def _references(match: object) -> list[str]:
    """Return the links that a selector means: an attribute, a link, the links in a part, or the link around one."""
    if not isinstance(match, etree._Element):
        return [str(match)]
    return list(map(str, match.xpath("@href") or match.xpath(".//a/@href") or match.xpath("ancestor::a[1]/@href")))


def _in_content(body: Body) -> list[str]:
    """Return the links of the page but for those in its furniture and those that only its margin shows."""
    content = html.content_of(body, markup_in_utf8(body.data, body.content_type))
    links = [(link, link.get("href", "")) for root in content.roots for link in root.iterfind(".//a[@href]")]
    page = html.page_of(content, body)  # which also rewrites each link as the units quote it
    outside = margin_positions(page["units"], page.get("margin", ()))
    in_margin, in_content = set[str](), set[str]()
    for at, unit in enumerate(page["units"]):
        (in_margin if at in outside else in_content).update(word.strip("<>") for word in _words(unit.value))
    only_in_margin = in_margin - in_content
    return _addresses(content.base, (written for link, written in links if link.get("href") not in only_in_margin))


def _words(text: str) -> list[str]:
    return text.replace(">", "> ").split()


def _in_field(body: Body, form: str, path: str) -> list[str]:
    from turbo.convert import data

    if form not in data.FORMATS:
        raise Failure(f'next "{path}" finds nothing: the answer is no web page or data')
    try:
        units = data.convert(body._replace(rules=body.rules._replace(select=(path,))), form)["units"]
    except Failure:
        return []  # the last part may lack the field, and one that is broken fails when the page is converted
    values = [unit.value for unit in units if unit.value not in _NO_LINK]
    references = [value for value in values if urls.is_web(value) or value.startswith(("/", ".")) or "?" in value]
    if values and not references:
        raise Failure(f'next "{path}" holds "{values[0][:40]}", which is no link')
    return _addresses(body.url, references)


def _addresses(base: str, references: Iterable[str]) -> list[str]:
    resolved = (urls.resolve(base, reference).partition("#")[0] for reference in references)
    return list(dict.fromkeys(filter(urls.is_web, resolved)))
