"""The items of a JSON Feed, a format that feedparser does not read."""

import json
from typing import Any

from turbo.convert.body import Body
from turbo.convert.feed.items import Feed, Item, address, markup_of
from turbo.convert.text import one_line, visible
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure


def read(body: Body) -> Feed:
    try:
        # An id may be a number, and stays as written.
        feed = json.loads(decode(body.data, body.content_type), parse_int=str, parse_float=str, strict=False)
    except ValueError as error:
        raise Failure(f"the JSON is broken or cut short: {error}") from None
    except RecursionError:
        raise Failure("the JSON is nested too deeply") from None
    if "jsonfeed.org" not in _text(feed, "version"):
        raise Failure("this is JSON, but not a JSON Feed; a data track can read it")
    items = feed.get("items", "missing") or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Failure("the JSON Feed has no list of items")
    about = Item(title=one_line(_text(feed, "title")), markup=markup_of(_text(feed, "description")))
    return Feed([_item(item, body.url) for item in items], about)


def _item(item: dict[str, Any], url: str) -> Item:
    attachments = item["attachments"] if isinstance(item.get("attachments"), list) else []
    return Item(
        id=_text(item, "id"),
        link=address(url, _text(item, "url") or _text(item, "external_url")),
        title=one_line(_text(item, "title")),
        markup=_text(item, "content_html") or markup_of(_text(item, "content_text") or _text(item, "summary")),
        date=_text(item, "date_published"),
        enclosures=tuple(filter(None, (address(url, _text(attachment, "url")) for attachment in attachments))),
    )


def _text(owner: Any, name: str) -> str:
    value = owner.get(name) if isinstance(owner, dict) else None
    return visible(value).strip() if isinstance(value, str) else ""
