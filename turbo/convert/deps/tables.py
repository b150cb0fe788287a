"""JSON, TOML and YAML in manifests. A part of the wrong shape is an error: read as empty, it would be a removal."""

import json
import re
from typing import Any

import tomli

from turbo.convert.data.tree import Node, Object
from turbo.convert.data.yaml import read_yaml
from turbo.system.errors import Failure

Table = dict[str, Any]

# A token may stand in the user's place, and a careless password may hold a slash or an @.
_LOGIN = re.compile(r"(?<=://)(?:[^/\s:@]*:(?!\d+(?:/|\s|$))[^\s@]*@(?:[^/\s]*@)?|[^/\s]*@)")
_SECRET_PARAMETER = re.compile(
    r"(?i)(?<=[?&])([\w.-]{0,40}(?:token|key|secret|pass|pwd|auth|sig|credential)[\w.-]{0,40}=)[^&#\s]+"
)


def from_json(text: str) -> Table:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Failure(f"not valid JSON: line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise Failure("the JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(document, dict):
        raise Failure("the JSON is not an object")
    return document


def from_toml(text: str) -> Table:
    try:
        return tomli.loads(text)
    except ValueError as error:
        raise Failure(f"not valid TOML: {without_secrets(str(error))}") from None
    except RecursionError:
        raise Failure("the TOML is nested too deeply") from None


def from_yaml(text: str) -> list[Table]:
    """Return the documents in the text. Each value is text as it is written, so the version 1.10 is not 1.1."""
    root = _plain(read_yaml(text))
    documents = root if isinstance(root, list) else [root]
    if not documents or not all(isinstance(document, dict) for document in documents):
        raise Failure("the YAML is not a mapping")
    return documents


def _plain(node: Node) -> Any:
    if isinstance(node, Object):
        return dict(zip(node.names, map(_plain, node.values), strict=True))
    if isinstance(node, list):
        return list(map(_plain, node))
    return node.decode() if isinstance(node, bytes) else node


def table(holder: Table, *path: str) -> Table:
    """Return the table at this path, or an empty one where the path leads nowhere."""
    for key in path:
        holder = holder.get(key) or {}
        if not isinstance(holder, dict):
            raise Failure(f"{without_secrets(key)!r} should map names to values")
    return holder


def array(holder: Table, key: str) -> list[Any]:
    found = holder.get(key, [])
    if not isinstance(found, list):
        raise Failure(f"{without_secrets(key)!r} should be a list")
    return found


def string(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise Failure(f"expected text for {without_secrets(name)!r}")
    return value


def locked_packages(document: Table, key: str = "package") -> list[Table]:
    """Return the packages of a lock file in TOML."""
    packages = array(document, key)
    has_lock_header = isinstance(document.get("version"), int) or "content-hash" in table(document, "metadata")
    if not packages and not has_lock_header and "lock-version" not in document:
        raise Failure("not a lock file: it has no packages and no version of its format")
    if not all(isinstance(package, dict) and isinstance(package.get("name"), str) for package in packages):
        raise Failure("a package of the lock file has no name")
    return packages


def specification(value: object, name: str) -> str:
    """Return a version as text, with the options of a table around it as in Poetry and Cargo.

    An example is `1.2 (features: [derive], optional)`.
    """
    if not isinstance(value, dict):
        return string(value, name)
    options = []
    for key, option in sorted(value.items()):
        if option is True:
            options.append(key)
        elif key != "version" and option != [] and (key, option) != ("optional", False):
            shown = f"[{', '.join(sorted(map(str, option)))}]" if isinstance(option, list) else option
            options.append(f"{key.replace('_', '-')}: {'false' if option is False else shown}")
    version = string(value.get("version", ""), name)
    return f"{version} ({', '.join(options)})".lstrip() if options else version


def without_secrets(text: str) -> str:
    return _SECRET_PARAMETER.sub(r"\1…", _LOGIN.sub("", text)) if "://" in text else text
