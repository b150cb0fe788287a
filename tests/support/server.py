"""A real `turbo serve`, and clients for it."""

import feedparser
import lxml.html
import requests

from tests.support.installation import installed_wheel
from tests.support.project import PATIENCE, ROOT


class Client(requests.Session):
    """Takes paths, and keeps its cookies like one browser."""

    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, url, **options):
        return super().request(method, self.url + url if url.startswith("/") else url, timeout=PATIENCE, **options)

    def page(self, path, status=200, **params):
        answer = self.get(path, params=params)
        assert answer.status_code == status, answer.text
        return lxml.html.fromstring(answer.text)

    def feed(self, path):
        answer = self.get(path)
        assert answer.status_code == 200, answer.text
        return parsed(answer.content, response_headers={"content-type": answer.headers["Content-Type"]})

    def add(self, url, **options):
        return self.post("/add", data={"url": url}, **options)


def serve(project, *flags, home=None):
    """Start the server of an installed package, by default the wheel's. The client's `process` is the server."""
    process = project.start((home or installed_wheel()) / "bin/turbo", "serve", "--listen", "127.0.0.1:0", *flags)
    said = process.stdout.readline()
    assert said.startswith("Listening on "), process.stderr.read()
    client = Client(said.split()[-1].rstrip("/"))
    client.process = process
    return client


def use_own_names(project):
    """Let the project's commands resolve the names below .test to loopback, and no others. No resolver is asked."""
    project.env["PYTHONPATH"] = str(ROOT / "tests/support/resolver")


def parsed(data, **options):
    feed = feedparser.parse(data, **options)
    assert not feed.bozo, feed.bozo_exception
    assert feed.version == "atom10"
    return feed


def texts(tree, selector):
    return [" ".join(element.text_content().split()) for element in tree.cssselect(selector)]
