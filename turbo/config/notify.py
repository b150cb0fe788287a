"""The entries of `notify`. No message here repeats an address, since most hold a secret."""

import re
from typing import cast

from yaml import Node, ScalarNode

from turbo.config import values
from turbo.config.values import Mistake
from turbo.model.settings import AddressSettings


def read(node: Node) -> list[AddressSettings]:
    return [] if values.is_empty(node) else values.each(_entry)(node)


def _entry(node: Node) -> AddressSettings:
    if isinstance(node, ScalarNode):
        return {"to": _address(node)}
    for name, (key, _) in values.pairs(node).items():
        if not re.fullmatch(r"[A-Za-z_ -]+", name):
            raise Mistake(key, 'part of an address stands where a key should; write to: "ADDRESS", with the quotes')
    readers: dict[str, values.Reader] = {"to": _address, "tracks": values.track_names, "cron": values.cron}
    return cast(AddressSettings, values.section(node, readers, ("to",)))


def _address(node: Node) -> str:
    address = values.text(node).strip()
    if not re.match(r"[A-Za-z][A-Za-z0-9+.-]*://|\$\{", address):
        raise Mistake(node, "this is no Apprise address; write it like mailtos://user:${PASSWORD}@example.com")
    return address
