"""Telling an address the news and events that it has not had yet."""

import time
from collections.abc import Callable
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from turbo.config import Config, website
from turbo.publish import versions
from turbo.publish.notify import backlog, digest, groups, mail, message, places
from turbo.publish.notify.addresses import Address
from turbo.publish.notify.backlog import Backlog
from turbo.publish.notify.places import Position
from turbo.publish.notify.sender import Refusal, Sender
from turbo.store import Store, events
from turbo.system.errors import Failure

_SHORTEST = 200  # characters; a message that is refused at this length is not refused for its length


class Outcome(NamedTuple):
    sent: str = ""  # the subject; empty when nothing went out
    error: str = ""  # why some recipient still lacks its news
    last_error: str = ""  # that of the try before this one
    warning: str = ""  # trouble that no later try would mend


def catch_up(address: Address, store: Store, configuration: Config, *, at_once: bool = False) -> Outcome:
    """Send an address what it is owed. With `at_once`, a digest does not wait for its time.

    The place moves only once the message is out, so a crash repeats a message rather than losing it.
    """
    with places.locked(store, address):
        now, saved = time.time(), places.read(store, address.key)
        place = saved or places.first(store, configuration.path.stat().st_mtime, now)
        if address.cron and not place.digest_time:  # the wait for its first digest starts now
            place = place._replace(digest_time=now)
        if place != saved:
            places.write(store, address, place)
        end = Position(store.journal.last_revision(), events.size(store.folder), now if address.cron else 0)
        outcome, after = Outcome(last_error=place.error), place
        for start in place.positions():
            if not at_once and places.due(start, address, configuration.settings["timezone"], now) > now:
                continue
            sent, reached = Outcome(), set[str]()
            if owed := backlog.between(start, end, place, address, store, configuration.privacy):
                places.write(store, address, after)  # if this fails, each run would repeat the message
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
    sender = None
    try:
        sender = Sender(address.to, is_meant)
        subject = _send(sender, owed, store, configuration, is_digest=bool(address.cron))
    except Failure as failure:
        return Outcome(error=str(failure)), sender.reached if sender else set()
    return Outcome(subject, warning=sender.warning), sender.reached


def _send(sender: Sender, owed: Backlog, store: Store, configuration: Config, *, is_digest: bool) -> str:
    """Word a message and send it, shorter each time that the service refuses it. Returns its subject."""
    timezone, base_url = configuration.settings["timezone"], website.serving(configuration.top)["base_url"]
    news = digest.joined(owed.news, store, timezone) if is_digest else owed.news
    parts = [list(lines) for _, lines in groupby(news, lambda line: line["track"])] if is_digest else [news]
    grouped = [group for part in parts for group in groups.of_news(part, store)]
    private = configuration.privacy
    hidden = {line["track"] for line in news if private.get(line["track"], line.get("private"))}
    subject, troubles = message.subject(news, owed.troubles), groups.of_events(owed.troubles)
    failing = any(event["event"] == "failed" for event in owed.troubles)
    lines = {line["revision"]: line for line in news}
    excerpt = cache(lambda revision: versions.excerpt_of(store, lines[revision]))  # a message may be worded many times
    view = message.View(sender.room(subject), timezone, base_url, hidden, is_digest, owed.quiet, excerpt)
    if sender.takes_html:
        html = mail.html(message.paragraphs(grouped, troubles, view), excerpt)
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
