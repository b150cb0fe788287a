"""Where the configuration, the state folder and out/ are: a flag, then the environment, then turbo.yaml."""

import os
from pathlib import Path
from typing import NamedTuple


class Places(NamedTuple):
    state: Path
    out: Path


def config_path(flag: str | None) -> Path:
    return Path(flag or os.environ.get("TURBO_CONFIG") or "turbo.yaml")


def has_config(flag: str | None) -> bool:
    """A file that was asked for by name counts even when it is missing, so that its absence is reported."""
    return bool(flag or os.environ.get("TURBO_CONFIG")) or config_path(None).exists()


def overridden(folder: Path, state: str = ".turbo", out: str = "out") -> Places:
    def place(variable: str, written: str) -> Path:
        return Path(os.path.abspath(os.environ.get(variable) or folder / os.path.expanduser(written)))

    return Places(place("TURBO_STATE", state), place("TURBO_OUT", out))
