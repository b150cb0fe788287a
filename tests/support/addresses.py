"""A webhook on loopback, and what the tests of messages share."""

import json

from tests.support.site import html


class Hook:
    def __init__(self, site, path):
        self.site, self.path, self.to = site, path, f"json://{site.host}{path}"
        self.answer(200)

    def answer(self, status):
        self.site.serve(self.path, status=status)

    def got(self):
        return [json.loads(one.body) for one in self.site.requests if one.path == self.path and one.status == 200]


def terms(site, days, path="/terms"):
    return site.serve(path, html("<h2>Termination</h2>", f"Give notice {days} days ahead."))


def age_digests(project, seconds):
    """Make each address's last digest seem that much older."""
    for path in (project.state / "notify").iterdir():
        place = json.loads(path.read_text())
        path.write_text(json.dumps(place | {"digest_time": place["digest_time"] - seconds}))
