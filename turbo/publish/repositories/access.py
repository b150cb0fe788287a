"""Where a repository is and how to log in, with `${NAME}` read from the environment."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from turbo.config.repositories import address_of, is_remote
from turbo.model.settings import RepositorySettings
from turbo.syntax import secrets, urls
from turbo.system import files
from turbo.system.errors import Failure

TIMEOUT = 300  # seconds for one run of svn or git

_LOGIN = re.compile(r"(?i)(?:https?|svn)://([^/?#:]*)(?::([^/?#]*))?@")


class Access(NamedTuple):
    address: str  # a URL without a password, or an absolute path
    remote: bool
    username: str
    password: str
    timeout: float


def of(repository: RepositorySettings, folder: Path) -> Access:
    written, username, password = address_of(repository), "", ""
    if login := _LOGIN.match(written):  # before expanding, since a password may hold any sign
        username, password = (secrets.expand(unquote(part or "")) for part in login.groups())
        written = urls.without_login(written)
    address = secrets.expand(written)
    if login := _LOGIN.match(address):
        username, password = (unquote(part or "") for part in login.groups())
        address = urls.without_login(address)
    username = secrets.expand(repository.get("username", "")) or username
    password = secrets.expand(repository.get("password", "")) or password
    if re.search("[\r\n]", username + password):
        raise Failure("the username or the password holds a line break")
    remote = is_remote(address)
    if not remote:
        address = os.path.abspath(folder / os.path.expanduser(address))
    return Access(address, remote, username, password, repository.get("timeout", TIMEOUT))


def masked(message: str, repository: RepositorySettings) -> str:
    written = [address_of(repository), repository.get("username", ""), repository.get("password", "")]
    return secrets.mask(message, secrets.names_in(written))


def is_vacant(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


def create(path: Path, make: Callable[[Path], object]) -> None:
    """Create a repository beside its place and then move it there, so that a crash leaves no half of one."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.turbo-new")
    files.make_folder(path.parent)
    shutil.rmtree(draft, ignore_errors=True)
    make(draft)
    try:
        draft.rename(path)
    except OSError:
        if not is_vacant(path):
            raise
        for entry in draft.iterdir():  # a mount point cannot be replaced
            shutil.move(entry, path)
        draft.rmdir()
