"""The application: its routes, and what holds for every request and every answer."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, abort, g, render_template, request
from werkzeug.exceptions import HTTPException, InternalServerError, NotFound, RequestEntityTooLarge

from turbo.publish.web import (
    accounts,
    add_routes,
    drawing,
    feed_routes,
    guards,
    history_routes,
    paging,
    track_routes,
    value_routes,
)
from turbo.publish.web.site import Helpers, Site, view
from turbo.syntax import urls
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import cause_of, complain

MAX_REQUEST = 16 << 10
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self';"
    " base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_UNREADABLE = "The history cannot be read or written just now; the server's log says why."
_WORDINGS = {
    NotFound.description: "There is no such page.",
    RequestEntityTooLarge.description: f"A request may hold up to {MAX_REQUEST >> 10} KB.",
}


class _Response(Response):
    def set_data(self, value: bytes | str) -> None:
        """Encode the body leniently, since a title that came from JSON may hold half a surrogate pair."""
        super().set_data(value.encode("utf-8", "replace") if isinstance(value, str) else value)


def application(helpers: Helpers, *, local: bool = False) -> WSGIApplication:
    """Make the application. `local` says that only this machine can connect."""
    site, app = Site(helpers), Flask(__name__)
    app.response_class = _Response
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    app.url_map.merge_slashes = False
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(drawing.FILTERS)
    app.jinja_env.globals.update(view=view, changed=paging.changed, is_broken=helpers.is_broken)
    for module in (history_routes, value_routes, track_routes, feed_routes, add_routes, accounts):
        app.register_blueprint(module.routes)
    app.before_request(lambda: _admit(site, local))
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _refusal)
    for kind in (OSError, Failure):
        app.register_error_handler(kind, _trouble)
    routes = app.url_map.bind("")

    def serve(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        try:
            environ["turbo.view"] = present = site.view()
        except (OSError, Fatal) as error:
            complain(cause_of(error))
            return InternalServerError(_UNREADABLE)(environ, start)
        # A proxy may pass the prefix on or take it off.
        prefix = environ["SCRIPT_NAME"] = unquote(urls.path_of(present.serve["base_url"]), "latin-1")
        path = environ["PATH_INFO"]
        rest = path.removeprefix(prefix) or "/"
        if f"{path}/".startswith(f"{prefix}/") and any(routes.test(rest, method) for method in ("GET", "POST")):
            environ["PATH_INFO"] = rest
        return app(environ, start)

    return serve


def _admit(site: Site, local: bool) -> None:
    g.site, serve = site, view().serve
    if local and not serve["base_url"] and not guards.names_this_machine(request.host):
        abort(421, "This server answers to localhost only. Behind a proxy, set base_url under serve in turbo.yaml.")
    if request.method == "POST" and guards.is_from_elsewhere(request.headers.get, request.host, serve["base_url"]):
        abort(403, "Another site's page sent this request, so nothing was done.")


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refusal(error: HTTPException) -> Any:
    message = _WORDINGS.get(error.description or "", error.description)
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    return render_template("refusal.html", title=error.name, message=message), error.code, headers


def _trouble(error: Exception) -> Any:
    """Log an error, and answer without its cause, which may name a file that is not for visitors."""
    complain(request.path, cause_of(error))
    return _refusal(InternalServerError(_UNREADABLE))
