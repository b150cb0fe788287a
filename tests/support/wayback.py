"""The Internet Archive's list and playback, on a loopback site, with the habits of the real one."""

import base64
import gzip
import hashlib
import json
import re
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import parse_qs, urlsplit

from tests.support.site import Answer

PAGE = "https://terms.example/legal/terms"


class Wayback:
    def __init__(self, site):
        self.site, self.rows, self.cap = site, [], 150_000
        site.answers["/cdx/search/cdx?*"] = self._list

    def capture(self, timestamp, body, status=200, original=PAGE, row=(), date=None, **headers):
        """Lists it and makes it playable. Returns its path."""
        self.list(timestamp, body, original, **{"statuscode": str(status), **dict(row)})
        moment = datetime.strptime(date or timestamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        path = self.path(timestamp, original)
        self.site.serve(path, body, status, Memento_Datetime=format_datetime(moment, usegmt=True), **headers)
        return path

    def list(self, timestamp, body, original=PAGE, **more):
        digest = base64.b32encode(hashlib.sha1(body.encode() if isinstance(body, str) else body).digest()).decode()
        row = {"urlkey": "example,terms)/legal/terms", "timestamp": timestamp, "original": original}
        self.rows.append(row | {"mimetype": "text/html", "statuscode": "200", "digest": digest, "length": "-"} | more)
        return self.path(timestamp, original)

    def path(self, timestamp, original=PAGE):
        return f"/web/{timestamp}id_/{original}"

    def played(self):
        return [path[5:19] for path in self.site.paths() if path.startswith("/web/")]

    def _list(self, handler):
        query = parse_qs(urlsplit(handler.path).query)
        rows = sorted(self.rows, key=lambda row: row["timestamp"]) if query["url"] == [PAGE] else []
        for rule in query.get("filter", ()):
            name, _, pattern = rule.removeprefix("!").partition(":")
            rows = [row for row in rows if bool(re.fullmatch(pattern, row[name])) != rule.startswith("!")]
        start = int(query.get("resumeKey", ["+ 0"])[0].removeprefix("+ "))
        end = start + min(int(query["limit"][0]), self.cap)
        more, rows = end <= len(rows), rows[start:end]  # so the last part may be empty
        for rule in query.get("collapse", ()):  # afresh in each part
            name, _, length = rule.partition(":")
            keys = [row[name][: int(length or 99)] for row in rows]
            rows = [row for index, row in enumerate(rows) if not index or keys[index] != keys[index - 1]]
        fields = query["fl"][0].split(",")
        table = [fields, *([row[name] for name in fields] for row in rows)] if rows else []
        table += [[], [f"+ {end}"]] if more and "showResumeKey" in query else []
        return Answer(gzip.compress(json.dumps(table).encode()), 200, {"Content-Encoding": "gzip"})
