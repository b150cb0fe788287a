"""A real web server on loopback, whose answers a test sets."""

import socket
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    headers: dict  # by lower-case name
    body: bytes
    at: float
    status: int = 0


def html(*paragraphs, title="Terms"):
    body = "".join(text if text.startswith("<") else f"<p>{text}</p>" for text in paragraphs)
    return f"<!doctype html><html><head><title>{title}</title></head><body><main>{body}</main></body></html>"


class Site:
    """`answers` maps a path to an Answer, or to a function that takes the handler and returns one or writes itself."""

    def __init__(self, address="127.0.0.1", tls=None):
        self.answers = {}
        self.requests = []
        self.on_connection = None  # a function that takes the handler, and speaks in place of HTTP
        self.closing = threading.Event()
        self._address, self._tls = address, tls
        self._listen(0)

    def _listen(self, port):
        self._server = _Server((self._address, port), _Handler)
        self._server.site = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"{self._address}:{self.port}"
        self.url = f"{'https' if self._tls else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def move_to(self, port):
        """Listen on that port instead. Returns whether it was free."""
        before = self._server
        try:
            self._listen(port)
        except OSError:
            return False
        before.shutdown()
        before.server_close()
        return True

    def serve(self, path, body="", status=200, content_type="text/html; charset=utf-8", **headers):
        """Returns the URL. Underscores in a header's name stand for hyphens."""
        sent = {name.replace("_", "-"): value for name, value in headers.items()}
        sent |= {"Content-Type": content_type} if content_type else {}
        self.answers[path] = Answer(body.encode() if isinstance(body, str) else body, status, sent)
        return self.url + path

    def hold(self, path):
        """Make the path's present answer wait. Returns two events: it was asked for, and it may go out."""
        asked, released, answer = threading.Event(), threading.Event(), self.answers[path]

        def waiting(_):
            asked.set()
            while not released.wait(0.05) and not self.closing.is_set():
                pass
            return answer

        self.answers[path] = waiting
        return asked, released

    def paths(self):
        return [request.path for request in self.requests if request.path != "/robots.txt"]

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False

    def server_bind(self):
        """Without the look-up of its own name that HTTPServer makes."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # closed connections linger on a port
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, *_):
        """Clients hang up on bodies that they refuse."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def handle(self):
        (self.server.site.on_connection or BaseHTTPRequestHandler.handle)(self)

    def respond(self):
        site = self.server.site
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        self.asked = Request(self.command, self.path, headers, body, time.monotonic())
        site.requests.append(self.asked)
        answer = site.answers.get(self.path) or site.answers.get(self.path.partition("?")[0] + "?*")
        if callable(answer):
            answer = answer(self)
            if answer is None:
                self.close_connection = True
                return
        self.send_answer(answer or Answer(b"Nothing here", 404, {"Content-Type": "text/plain"}))

    do_GET = do_HEAD = do_POST = do_CONNECT = do_PURGE = respond

    def send_answer(self, answer):
        offered = {name.lower(): value for name, value in answer.headers.items()}
        question, validator = "if-none-match", "etag"
        if question not in self.asked.headers:
            question, validator = "if-modified-since", "last-modified"
        valid = answer.status == 200 and self.asked.headers.get(question, object()) == offered.get(validator)
        self.asked.status = 304 if valid else answer.status
        self.send_response(self.asked.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        if not valid and "content-length" not in offered:
            self.send_header("Content-Length", str(len(answer.body)))
        self.end_headers()
        if not valid and self.command != "HEAD":
            self.wfile.write(answer.body)
        self.close_connection |= "content-length" in offered  # a length of the test's own may be a lie

    def log_message(self, *_):
        pass
