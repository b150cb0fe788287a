"""Handing an address's place on when its entry is edited, so that the news which waits for it is kept.

An entry has no name. So one that is new takes over from the most similar of those that have gone since the last run.
"""

from collections.abc import Sequence

from turbo.publish.notify import places
from turbo.publish.notify.addresses import Address
from turbo.publish.notify.places import Place
from turbo.store import Store, marks, paths
from turbo.system import files


def settle(store: Store, addresses: Sequence[Address]) -> None:
    """Give each edited address its place, and note the addresses as they are now."""
    present = [[address.key, *address.traits] for address in addresses]
    with files.locked(paths.lock(store.folder, "addresses")):
        if marks.read_addresses(store.folder) == present:
            return
        taken, keys = inherited(store, addresses), {address.key for address in addresses}
        # A place may be copied and then overwritten, so the copies come first: a crash in between loses nothing.
        for address in sorted(taken, key=lambda one: paths.address(store.folder, one.key).exists()):
            with places.locked(store, address):
                places.write(store, address, taken[address][1])
        try:
            marks.write_addresses(store, present)
        except OSError:
            if taken:  # otherwise no place depends on the note, and a full disk need not hold the messages back
                raise
        for key in {key for key, _ in taken.values()} - keys:
            paths.address(store.folder, key).unlink(missing_ok=True)


def inherited(store: Store, addresses: Sequence[Address]) -> dict[Address, tuple[str, Place]]:
    """Return, for each edited address, the key that it had and the place that is kept there."""
    noted = marks.read_addresses(store.folder)
    if noted is None:  # any place may be the one
        former = {key: list[str]() for key in paths.address_keys(store.folder)}
        edited = [address for address in addresses if address.key not in former]
    else:
        former = {key: traits for key, *traits in noted}
        edited = [address for address in addresses if _is_edited(address, former.get(address.key), store)]
    left = former.keys() - {address.key for address in addresses if address not in edited}
    free = {key: place for key in sorted(left) if (place := places.read(store, key))}

    def likest(address: Address) -> tuple[str, Place]:
        """Among equals this takes the hindmost, since to tell news twice is better than to lose it."""
        likeness = {key: [a == b for a, b in zip(address.traits, former[key], strict=False)] for key in free}
        return max(free.items(), key=lambda one: (likeness[one[0]], -one[1].revision))

    return {address: likest(address) for address in edited if free}


def _is_edited(address: Address, noted: list[str] | None, store: Store) -> bool:
    """An address that was left out for a while has a place of its own, to which it returns."""
    return noted != address.traits if noted else places.read(store, address.key) is None
