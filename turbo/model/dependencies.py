"""One dependency of a project, and how it travels as a unit from the converter to the comparison."""

from typing import NamedTuple

from turbo.model.units import Unit


class Dependency(NamedTuple):
    name: str
    version: str  # or whatever else the project asks for; it may be empty
    section: str  # the group that lists it


def as_unit(dependency: Dependency) -> Unit:
    unit = Unit(kind="dependency", name=dependency.name, section=dependency.section)
    if dependency.version:
        unit["version"] = dependency.version
    return unit


def from_unit(unit: Unit) -> Dependency:
    return Dependency(unit.get("name", ""), unit.get("version", ""), unit.get("section", ""))


def page_order(dependency: Dependency) -> tuple[str, ...]:
    return dependency.section.lower(), dependency.section, dependency.name, dependency.version
