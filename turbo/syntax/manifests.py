"""The files that a deps track can read, told by their names."""

import re

KNOWN = (
    "go.mod",
    "package.json",
    "package-lock.json",
    "pyproject.toml",
    "requirements.txt",
    "uv.lock",
    "poetry.lock",
    "Cargo.toml",
    "Cargo.lock",
)

_BY_NAME = {name.lower(): name for name in KNOWN} | {"npm-shrinkwrap.json": "package-lock.json"}
_REQUIREMENTS = re.compile(r".*(?:requirements|constraints).*\.(?:txt|in)")


def manifest_kind(file_name: str) -> str | None:
    """The one of KNOWN whose format the file has: `requirements-dev.txt` is a `requirements.txt`."""
    name = file_name.lower()
    if _REQUIREMENTS.fullmatch(name):
        return "requirements.txt"
    # A module proxy serves go.mod as v1.2.3.mod, and `go -modfile` takes any such name.
    return "go.mod" if name.endswith(".mod") else _BY_NAME.get(name)
