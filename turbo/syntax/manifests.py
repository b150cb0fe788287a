"""The files that a deps track can read, told by their names."""

import re

KNOWN = (
    "go.mod",
    "package.json",
    "package-lock.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "pyproject.toml",
    "requirements.txt",
    "uv.lock",
    "poetry.lock",
    "pylock.toml",
    "Cargo.toml",
    "Cargo.lock",
)

_BY_NAME = {name.lower(): name for name in KNOWN} | {"npm-shrinkwrap.json": "package-lock.json"}
_REQUIREMENTS = re.compile(r"(?:requirements|constraints)[^/]*\.(?:txt|in)$|(?:^|/)requirements/[^/]*\.(?:txt|in)$")


def manifest_kind(path: str) -> str | None:
    """Return the one of KNOWN whose format the file has: `requirements/dev.txt` is a `requirements.txt`."""
    name = path.lower().rpartition("/")[2]
    if _REQUIREMENTS.search(path.lower()):
        return "requirements.txt"
    if re.fullmatch(r"pylock\.[^.]+\.toml", name):
        return "pylock.toml"
    # A module proxy serves go.mod as v1.2.3.mod, and `go -modfile` takes any such name.
    return "go.mod" if name.endswith(".mod") else _BY_NAME.get(name)
