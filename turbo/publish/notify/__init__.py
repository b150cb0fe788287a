"""Telling an address the news and events that it has not had yet."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from turbo.config import Config
from turbo.model.journal_lines import Event, Line, is_news
from turbo.publish import items
from turbo.publish.notify import digest, groups, message, places
from turbo.publish.notify.addresses import Address
from turbo.publish.notify.places import Position, is_sound
from turbo.publish.notify.sender import Refusal, Sender
from turbo.store import Store, events
from turbo.store.history import History
from turbo.store.index import track_of
from turbo.system.errors import Failure

_SHORTEST = 200  # characters; a message that is refused at this length is not refused for its length


class Outcome(NamedTuple):
    sent: str = ""  # the subject; empty when nothing went out
    error: str = ""  # why some recipient still lacks its news
    last_error: str = ""  # that of the try before this one
    warning: str = ""  # trouble that no later try would mend


class Backlog(NamedTuple):
    """What an address has yet to be told."""

    news: list[Line]  # oldest first, under the names that their tracks have now
    troubles: list[Event]  # oldest first
    quiet: int = 0  # how many minor revisions there were since its last message


def catch_up(address: Address, store: Store, configuration: Config, *, at_once: bool = False) -> Outcome:
    """Send an address what it is owed. With `at_once`, a digest does not wait for its time.

    The place moves only once the message is out, so a crash repeats a message rather than losing it.
    """
    with places.locked(store, address):
        now, saved = time.time(), places.read(store, address.key)
        place = places.timed(saved or places.first(store, configuration.path.stat().st_mtime, now), address, now)
        if place != saved:
            places.write(store, address, place)
        end = Position(store.journal.last_revision(), events.size(store.folder), now if address.cron else 0)
        outcome, after = Outcome(last_error=place.error), place
        for start in place.positions():
            if at_once or places.due(start, address, configuration.settings["timezone"], now) <= now:
                owed = _backlog_between(start, end, place.joined, address, store, configuration.privacy)
                if owed.news or owed.troubles:
                    places.write(store, address, after)  # if this fails, each run would repeat the message
                    told = place.told if start == place.hindmost else start.revision
                    minor = _wanted(address, _is_kept_quiet, store, told, end.revision, configuration.privacy)
                    owed = owed._replace(quiet=sum(1 for _ in minor))
                sent, reached = _tell(address, partial(place.stands_at, start), owed, store, configuration)
                after = after.moved(start, end, reached, is_whole=not sent.error)
                if sent.sent and start == place.hindmost:
                    after = after._replace(told=end.revision)
                outcome = Outcome(*(new or old for new, old in zip(sent, outcome, strict=True)))
        if not (outcome.sent or outcome.error) and (saved is None or place.error):
            outcome = outcome._replace(error=_fault_of(address))
        if (after := after._replace(error=outcome.error)) != place:
            places.write(store, address, after)
    return outcome


def send_test(address: Address) -> Outcome:
    subject = "turbo: a test"
    try:
        sender = Sender(address.to)
        sender.send(subject, "This address works. News of the tracks will arrive here.")
    except Failure as failure:
        return Outcome(error=str(failure))
    return Outcome(subject, error=sender.warning)


def _fault_of(address: Address) -> str:
    """Return why an address cannot work, so that a typing mistake shows before there is news."""
    try:
        Sender(address.to)
    except Failure as failure:
        return str(failure)
    return ""


def _tell(
    address: Address, is_meant: Callable[[str], bool], owed: Backlog, store: Store, configuration: Config
) -> tuple[Outcome, set[str]]:
    """Send a backlog to the recipients that are meant. Returns the outcome, and the recipients that took it."""
    if not (owed.news or owed.troubles):
        return Outcome(), set()
    sender = None
    try:
        sender = Sender(address.to, is_meant)
        subject = _send(sender, owed, store, configuration, is_digest=bool(address.cron))
    except Failure as failure:
        return Outcome(error=str(failure)), sender.reached if sender else set()
    return Outcome(subject, warning=sender.warning), sender.reached


def _send(sender: Sender, owed: Backlog, store: Store, configuration: Config, *, is_digest: bool) -> str:
    """Word a message and send it, shorter each time that the service refuses it. Returns its subject."""
    timezone, base_url = configuration.settings["timezone"], configuration.top.get("serve", {}).get("base_url", "")
    news = digest.joined(owed.news, store, timezone) if is_digest else owed.news
    parts = [list(lines) for _, lines in groupby(news, lambda line: line["track"])] if is_digest else [news]
    grouped = [group for part in parts for group in groups.of_news(part, store.journal, store.objects)]
    private = configuration.privacy
    hidden = {line["track"] for line in news if private.get(line["track"], line.get("private"))}
    subject, troubles = message.subject(news, owed.troubles), groups.of_events(owed.troubles)
    failing = any(event["event"] == "failed" for event in owed.troubles)
    lines = {line["revision"]: line for line in news}
    turnover = cache(lambda revision: items.turnover(store, lines[revision]))  # a message may be worded many times
    view = message.View(sender.room(subject), timezone, base_url, hidden, is_digest, owed.quiet)
    view = view._replace(new_items=lambda line: turnover(line["revision"]).came)
    if sender.takes_html:
        from turbo.publish.notify import mail

        html = mail.html(message.paragraphs(grouped, troubles, view), store)
        sender.send(subject, html, failing=failing, is_html=True)
        return subject
    while not sender.fits(body := message.body(grouped, troubles, view)):
        view = view._replace(room=len(body) * 9 // 10)
    while True:
        try:
            sender.send(subject, body, failing=failing)
            return subject
        except Refusal:
            if len(body) <= _SHORTEST:
                raise
            body = message.body(grouped, troubles, view._replace(room=max(len(body) // 3, _SHORTEST)))


def _backlog_between(
    start: Position, end: Position, joined: int, address: Address, store: Store, private: Mapping[str, bool]
) -> Backlog:
    """Return what the address wants of all between two positions. `joined` is its first offset in the events."""
    news = list(_wanted(address, is_news, store, start.revision, end.revision, private))
    return Backlog(
        news, [one for one in _troubles(store, start.events, end.events, joined) if address.wants(one, private)]
    )


def _is_kept_quiet(line: Line) -> bool:
    return line["cause"] == "source" and bool(line.get("minor"))


def _wanted(
    address: Address, suits: Callable[[Line], bool], store: Store, start: int, end: int, private: Mapping[str, bool]
) -> Iterator[Line]:
    """Yield the revisions after `start` and up to `end` that suit, and that the address may hear of."""
    history = History(store)
    for line in store.journal.since(start):
        if line["revision"] <= end and suits(line):
            path = line["path"] if line["track"] in private else history.path_of(line)  # it may have been renamed
            present = line if path == line["path"] else line | {"track": track_of(path), "path": path}
            if address.wants(present, private):
                yield present


def _troubles(store: Store, start: int, end: int, joined: int) -> Iterator[Event]:
    """Yield the events between two offsets, less the recoveries from failures that the address never heard of."""
    unheard: set[str] = set()
    for event, after in events.since(store.folder, 0) if start < end else ():
        if not is_sound(event):
            continue
        name, has_failed = event["track"], event["event"] == "failed"
        if start < after <= end and (has_failed or name not in unheard):
            yield event
        unheard = unheard | {name} if has_failed and after <= joined else unheard - {name}
