"""Telling an address the news and events that it has not had yet."""

import time
from typing import NamedTuple

from turbo.config import Config
from turbo.model.journal_lines import is_news
from turbo.publish.notify import groups, message, places
from turbo.publish.notify.addresses import Address
from turbo.publish.notify.places import Place
from turbo.publish.notify.sender import Sender
from turbo.store import Store, events
from turbo.store.history import History
from turbo.store.index import track_of
from turbo.system.errors import Failure


class Outcome(NamedTuple):
    sent: str  # the subject; empty when nothing went out
    error: str
    last_error: str  # that of the try before this one


def catch_up(address: Address, store: Store, configuration: Config) -> Outcome:
    """The place moves only once the message is out, so a crash repeats it rather than losing it."""
    with places.locked(store, address):
        saved = places.read(store, address)
        place = saved or places.first(store, configuration.path.stat().st_mtime, time.time())
        if saved is None:
            places.write(store, address, place)
        try:
            sent, after = _send(address, store, configuration, place, check=saved is None or bool(place.error))
        except Failure as failure:
            sent, after = "", place._replace(error=str(failure))
        if after != place:
            places.write(store, address, after)
    return Outcome(sent, after.error, place.error)


def send_test(address: Address) -> Outcome:
    subject = "turbo: a test"
    try:
        Sender(address.to).send(subject, "This address works. News of the tracks will arrive here.")
    except Failure as failure:
        return Outcome("", str(failure), "")
    return Outcome(subject, "", "")


def _send(address: Address, store: Store, configuration: Config, place: Place, *, check: bool) -> tuple[str, Place]:
    """With `check`, the address is tried for sense even when there is nothing to tell."""
    private = {track.name: track.is_private for track in configuration.tracks}
    revision, offset = place.revision, place.events
    news, troubles = [], []
    history = History(store)
    for line in store.journal.since(place.revision):
        revision = line["revision"]
        if is_news(line):
            path = line["path"] if line["track"] in private else history.path_of(line)  # it may have been renamed
            today = line if path == line["path"] else line | {"track": track_of(path), "path": path}
            news += [today] if address.wants(today, private) else []
    for event, after in events.since(store.folder, place.events):
        offset = after
        if places.is_sound(event) and address.wants(event, private):
            troubles.append(event)
    subject = ""
    if news or troubles:
        sender, subject = Sender(address.to), message.subject(news, troubles)
        grouped = groups.of_news(news, store.journal, store.objects), groups.of_events(troubles)
        base_url = configuration.top.get("serve", {}).get("base_url", "")
        hidden = {line["track"] for line in news if private.get(line["track"], line.get("private"))}
        view = message.View(sender.room(subject), configuration.settings["timezone"], base_url, hidden)
        sender.send(subject, message.body(*grouped, view), failing=any(one["event"] == "failed" for one in troubles))
    elif check:
        Sender(address.to)
    return subject, Place(revision, offset)
