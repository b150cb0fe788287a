"""The entries of `repositories`; turbo-commit(1) describes their keys."""

import os
import re
from typing import cast

from yaml import Node

from turbo.config import values
from turbo.config.values import Mistake
from turbo.model import tracks
from turbo.model.settings import RepositorySettings

_SCHEME = r"([A-Za-z][A-Za-z0-9+.-]*)://"
_SCHEMES = {"svn": r"svn(\+\w+)?|https?|file", "git": r"git|ssh|git\+ssh|https?|file"}
_SSH_PASSWORD = r"[^/]*(?:\+\w+|ssh|git|file)://[^/:]*:[^/]*@"
_SPLIT_LOGIN = r"[^/]*://[^/?#:@\[]*:(?![0-9]*(?:/|$)|\$\{)[^/?#@]*[/?#]"


def read(node: Node) -> list[RepositorySettings]:
    repositories: list[RepositorySettings] = []
    for entry in [] if values.is_empty(node) else values.items(node):
        repository = _entry(entry)
        for other in repositories:
            if other["name"].casefold() == repository["name"].casefold():
                raise Mistake(entry, f'there is already a repository "{other["name"]}"; choose another name')
            if os.path.normpath(address_of(other)) == os.path.normpath(address_of(repository)):
                raise Mistake(entry, f'the repository "{other["name"]}" is at the same place; choose another')
        repositories.append(repository)
    return repositories


def address_of(repository: RepositorySettings) -> str:
    return repository.get("svn") or repository["git"]


def is_remote(address: str) -> bool:
    """Whether git takes this for a remote address: a URL, or `host:path` with no slash before the colon."""
    return bool(re.match(r"[^/]+:", address))


def _entry(node: Node) -> RepositorySettings:
    repository = cast(RepositorySettings, values.section(node, _KEYS, ("name",)))
    if ("svn" in repository) == ("git" in repository):
        raise Mistake(node, 'a repository has either "svn" or "git", with a folder or a URL; write one of them')
    address = address_of(repository)
    if "password" in repository or ("username" in repository and "git" in repository):
        if not address.startswith(("http://", "https://", "svn://", "${")):
            raise Mistake(node, "a login needs an http, https or svn:// address; ssh uses your keys, so remove it")
        if "svn" in repository and "username" not in repository and "@" not in address and "${" not in address:
            raise Mistake(node, '"username" is missing beside "password"; add it')
    return repository


def _name(node: Node) -> str:
    name = values.text(node)
    if not tracks.is_name(name) or "/" in name:
        raise Mistake(node, f'"{name}" cannot name a repository; use letters, digits, "-", "_" and "."')
    return name


def _address(kind: str) -> values.Reader:
    def read_address(node: Node) -> str:
        address = values.text(node).strip()
        scheme = re.match(_SCHEME, address)
        sound = re.fullmatch(_SCHEMES[kind], scheme[1]) if scheme else kind == "git" or not is_remote(address)
        if not sound or not address.isprintable() or address.startswith("-") or re.match(r"\w+::", address):
            example = "svn://example.com/terms" if kind == "svn" else "https://example.com/terms.git"
            raise Mistake(node, f"this is no repository's address; write a folder like ./archive, or {example}")
        if re.match(_SSH_PASSWORD, address):
            raise Mistake(node, "such an address cannot carry a password; remove it, and use a key")
        if re.match(_SPLIT_LOGIN, address):
            raise Mistake(node, 'the port is no number; put a password that holds / ? or # under "password"')
        return address

    return read_address


def _browse(node: Node) -> str:
    pattern = values.web_address(node)
    if "${" in pattern:
        raise Mistake(node, "this address is published in feeds, so it cannot hold a ${NAME}; write it out")
    fields = set(re.findall(r"\{[^{}]*\}", pattern))
    if not fields or fields - {"{commit}", "{path}"}:
        raise Mistake(node, "write {commit}, {path} or both where they belong, and no other braces")
    return pattern


def _timeout(node: Node) -> float:
    if not 0 < values.duration(node) <= 86400:
        raise Mistake(node, "write a time from 1ms to 1d")
    return values.duration(node)


_KEYS: dict[str, values.Reader] = {
    "name": _name,
    "svn": _address("svn"),
    "git": _address("git"),
    "username": values.text,
    "password": values.text,
    "store": values.one_of("source", "markdown"),
    "browse": _browse,
    "timeout": _timeout,
    "tracks": values.track_names,
}
