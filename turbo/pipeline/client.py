"""The client for a run: fetch/ does the asking, and convert/ finds the links that lead on from an answer."""

from pathlib import Path

from turbo.fetch.hosts import Hosts
from turbo.fetch.web import Web
from turbo.model.tracks import Track


def web(hosts_folder: Path | None) -> Web:
    return Web(Hosts(hosts_folder), _find_links)


def _find_links(track: Track, data: bytes, url: str, content_type: str) -> list[str] | None:
    from turbo.convert import onward
    from turbo.convert.body import Body, Rules

    settings = track.settings
    rules = Rules(quiet=settings.get("quiet", True), encoding=settings.get("encoding", ""))
    body = Body(data, url, content_type, rules, asked=url).recoded()
    if "next" in settings:
        return onward.next_links(body, track.kind, settings["next"])
    return onward.index_links(body, settings.get("follow", []))
