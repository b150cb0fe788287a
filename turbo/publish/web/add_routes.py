"""Adding a URL, and leaving it again."""

import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, stream_template, url_for
from markupsafe import Markup
from werkzeug.exceptions import TooManyRequests

from turbo.config import website
from turbo.model import records, tracks
from turbo.model.pages import version_of
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.publish.web import accounts, reading
from turbo.publish.web.guards import Rate
from turbo.publish.web.normal_form import are_twins, dropped_parameters, is_front_page, normal_url
from turbo.publish.web.site import sentence, site, view
from turbo.store import events
from turbo.store.history import Query
from turbo.store.users import Added, Start
from turbo.syntax import urls
from turbo.syntax.manifests import manifest_kind
from turbo.system.errors import Failure

routes = Blueprint("adding", __name__)
routes.after_request(accounts.unkept)

PREVIEW_BLOCKS = 80
# A url track would take a feed or a sitemap for raw XML, and leave a packed file packed.
_NEEDS_ANOTHER_KIND = re.compile(r"(?i)(?<![a-z])(?:feeds?|rss|atom|rdf|xml|sitemaps?|gz)(?![a-z])")
_SIGNATURE = re.compile(r"(?i)signature|^(?:sig|token|__token__|hdnts|md5|hmac)$")  # a parameter that signs an address


@routes.before_request
def writable() -> None:
    if not view().serve["add"]:
        abort(403, "This server is read-only: URLs cannot be added or removed here.")


@routes.get("/add")
def preview() -> Any:
    """Show what turbo reads at an address now. The page's top is sent at once, since politeness makes reading slow."""
    written = request.args.get("url", "")
    if not written.strip():
        return _form("")
    try:
        url = _allowed(normal_url(written))
    except Failure as failure:
        return _form(written, sentence(failure)), 400
    return _shown(written, url, lambda: _look(url))


def _shown(written: str, asked: str, look: Callable[[], tuple[str, Source]], is_stale: bool = False) -> Iterator[bytes]:
    page = stream_template(
        "reading.html", written=written, asked=asked, is_stale=is_stale, preview=lambda: _preview(written, *look())
    )
    return (part.encode("utf-8", "replace") for part in page)


def _preview(written: str, url: str, source: Source) -> Markup:
    end = _end_of(url, source.get("url"))
    user, pages, code = accounts.visitor().user, source.get("pages", []), source.get("code", "")
    dropped, part = dropped_parameters(written), None
    if pages:
        version = version_of(pages[0])
        part = reading.of_version(version, reading.own_links(version, pages[0].get("source", url)), 0, PREVIEW_BLOCKS)
    may_lack_https = url.startswith("https:") and code in ("unreachable", "too-slow")
    page = render_template(
        "preview.html",
        written=written,
        redirected=end if end != normal_url(written) else "",
        is_front_page=is_front_page(end) and not is_front_page(url),
        url=url,
        source=source,
        pages=pages,
        part=part,
        mine=any(one.url == url and user in one.users for one in view().catalog.added),
        dropped=dropped,
        needs_signature=code in ("bad-request", "refused", "not-found") and any(map(_SIGNATURE.search, dropped)),
        without_tls=may_lack_https and url.replace("https:", "http:", 1),
        can_be_added=_can_be_added(source),
        ticket=secrets.token_hex(accounts.TICKET_LENGTH),
    )
    return Markup(page)


@routes.post("/add")
def add() -> Any:
    """Track a URL. What its preview showed becomes the baseline, so an edit before the first run is news."""
    written, users, serve = request.form.get("url", ""), view().catalog.users, view().serve
    seen = request.form.get("seen", "")
    try:
        url = normal_url(written)
        _count(site().adds, serve["adds_per_minute"], "URLs")
        url, source = _seen(_allowed(url), seen)
        if source and not _can_be_added(source):
            raise Failure(source["error"])
    except Failure as failure:
        return _form(written, sentence(failure)), 400
    if source and seen not in ("", source.get("digest")):  # the version that the user saw is no longer kept
        return _shown(written, url, lambda: (url, source), is_stale=True), 409
    try:
        private_id, user = _account()
        kind = source["kind"] if source and "pages" in source else ""
        added = users.add(user, url, serve["max_urls"], kind, lambda added: _start(added, user, source))
    except Failure as failure:
        return _form(written, sentence(failure)), 403
    trimmed = "yes" if dropped_parameters(written) else None
    return accounts.remembering(redirect(url_for("accounts.me", added=added.track, trimmed=trimmed), 303), private_id)


@routes.post("/remove")
def remove() -> Any:
    """Stop tracking a URL. The answer has no list, so the second half of a double click finds no other button."""
    user, users = accounts.visitor().user or abort(403, "This browser has no account here."), view().catalog.users
    with suppress(Failure):  # nobody can be tracking it
        url = normal_url(request.form.get("url", ""))
        users.remove(user, url)
        if left := next((one for one in users.ever_added() if one.url == url), None):
            return redirect(url_for("accounts.me", stopped=left.track), 303)
    return redirect(url_for("accounts.me"), 303)


def _start(added: Added, user: str, source: Source | None) -> Start:
    """Store what a user saw, be it a page or that there is none yet. Returns where that user's feed starts."""
    catalog = view().catalog
    is_page = source and "pages" in source and source["kind"] == added.kind
    if source and (is_page or (source["outcome"] == "missing" and not added.users)):
        site().helpers.keep(_track(added), source, catalog.configuration.places)
    if user in added.starts and "ticket" not in request.form:  # "Undo" brings the feed back as it was
        return added.starts[user]
    lines = catalog.history.find(Query(tracks=[added.track]))
    seen = (line["revision"] for line in lines if not source or line["time"] <= source["time"])
    return Start(next(seen, 0), events.size(catalog.store.folder))


def _form(written: str, refusal: str = "") -> str:
    return render_template("add.html", written=written, refusal=refusal, bookmarklet=accounts.bookmarklet())


def _allowed(url: str) -> str:
    if not view().serve["allow_private"]:
        site().helpers.refuse_private(url)
    return url


def _can_be_added(source: Source) -> bool:
    """Whether the address may be tracked despite its error. Most errors may pass, but a sitemap stays one."""
    return source.get("code") != "too-many-pages"


def _count(rate: Rate, most: int, what: str) -> None:
    if not rate.allows(most, time.monotonic()):
        raise TooManyRequests(f"This server takes up to {most} {what} a minute. Try again in a minute.", retry_after=60)


def _account() -> tuple[str, str]:
    """Return the private and the public id of this browser's account, which is made if it has none."""
    if (present := accounts.visitor()).user:
        return present
    _count(site().new_users, view().serve["users_per_minute"], "new users")
    private_id = accounts.private_id_for(request.form.get("ticket", ""))
    return view().catalog.users.create(view().serve["max_users"], private_id)


def _track(added: Added) -> Track:
    configuration = view().catalog.configuration
    return website.added_track(added.track, added.kind, added.url, configuration.settings, configuration.top)


def _seen(url: str, digest: str) -> tuple[str, Source | None]:
    """Return the URL to track, and its preview.

    A program may add a URL without a preview. That costs no request, unless only the answer can say what to track.
    """
    if source := view().looks.find(url, digest):
        return url, source
    twins = [one.url for one in view().catalog.added if are_twins(one.url, url)]
    may_be_no_page = _NEEDS_ANOTHER_KIND.search(url) or manifest_kind(urls.path_of(url).rpartition("/")[2])
    return _look(url) if url not in twins and (digest or twins or may_be_no_page) else (url, None)


def _look(url: str) -> tuple[str, Source]:
    """Read a URL now. Returns the URL under which its page is to be tracked, and the source."""
    source = _read(url)
    if not any(one.url == url for one in view().catalog.added):
        end = _end_of(url, source.get("url"))
        sharing = (one.url for one in view().catalog.added if are_twins(one.url, end) and _leads_to(one, end))
        # Any other redirect may lead elsewhere tomorrow, as /latest does.
        url = next(sharing, end) if are_twins(url, end) else url
    view().looks.put(url, source)
    return url, source


def _read(url: str) -> Source:
    track = _track(Added(f"{tracks.ADDED}preview", url, []))
    try:
        if not site().previews.allows(view().serve["adds_per_minute"], time.monotonic()):
            raise Failure("the server has made as many previews as it does in a minute", code="busy")
        return site().helpers.look(track, view().catalog.configuration.places)
    except Failure as failure:
        return records.failed(records.source(track, url), failure)


def _leads_to(added: Added, end: str) -> bool:
    """Whether a tracked URL is this one, or redirects to it."""
    if added.url == end:
        return True
    known = view().catalog.store.load(added.track).sources.get(added.url, {})
    return _end_of(added.url, known.get("url") or _read(added.url).get("url")) == end


def _end_of(url: str, after_redirects: str | None) -> str:
    with suppress(Failure):
        return normal_url(after_redirects or url)
    return url
