"""Cargo.toml and Cargo.lock."""

from collections.abc import Iterator

from turbo.convert.deps.tables import from_toml, locked_packages, specification, string, table
from turbo.model.dependencies import Dependency
from turbo.system.errors import Failure

_KINDS = ("dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies", "build_dependencies")


def manifest(text: str) -> Iterator[Dependency]:
    document = from_toml(text)
    if not document.keys() & {"package", "workspace", "target", *_KINDS}:
        raise Failure("not a Cargo.toml: it has no [package] or [workspace]")
    for package in (table(document, "package"), table(document, "workspace", "package")):
        if isinstance(package.get("rust-version"), str):
            yield Dependency("rust", package["rust-version"], "Rust")
    paths: list[tuple[str, ...]] = [("workspace", "dependencies"), *((kind,) for kind in _KINDS)]
    paths += [("target", target, kind) for target in table(document, "target") for kind in _KINDS]
    paths += [("patch", registry) for registry in table(document, "patch")]
    for path in paths:
        section = ".".join(key.replace("_", "-") if key in _KINDS else key for key in path)
        for name, wanted in table(document, *path).items():
            yield Dependency(f"patch {name}" if path[0] == "patch" else name, specification(wanted, name), section)
    for name, wanted in table(document, "replace").items():
        yield Dependency(f"replace {name}", specification(wanted, name), "replace")


def lock(text: str) -> Iterator[Dependency]:
    for package in locked_packages(from_toml(text)):
        name = package["name"]
        version, source = string(package.get("version", ""), name), string(package.get("source", ""), name)
        yield Dependency(name, f"{version} ({source})" if source.startswith("git+") else version, "locked packages")
