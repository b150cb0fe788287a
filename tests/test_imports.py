"""Imports point one way; turbo/README.md has the picture."""

import ast

import pytest

from tests.support.project import ROOT

MAY_IMPORT = {
    "commands": {"publish", "compare", "convert", "fetch", "store"},
    "publish": {"store", "compare"},
    "compare": set(),
    "convert": set(),
    "fetch": set(),
    "store": set(),
    "base": set(),
}
SOURCES = sorted((ROOT / "turbo").rglob("*.py"))


def layer(module):
    name = [*module.split("."), ""][1]
    return name if name in MAY_IMPORT else "base"


def imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import hides its layer"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def wrong_imports(module, source):
    allowed = {"base", layer(module), *MAY_IMPORT[layer(module)]}
    return [name for name in imported(source) if name.startswith("turbo.") and layer(name) not in allowed]


def test_each_package_imports_only_what_is_below_it():
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text("utf-8") for path in SOURCES}
    assert {module: wrong for module, source in modules.items() if (wrong := wrong_imports(module, source))} == {}


@pytest.mark.parametrize("source", ["from turbo import store", "def f():\n    import turbo.store.journal"])
def test_an_upward_import_is_found(source):
    assert wrong_imports("turbo.convert.html", source)


def test_html2text_stays_in_one_module():
    users = [path.name for path in SOURCES if any(name.startswith("html2text") for name in imported(path.read_bytes()))]
    assert users == ["markdown.py"]
