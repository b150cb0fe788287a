"""One name of a Go package's API, and how it travels as a unit from the converter to the comparison."""

from collections.abc import Sequence
from typing import NamedTuple

from turbo.model.pages import Unit


class Declaration(NamedTuple):
    kind: str  # package, const, var, func, type, field, method, or embedded (in an interface)
    name: str
    owner: str = ""  # the type that a member belongs to
    written: str = ""  # as the page shows it, on one line
    meaning: str = ""  # spelled so that the same type or value reads the same; empty when it is not known
    doc: str = ""  # a digest of its comments
    # package: internal. type: alias, comparable, incomparable, sealed, implements:<a sealed interface>.
    # member: pointer (only *T has the method), inherited (the page shows it under another type).
    # embedded: flattened (its methods are declarations of their own).
    traits: tuple[str, ...] = ()

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


def as_unit(declaration: Declaration) -> Unit:
    kind, name, owner, written, meaning, doc, traits = declaration
    return Unit(f"{kind} {name}", "\n".join((written, meaning, doc, " ".join(traits))).rstrip("\n"), owner)


def from_unit(unit: Sequence[str]) -> Declaration:
    key, value, owner = unit
    kind, _, name = key.partition(" ")
    written, meaning, doc, traits, *_ = (value + "\n\n\n").split("\n")
    return Declaration(kind, name, owner, written, meaning, doc, tuple(traits.split()))


def is_exported(name: str) -> bool:
    return name[:1].isupper()
