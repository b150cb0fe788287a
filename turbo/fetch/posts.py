"""What a POST sends, with its ${NAME}s filled in."""

import json
from urllib.parse import quote_plus, urlencode

from turbo.fetch.exchange import Payload
from turbo.model.settings import Form, Settings
from turbo.syntax import secrets
from turbo.syntax.media_types import media_type

FORM_TYPE = "application/x-www-form-urlencoded"


def payload(settings: Settings) -> Payload:
    """Return what the track's `post` sends. A ${NAME} is escaped as the media type needs."""
    post, headers = settings["post"], {name.lower(): value for name, value in settings.get("headers", {}).items()}
    usual_type = "application/json" if "json" in post else FORM_TYPE
    content_type = post.get("type") or headers.get("content-type") or usual_type
    if "form" in post:
        text = urlencode(fields_of(post["form"]), errors="surrogateescape")
    elif "json" in post or media_type(content_type).endswith("json"):
        text = secrets.expand(post.get("json") or post["body"], lambda value: json.dumps(value)[1:-1])
    elif media_type(content_type) == FORM_TYPE and "=" in post["body"]:
        text = secrets.expand(post["body"], lambda value: quote_plus(value, errors="surrogateescape"))
    else:
        text = secrets.expand(post["body"])
    return Payload(text.encode("utf-8", "surrogateescape"), {"Content-Type": content_type})


def fields_of(form: Form) -> list[tuple[str, str]]:
    return [(name, secrets.expand(value)) for name, values in form.items() for value in values]
