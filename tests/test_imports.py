"""Imports point one way; turbo/README.md has the picture."""

import ast
from functools import cache
from graphlib import CycleError, TopologicalSorter

import pytest

from tests.support.project import ROOT

ROWS = [
    ["system"],
    ["syntax"],
    ["model"],
    ["config"],
    ["fetch", "convert", "compare", "store"],
    ["publish"],
    ["pipeline"],
    ["features"],
    ["commands"],
]
ROW_OF = {package: number for number, row in enumerate(ROWS) for package in row}
NOT_FOR_PUBLISH = {"fetch", "convert"}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path.read_text("utf-8")
    for path in sorted((ROOT / "turbo").rglob("*.py"))
}


def names_imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import hides its package"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@cache
def modules_imported(source):
    """Our own modules, also those that a function imports when it runs."""
    ours = (name for name in names_imported(source) if name.startswith("turbo."))
    return {name if name in SOURCES else name.rpartition(".")[0] for name in ours} - {"turbo"}


def may_import(module, imported):
    upper, lower = module.split(".")[1], imported.split(".")[1]
    if upper == lower:
        return upper != "commands" or imported.startswith("turbo.commands._")
    return ROW_OF[lower] < ROW_OF[upper] and not (upper == "publish" and lower in NOT_FOR_PUBLISH)


def wrong_imports(module, source):
    return sorted(imported for imported in modules_imported(source) if not may_import(module, imported))


def cycle_in(sources):
    try:
        TopologicalSorter({module: modules_imported(source) for module, source in sources.items()}).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_each_package_imports_only_what_is_below_it():
    assert {module: wrong for module, source in SOURCES.items() if (wrong := wrong_imports(module, source))} == {}


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("turbo.model.tracks", "from turbo import config"),
        ("turbo.convert.html", "def f():\n    import turbo.store.journal"),
        ("turbo.publish.web", "from turbo.fetch.web import Web"),
        ("turbo.commands.add", "from turbo.commands import preview"),
    ],
)
def test_a_wrong_import_is_found(module, source):
    assert wrong_imports(module, source)


def test_no_imports_form_a_cycle():
    assert cycle_in(SOURCES) is None


def test_a_cycle_is_found():
    assert cycle_in(SOURCES | {"turbo.model.places": "def f():\n    from turbo import config"})


def test_every_module_is_in_a_package():
    assert [path.name for path in (ROOT / "turbo").glob("*.py")] == ["__init__.py"]


def test_every_command_has_a_stub():
    stubs = {name for stub in (ROOT / "bin").glob("turbo-*") for name in names_imported(stub.read_text())}
    commands = {f"turbo.commands._start.{path.stem}" for path in (ROOT / "turbo/commands").glob("[!_]*.py")}
    assert commands - stubs == set()


def test_html2text_stays_in_one_module():
    users = [module for module, source in SOURCES.items() if "html2text" in map(top_name, names_imported(source))]
    assert users == ["turbo.convert.markdown"]


def top_name(name):
    return name.partition(".")[0]
