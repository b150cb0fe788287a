"""What a request works with: the configuration as it is now, and what the server keeps between requests."""

import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from flask import abort, g, request

from turbo.config import Config, website
from turbo.model.journal_lines import Line
from turbo.model.places import Places
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.publish.feeds.catalog import KEYS, NAMING_KEYS, Catalog, Selection
from turbo.publish.feeds.entries import Feeds
from turbo.publish.web.glances import Glances
from turbo.publish.web.guards import Rate
from turbo.publish.web.looks import Looks
from turbo.system.errors import Failure

MOST_FILTERS = 50
_REMEMBERED = 10_000  # feeds, for their Last-Modified


class Helpers(NamedTuple):
    """What needs packages that this one may not import."""

    configuration: Callable[[], Config]  # gives the same object until something changes
    is_broken: Callable[[], bool]  # whether the file has a mistake, so that an earlier version is in force
    refuse_private: Callable[[str], None]  # raises Failure
    look: Callable[[Track, Places], Source]  # reads and converts an address; raises Failure if it cannot even try
    keep: Callable[[Track, Source, Places], None]  # stores what was looked at as a run of the track
    held: Callable[[Track, str, Places], Source]  # converts the held answer of a source; raises Failure like `look`


class View:
    """All that depends on the configuration."""

    def __init__(self, configuration: Config) -> None:
        self.catalog, self.serve = Catalog(configuration), website.serving(configuration.top)
        self.feeds, self.glances = Feeds(self.catalog), Glances(self.catalog)
        self.looks = Looks(self.catalog.store.folder)


class Site:
    def __init__(self, helpers: Helpers) -> None:
        self.helpers = helpers
        self.adds, self.new_users, self.previews = Rate(), Rate(), Rate()
        self.secret = os.urandom(32)  # turns a form's ticket into a private id
        self._lock = threading.Lock()
        self._modified: OrderedDict[str, tuple[str, int]] = OrderedDict()
        self._view = View(helpers.configuration())

    def view(self) -> View:
        with self._lock:
            if (configuration := self.helpers.configuration()) is not self._view.catalog.configuration:
                self._view = View(configuration)
            return self._view

    def modified(self, address: str, digest: str) -> int:
        """Return when a feed was first seen as it is now.

        No entry's time will do: one may vanish, or share its second.
        """
        with self._lock:
            last, since = self._modified.pop(address, ("", 0))
            if digest != last:
                since = max(int(time.time()), since + 1)
            self._modified[address] = digest, since
            if len(self._modified) > _REMEMBERED:
                self._modified.popitem(last=False)
        return since


def site() -> Site:
    found: Site = g.site
    return found


def view() -> View:
    found: View = request.environ["turbo.view"]
    return found


def root() -> str:
    """Return the server's address as users know it, with no slash last."""
    return str(view().serve["base_url"] or request.url_root.rstrip("/"))


def selected(*first: tuple[str, str]) -> Selection:
    """Return what the request's query selects, with these pairs before its own."""
    pairs = [*first, *request.args.items(multi=True)]
    spelled = (("domain" if key == "domin" else key, value.strip()) for key, value in pairs)
    selection = Selection(tuple(dict.fromkeys((key, value) for key, value in spelled if key in KEYS and value)))
    if len(selection.pairs) > MOST_FILTERS:
        abort(400, f"An address may hold up to {MOST_FILTERS} filters.")
    named = [key for key in NAMING_KEYS if selection.values(key)]
    if named and not view().catalog.knows_any(selection):
        abort(404, f"There is no such {named[0]}.")
    return selection


def number(name: str) -> int:
    """Return a number in the request's query, or 0 if it has none."""
    written = request.args.get(name, "")
    if written and not (written.isascii() and written.isdigit() and len(written) < 12):
        abort(400, f'"{name}" must be a number.')
    return int(written or 0)


def line_at(revision: int) -> Line:
    line = view().catalog.store.journal.find(revision)
    return line if line and view().catalog.shows(line) else abort(404, "There is no such revision.")


def sentence(failure: Failure | str) -> str:
    """Return a message as a sentence. A host's name, which may come first, keeps its case."""
    text = str(failure)
    return f"{text[0].upper() + text[1:] if text.partition(' ')[0].isalpha() else text}."
