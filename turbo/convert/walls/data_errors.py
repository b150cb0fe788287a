"""An error object or an error line in place of data, a document or plain text."""

import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from turbo.convert.body import Body
from turbo.convert.text import one_line
from turbo.convert.walls import addresses, error_lines
from turbo.convert.walls.phrases import WORDS
from turbo.syntax import urls
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure, Wall

if TYPE_CHECKING:
    from lxml import etree

_LARGEST = 16_384  # bytes; a stack trace may come with an error
_LONGEST_QUOTE = 100  # characters
_DEEPEST = 6  # levels of XML
_MOST_ERRORS = 3  # a longer list is a report or a catalogue

# Keys are compared in lower case, and without the signs between their words.
_ERROR = (
    r"(?:odata)?err(?:ors?)?(?:messages?|msg|description|text|response)?"
    r"|exception(?:report|text|message)?|fault(?:string)?"
)
_MESSAGE = r"messages?|msg|details?|description|reason|title|info(?:rmation)?|note|status(?:message|text)|text"
_VERDICT = r"ok|success|stat(?:us)?|result|type|(?:http|status|error|err|fault|response)*(?:code|status|no|id)"
_WRAPPER = r"response|result|meta|status|envelope|body"
# What stands around an error's message without being data.
_ENVELOPE = rf"""(?x) {_ERROR} | {_MESSAGE} | {_VERDICT}
  | (?:request|trace|correlation|host|ray)id | time(?:stamp)? | path | method | instance | resource | (?:api)?version
  | doc(?:s|umentation)?(?:ur[il])? | moreinfo | help | hint | retry(?:after|in)?(?:seconds|ms)? | limit
  | remaining | reset | error(?:type|name|uri|details?|class|codes)
  | extensions | jsonrpc | kind | stack(?:trace)? | trace | meta(?:data)?
"""
# "Failed" is not among these, since it is the state of many a build or payment that people watch.
_FAILED = r"err(?:or)?|fail|ko|nok|\w*denied|over_\w+_limit|unauthori[sz]ed|forbidden"
_REFUSAL = r"(?i)rate.?limit|too many requests|api.?key"  # these are about the request, whatever stands beside
_NO_ERROR = r"(?i)|none|null|no|false|ok|success|no errors?|n/a|[-+]?[\d.]+(?:e-?\d+)?\s*%?"


def refuse(body: Body, form: str) -> None:
    """Raise Wall if a server sent an error in place of a body of this form. A local file is what its owner wrote."""
    if not body.rules.quiet or body.accepted or len(body.data) > _LARGEST or not urls.is_web(body.url):
        return
    text = decode(body.data, body.content_type).strip()
    message = _error_in(text, body, form)
    if message is None:
        return
    if not addresses.asked_for(WORDS["status"], body):
        what = "page" if form == "text" else "data"
        raise Wall(f'the site sent an error in place of the {what}: "{one_line(message)[:_LONGEST_QUOTE]}"')


def _error_in(text: str, body: Body, form: str) -> str | None:
    if text.startswith(("{", "[", "<")) or (form == "yaml" and ":" in text):
        value = _parsed(text, form)
        # Whoever selects the error field watches it.
        watches_error = any(re.fullmatch(_ERROR, _plain(re.split(r"[.\[]", path)[0])) for path in body.rules.select)
        return None if watches_error else _message_of(value)
    is_table = form == "csv" and "\n" in text and bool(re.search(r"[,;\t|]\S", text))
    if error_lines.is_error(text) and not is_table:
        return text
    return text if form in ("csv", "yaml") and _is_sentence(text) else None


def _is_sentence(text: str) -> bool:
    """Whether a text is one line of prose in any language, which neither a table's header nor a mapping is."""
    if "\n" in text or re.search(r"[,;]\S|[\t|]|^[-#\"]", text):
        return False
    return text.endswith((".", "!", "。")) or (len(text.split()) >= 3 and not re.search("[,;]", text))


def _parsed(text: str, form: str) -> object:
    """Return None for what does not parse: the converter will name the place."""
    if not re.search(r"(?i)err|fault|exception|fail|false|message|msg|detail|title|note|info", text):
        return None
    if text.startswith("<"):
        from turbo.syntax import xmltree

        try:
            root = xmltree.parse(text.encode(), "text/xml; charset=utf-8")
        except Failure:
            return None
        return {_local(root.tag): _value_of(root, _DEEPEST)} if form != "feed" else None
    if form == "yaml":
        import yaml

        try:
            return yaml.load(text, yaml.BaseLoader) if text.count("\n") < 20 and "*" not in text else None
        except (yaml.YAMLError, RecursionError):
            return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _value_of(element: "etree._Element", depth: int) -> object:
    """Return XML as JSON would have it. An element that is repeated becomes a list."""
    members: dict[str, list[object]] = {_local(name): [value] for name, value in element.items() if "}" not in name}
    for child in element.iterchildren("{*}*") if depth else ():
        members.setdefault(_local(child.tag), []).append(_value_of(child, depth - 1))
    if (text := (element.text or "").strip()) and members:
        members["text"] = [text]
    return {name: values if values[1:] else values[0] for name, values in members.items()} or text


def _local(name: object) -> str:
    return str(name).rpartition("}")[2]


def _plain(key: object) -> str:
    return re.sub(r"[\W_]", "", str(key)).lower()


def _message_of(value: object, depth: int = 3) -> str | None:
    """Return the message of an error object, which may stand in a wrapper, or be a mere string."""
    if isinstance(value, list) and len(value) == 1 and depth:
        # A list of errors may be a log, so only a known message counts.
        value = _message_of(value[0], 0)
    if isinstance(value, str):
        return value if error_lines.is_known(value) else None
    if not isinstance(value, dict):
        return None
    filled = ((key, one) for key, one in value.items() if one not in (None, "", [], {}))
    members = {_plain(key): one for key, one in filled if not _is_null_data(key, one)}
    wrapped = _matching(_WRAPPER, members)
    if len(members) == len(wrapped) == 1 and isinstance(wrapped[0], dict) and depth:
        return _message_of(wrapped[0], depth - 1)
    return _reported(members)


def _reported(members: Mapping[str, object]) -> str | None:
    """Return the failure that an object reports, unless it holds data beside it."""
    error = next(filter(None, map(_text_in, _matching(_ERROR, members))), None)
    message = next(filter(None, map(_text_in, _matching(_MESSAGE, members))), None)
    others = [one for key, one in members.items() if not re.fullmatch(_ENVELOPE, key)]
    if re.search(_REFUSAL, error or "") and len(others) <= 2 and all(isinstance(one, str) for one in others):
        return error
    if others:
        return None
    verdicts = {key: str(one).lower() for key, one in members.items() if re.fullmatch(_VERDICT, key)}
    if members.get("error") is True or any(_is_failure(key, verdict) for key, verdict in verdicts.items()):
        return error or message
    if verdicts.keys() & {"status", "ok", "success", "result"} and not verdicts.get("status", "").isdigit():
        return None  # a state such as "degraded" is the data, and the error explains it
    return error or (message if message and error_lines.is_known(message) else None)


def _is_null_data(key: object, value: object) -> bool:
    """GraphQL answers a query that failed with null for each thing that it asked for."""
    return key == "data" and isinstance(value, dict) and all(one is None for one in value.values())


def _matching(pattern: str, members: Mapping[str, object]) -> list[object]:
    return [value for key, value in members.items() if re.fullmatch(pattern, key)]


def _is_failure(key: str, verdict: str) -> bool:
    if key in ("ok", "success"):
        return verdict == "false"
    return bool(re.fullmatch(_FAILED, verdict)) or (key != "id" and bool(re.fullmatch(r"[45]\d\d", verdict)))


def _text_in(error: object, depth: int = 4) -> str | None:
    """Return the words of an error. A number has none, since it is a count or a margin of error."""
    if isinstance(error, str):
        return None if re.fullmatch(_NO_ERROR, error.strip()) else error
    if isinstance(error, list) and depth and error:
        is_graphql = isinstance(error[0], dict) and bool(error[0].keys() & {"locations", "extensions"})
        return _text_in(error[0], depth - 1) if len(error) <= _MOST_ERRORS or is_graphql else None
    if isinstance(error, dict) and depth:
        members = {_plain(key): value for key, value in error.items()}
        if members.keys() & {"file", "filename", "line", "date", "count"}:  # a finding in a report
            return None
        parts = (part for pattern in (_MESSAGE, _ERROR, "code") for part in _matching(pattern, members))
        return next(filter(None, (_text_in(part, depth - 1) for part in parts)), None)
    return None
