"""What every converter is handed."""

from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from turbo.syntax.encoding import decode_as
from turbo.syntax.media_types import media_type
from turbo.syntax.urls import is_web, path_of


class Rules(NamedTuple):
    """The track's keys that shape a page."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    ignore_text: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    quiet: bool = True
    encoding: str = ""


class Body(NamedTuple):
    data: bytes
    url: str = ""  # where the bytes came from: an address after redirects, or a local path
    content_type: str = ""  # the header as sent, with its charset; empty for a local file
    rules: Rules = Rules()
    time: datetime | None = None  # of the fetch, in the track's time zone
    asked: str = ""  # the address that was asked for, before any redirect
    accepted: bool = False  # the user has said that this is the page, though it looks like a wall

    @property
    def media_type(self) -> str:
        return media_type(self.content_type)

    @property
    def name(self) -> str:
        """The file name at the end of the address."""
        return PurePosixPath(unquote(path_of(self.url)) if is_web(self.url) else self.url).name

    @property
    def suffix(self) -> str:
        """The ending of the file's name. That of `prices.csv.gz` is `.csv` once the data has been unpacked."""
        name = self.name.lower()
        return PurePosixPath(name if self.data.startswith(b"\x1f\x8b") else name.removesuffix(".gz")).suffix

    def recoded(self) -> "Body":
        """Apply the track's `encoding`: return the text in UTF-8 and labelled so, which every converter obeys.

        A file that is no text stays as it is, since a sitemap may list PDFs and images beside its pages.
        """
        label, start = self.rules.encoding, self.data[:1024]
        if not label or start.startswith(b"PK\3\4") or b"%PDF-" in start or "\0" in decode_as(start, label):
            return self
        data, content_type = decode_as(self.data, label).encode(), f"{self.media_type}; charset=utf-8"
        return self._replace(data=data, content_type=content_type, rules=self.rules._replace(encoding=""))
