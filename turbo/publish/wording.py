"""How feeds, messages, commits and web pages name a revision."""

from turbo.model import tracks
from turbo.model.journal_lines import Line
from turbo.store import pagefile
from turbo.syntax import urls


def title_of(line: Line) -> str:
    if line["track"].startswith(tracks.ADDED) and not line.get("title"):
        return str(line["source"]).partition("://")[2]
    return pagefile.title_of(line)


def gist(line: Line) -> str:
    """Return the note without its time, which readers show anyway."""
    verb, _, rest = str(line["note"]).partition(" on ")
    said = rest.partition(": ")[2]
    return (said if verb == "Changed" and said else f"{verb}: {said}" if said else verb).removesuffix(".")


def sizes(line: Line) -> str:
    return f"+{line.get('lines_added', 0)}/-{line.get('lines_removed', 0)}"


def link_to(address: str) -> str:
    """Return an address as a link, or an empty string if it is unsafe. A tracked feed chooses those of its items."""
    return urls.resolve("", address) if urls.is_web(address) and "${" not in address else ""
