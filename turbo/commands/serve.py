"""Serve the timeline, the diffs, the feeds, and the page on which people add URLs."""

import logging
import os
import re
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from typing import NoReturn

from turbo.commands._arguments import Parser
from turbo.config import Config, check_selectors
from turbo.features.add.web_preview import Previews, refuse_private
from turbo.pipeline import track_choice
from turbo.publish.web import app
from turbo.publish.web.guards import names_this_machine
from turbo.publish.web.site import Helpers
from turbo.system.errors import Fatal
from turbo.system.messages import cause_of, complain
from turbo.system.programs import sibling

_THREADS, _CONNECTIONS = 12, 500
_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def main() -> int:
    from waitress.server import create_server

    parser = Parser(__doc__)
    parser.add_argument("--listen", default="127.0.0.1:8080", metavar="HOST:PORT", help="port 0 takes a free one")
    parser.flag("--run", "also run the tracks when they are due")
    options = parser.parse()
    configuration, previews = _Watched(options.config), Previews()
    listener = _listen(options.listen)
    host, port = listener.getsockname()[:2]
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    loopback = host.startswith("127.") or host == "::1"
    local = loopback and names_this_machine(options.listen if ":" in options.listen.strip(":") else address)
    helpers = Helpers(
        configuration.present, configuration.is_broken, refuse_private, previews.look, previews.keep, previews.held
    )
    application = app.application(helpers, local=local)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # that requests wait their turn is no trouble
    server = create_server(
        application,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        max_request_header_size=32 << 10,
        max_request_body_size=4 << 20,
        ident="turbo",
    )
    runner, died = None, threading.Event()
    try:
        for number in _SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup is respected
                signal.signal(number, lambda *_: _stop(previews))
        if options.run:
            command = [sibling("turbo-run"), "--config", str(configuration.present().path)]
            runner = subprocess.Popen(command, stdin=subprocess.DEVNULL)
            threading.Thread(target=_outlive, args=(runner, died), daemon=True).start()
        print(f"Listening on http://{address}/", flush=True)
        server.run()
    except SystemExit:
        pass
    finally:
        failed = died.is_set()
        if runner:
            runner.terminate()
            runner.wait()
    if failed and runner and runner.returncode:
        complain(f"turbo-run ended with status {runner.returncode}, so the server ends too")
        return 2 if runner.returncode == 2 else 1
    return 0


def _stop(previews: Previews) -> NoReturn:
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    previews.stop()
    raise SystemExit  # waitress takes this as the sign to finish the requests that it has begun


def _outlive(runner: subprocess.Popen[bytes], died: threading.Event) -> None:
    """End the server when turbo-run ends.

    Pages that look alive while nothing is fetched would hide the failure from whatever restarts the server.
    """
    runner.wait()
    died.set()
    os.kill(os.getpid(), signal.SIGTERM)


def _listen(written: str) -> socket.socket:
    found = re.fullmatch(r"(?:(\[[^\]]+\]|[^:]*):)?([0-9]{1,5})", written)
    if not found or int(found[2]) > 65535:
        raise Fatal(f"--listen {written} is no address; write it like 127.0.0.1:8080")
    host = (found[1] or "127.0.0.1").strip("[]")
    try:
        return socket.create_server((host, int(found[2])), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = cause_of(error).partition(" (while")[0]
        raise Fatal(f"cannot listen on {written}: {cause}; --listen names another address") from None


class _Watched:
    """The configuration as it is now, or as it was before a broken edit."""

    def __init__(self, flag: str | None) -> None:
        self._flag, self._configuration = flag, track_choice.load(flag)
        self._stamp: object = None
        self._broken = ""
        self._lock = threading.Lock()

    def present(self) -> Config:
        with self._lock:
            if (stamp := track_choice.stamp(self._configuration)) != self._stamp:
                self._reload()
                self._stamp = stamp
            return self._configuration

    def is_broken(self) -> bool:
        return bool(self._broken)

    def _reload(self) -> None:
        try:
            self._configuration = track_choice.load(self._flag)
            check_selectors(self._configuration)  # runs refuse a file with a bad one
            self._broken = ""
        except Fatal as error:
            if str(error) != self._broken:
                complain(f"{error}; the last good configuration stays in force")
            self._broken = str(error)
            with suppress(OSError):  # a run may have met a later version, in which more tracks were private
                self._configuration = track_choice.with_private(track_choice.with_added(self._configuration), {})
