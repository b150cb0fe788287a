"""The files of one Go package to the page of its API."""

import json
from collections.abc import Iterator

from turbo.convert.body import Body
from turbo.convert.go import comments, layout, page
from turbo.convert.go.entries import Entry, entry
from turbo.convert.go.meaning import Meanings, inside
from turbo.convert.go.scope import Scope
from turbo.convert.go.types import api_types
from turbo.convert.go.values import exported_values, hidden_lengths
from turbo.convert.text import one_line
from turbo.model.declarations import Declaration, as_unit, is_exported
from turbo.model.pages import Page
from turbo.system.errors import Failure

Files = dict[str, str]  # the text of each, by its path


def convert(body: Body) -> list[Page]:
    """Return a package's page, or none for a folder that cannot be imported.

    The body is that of `fetch.gomodule.read_package`.
    """
    path, files, internal = _unpacked(body.data)
    try:
        scope = Scope(files)
        return [] if scope.name in ("", "main") else [_page(path, scope, internal)]
    except RecursionError:
        raise Failure(f"a declaration in {path} is nested too deeply") from None


def _page(path: str, scope: Scope, internal: dict[str, Files]) -> Page:
    meanings = Meanings(scope)
    entries = [*exported_values(meanings), *_functions(meanings)]
    types = api_types(meanings, {other: Meanings(Scope(files)) for other, files in internal.items()})
    entries += hidden_lengths(meanings)
    package = _package(path, scope)
    listed = [package, *sorted(entries, key=lambda found: found.declaration.name)]
    listed += [member for found in types for member in (found.entry, *found.inner, *found.methods)]
    blocks = page.blocks(package, entries, types, meanings.imports_used)
    units = [*blocks, *(as_unit(found.declaration) for found in listed)]
    return Page(title=path, text=page.markdown(blocks), shape="api", units=units)


def _unpacked(data: bytes) -> tuple[str, Files, dict[str, Files]]:
    try:
        package = json.loads(data)
    except (ValueError, RecursionError):
        package = None
    match package:
        case {"path": str(path), "files": files}:
            internal = package.get("internal", {})
            if isinstance(internal, dict) and all(map(_are_files, [files, *internal.values()])):
                return one_line(path), files, internal
    raise Failure("the body is not a Go package as turbo-fetch sends it")


def _are_files(files: object) -> bool:
    return isinstance(files, dict) and all(isinstance(source, str) for source in files.values())


def _package(path: str, scope: Scope) -> Entry:
    docs = {tuple(blocks) for blocks in map(comments.read, scope.comments) if blocks}
    ordered = sorted(docs, key=lambda blocks: (not blocks[0].words.startswith("Package "), blocks))
    traits = ("internal",) if "internal" in path.split("/") else ()
    written = f'package {scope.name} // import "{path}"'
    declaration = Declaration("package", path, "", written, written, traits=traits)
    return entry(declaration, [block for blocks in ordered for block in blocks])


def _functions(meanings: Meanings) -> Iterator[Entry]:
    for name, source in meanings.scope.functions.items():
        if is_exported(name):
            place = inside(source)
            written = f"func {name}{layout.written(source.type_parameters)}{layout.signature(source.node)}"
            meaning = f"func{meanings.constraints(source, place)}{meanings.signature(source.node, place)}"
            # As in go doc, a function that returns just one of the package's types is its constructor.
            made = {result.lstrip("[]*").partition("[")[0] for result in meanings.results(source.node, place)}
            made = set(filter(is_exported, made & meanings.scope.types.keys()))
            found = entry(Declaration("func", name, "", written, meaning), comments.read(source.above))
            yield found._replace(home=made.pop()) if len(made) == 1 else found
