import pytest

from turbo.syntax.manifests import KNOWN, manifest_kind

NAMES = {name: name for name in KNOWN} | {
    "cargo.toml": "Cargo.toml",
    "requirements-dev.txt": "requirements.txt",
    "test_requirements.in": "requirements.txt",
    "constraints.txt": "requirements.txt",
    "v0.61.0.mod": "go.mod",
    "npm-shrinkwrap.json": "package-lock.json",
    "go.sum": None,
    "notes.txt": None,
    "": None,
}


@pytest.mark.parametrize("name, kind", NAMES.items())
def test_a_name_tells_the_format(name, kind):
    assert manifest_kind(name) == kind
