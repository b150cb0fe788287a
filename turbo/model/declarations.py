"""One name of a Go package's API, and how it travels as a unit from the converter to the comparison."""

from typing import NamedTuple, cast

from turbo.model.units import Unit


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
    fields = declaration._asdict() | {
        "kind": "declaration",
        "keyword": declaration.kind,
        "traits": [*declaration.traits],
    }
    return cast(Unit, {name: value for name, value in fields.items() if value})


def from_unit(unit: Unit) -> Declaration:
    return Declaration(
        unit.get("keyword", ""),
        unit.get("name", ""),
        unit.get("owner", ""),
        unit.get("written", ""),
        unit.get("meaning", ""),
        unit.get("doc", ""),
        tuple(unit.get("traits", ())),
    )


def is_exported(name: str) -> bool:
    return name[:1].isupper()
