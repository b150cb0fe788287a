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
    named: frozenset[str]
    all_public: bool

    def wants(self, item: Line | Event, private: Mapping[str, bool]) -> bool:
        """`item` is a journal line or an event; `private` covers the tracks that are configured now."""
        name = item["track"]
        return name in self.named or (self.all_public and not private.get(name, item.get("private", False)))


def of(entries: Sequence[AddressSettings]) -> list[Address]:
    """Entries with one address are joined, since it gets one message a run."""
    addresses: dict[str, Address] = {}
    alike = Counter[str]()
    for number, entry in enumerate(entries, 1):
        to = entry["to"]
        if to not in addresses:
            # Left out, a password cannot be guessed from the key, and mending a wrong one keeps the place.
            plain = _PASSWORD.sub(r"\1\2", to)
            alike[plain] += 1
            addresses[to] = Address(
                to, f"address {number}", digests.short(plain, str(alike[plain])), frozenset(), False
            )
        known = addresses[to]
        addresses[to] = known._replace(
            named=known.named.union(entry.get("tracks", ())), all_public=known.all_public or "tracks" not in entry
        )
    return list(addresses.values())
