"""The configured addresses: what each is told, and how it is named without giving it away."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from turbo.model import digests
from turbo.model.journal_lines import Event, Line
from turbo.model.settings import AddressSettings

_PASSWORD = re.compile(r"(?i)(://[^:/@]*):[^/?]*(?=@)|([?&]pass(?:word)?=)[^&]*")


class Address(NamedTuple):
    to: str  # as written; it goes to Apprise and nowhere else
    label: str  # for messages
    key: str  # for the state folder
    named: frozenset[str]  # the tracks that it lists
    all_public: bool  # it takes every track that is not private
    cron: str  # when it gets a digest; empty if it gets a message after each run

    @property
    def traits(self) -> list[str]:
        """Return the digests that identify the address after an edit, the most reliable first."""
        plain = _without_password(self.to)
        tracks = repr((sorted(self.named), self.all_public))
        return [digests.short(one) for one in (plain, plain.partition("?")[0], self.cron, tracks)]

    def wants(self, item: Line | Event, private: Mapping[str, bool]) -> bool:
        """Whether the address is to hear of a line or an event. `private` is the configuration's `privacy`."""
        name = item["track"]
        return name in self.named or (self.all_public and not private.get(name, item.get("private", False)))


def of(entries: Sequence[AddressSettings]) -> list[Address]:
    """Return the addresses. Entries with one address and one `cron` are joined, since they share their messages."""
    addresses: dict[tuple[str, str], Address] = {}
    for number, entry in enumerate(entries, 1):
        to, cron = entry["to"], entry.get("cron", "")
        known = addresses.get((to, cron), Address(to, f"address {number}", "", frozenset(), False, cron))
        addresses[to, cron] = known._replace(
            named=known.named.union(entry.get("tracks", ())), all_public=known.all_public or "tracks" not in entry
        )
    alike = Counter[str]()
    # Digests are numbered first, so that an edit to the other entries never hands them a place past what waits.
    for to, cron in sorted(addresses, key=lambda pair: not pair[1]):
        plain = _without_password(to)
        alike[plain] += 1
        addresses[to, cron] = addresses[to, cron]._replace(key=digests.short(plain, str(alike[plain])))
    return list(addresses.values())


def _without_password(to: str) -> str:
    """Drop the password, so that a digest cannot reveal it and correcting it keeps the address's key."""
    return _PASSWORD.sub(r"\1\2", to)
