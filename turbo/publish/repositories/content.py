"""What a repository keeps of a revision, and under which type."""

import re

from turbo.model import repository_paths
from turbo.model.journal_lines import Line
from turbo.model.tracks import kind_named
from turbo.publish.repositories.changes import Content
from turbo.store import pagefile
from turbo.store.objects import Objects
from turbo.syntax import multipart
from turbo.syntax.media_types import media_type

_MARKDOWN = "text/markdown; charset=utf-8"
_TYPE = re.compile(r"[a-z0-9!#$&^_.+-]+/[a-z0-9!#$&^_.+-]+")
_TEXTUAL = re.compile(r".*[/+.-](?:json\w*|ndjson|xml|yaml|toml|csv|javascript|ecmascript|markdown|sql|sh)")
_SAYS_NOTHING = ("", "application/octet-stream", "binary/octet-stream")


def is_markdown(line: Line, store: str) -> bool:
    kind = kind_named(line["kind"])
    return store == "markdown" or kind.has_items or kind.lists_folders


def path_of(line: Line, store: str) -> str:
    return str(line["path"]) if store == "markdown" else repository_paths.repository_path(line)


def object_of(line: Line, store: str) -> str:
    return str(line.get("objects", {}).get("text" if is_markdown(line, store) else "source", ""))


def of(line: Line, store: str, objects: Objects) -> Content:
    """Return what a repository stores for a line. Raises Failure when the object is missing or damaged."""
    if is_markdown(line, store):
        return Content(pagefile.render(line, objects.text(object_of(line, store))), _MARKDOWN)
    return Content(objects.get(object_of(line, store)), tidy_type(line.get("origin", {}).get("content_type", "")))


def tidy_type(header: str) -> str:
    """Return a Content-Type in its plain form. Subversion refuses a malformed one, and takes `TEXT/HTML` for binary."""
    media, *parameters = (part.strip() for part in re.sub(r"[^ -~]", "", header[:200]).split(";"))
    media = media.partition(",")[0].strip().lower()
    return "; ".join([media, *filter(None, parameters)]) if _TYPE.fullmatch(media) else ""


def is_text(content: Content) -> bool:
    media = media_type(content.type)
    if media in _SAYS_NOTHING or content.type == multipart.CONTENT_TYPE:
        return not content.data.startswith(b"%PDF-") and b"\0" not in content.data
    return media.startswith("text/") or bool(_TEXTUAL.fullmatch(media))


def svn_type(content: Content) -> str:
    """Return the `svn:mime-type`. That of any text starts with `text/`, or `svn diff` and `svn blame` pass it over."""
    if is_text(content) and not content.type.startswith("text/"):
        return "text/plain"
    return content.type or "application/octet-stream"
