"""Another tracker's job on its way to being a track, and readers for foreign values, which may be of any type."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from requests.structures import CaseInsensitiveDict

from turbo.model import digests
from turbo.model.settings import Condition
from turbo.syntax import urls

Foreign = dict[str, Any]  # a mapping from another tracker's file
Entry = dict[str, Any]  # keys and values as they are to be written into turbo.yaml


class Recipient(NamedTuple):
    """Where the other tracker sent a job's changes."""

    address: str  # for Apprise, with a ${word} for each secret
    origin: str  # where the user finds those secrets, such as "the reporter telegram"


@dataclass
class Job:
    place: str  # in its file, such as "job 3"
    title: str = ""
    address: str = ""  # with its secrets and its fragment; empty when the job cannot be carried over
    kind: str = "url"
    settings: Entry = field(default_factory=dict)  # the keys that hold no secret
    # These four hold their secrets.
    headers: CaseInsensitiveDict[str] = field(default_factory=CaseInsensitiveDict)
    body: str | None = None  # what it sends
    login: tuple[str, list[str]] | None = None  # the page with the form, and the names of the fields to fill in
    curl_method: str = ""  # of a request that turbo cannot send itself
    command: str = ""  # a shell command whose output it watches
    recipients: list[Recipient] = field(default_factory=list)
    left: list[str] = field(default_factory=list)  # what was not carried over: keys, never their values
    notes: list[str] = field(default_factory=list)  # whatever else the user should know

    def read_from(self, address: str) -> None:
        address = address.strip()
        if urls.is_web(address):
            self.address = re.sub(r"^\w+", lambda scheme: scheme[0].lower(), address)
        elif address.startswith("file:"):
            self.refuse("it reads a local file, which `turbo add` can track")
        else:
            self.refuse("it has no web address")

    def run(self, command: str) -> None:
        """Watch a command's output. The track is paused, since importing a file must not be enough to run it."""
        self.command = command
        self.address = f"http://command.invalid/{digests.short(command)[:8]}"  # never asked, but a track needs one
        self.settings |= {"paused": True, "robots": False, "host_gap": "0s"}
        self.notes.append("it runs a command, so it is paused; read its via, then remove paused")

    def send(self, method: str, body: str | None) -> None:
        """Ask with this method. turbo itself knows POST, and GET without a body; curl sends the others."""
        method = method.upper()
        if method == "POST":
            self.body = body or ""
        elif method == "HEAD" or not re.fullmatch("[A-Z]{1,20}", method):
            self.refuse("turbo cannot send its method")
        elif body or method != "GET":
            self.curl_method, self.body = method, body or None
            self.notes.append(f"curl sends its {method} request")
            for name in [name for name in self.headers if name.lower() != "content-type"]:
                del self.headers[name]
                self.left.append("headers")

    def refuse(self, reason: str) -> None:
        self.address, self.left, self.notes = "", [], [f"not imported: {reason}"]

    def add(self, key: str, rule: str) -> None:
        if rule.strip() and rule not in self.settings.get(key, ()):
            self.settings.setdefault(key, []).append(rule)

    def require(self, choices: Iterable[Condition], name: str) -> None:
        """Let `when` also ask for one of these conditions, or else leave `name` behind.

        A condition has each key once, so two demands on one key cannot be joined. Dropping one tells more, never less.
        """
        pairs = [(old, new) for new in choices for old in self.settings.get("when", [{}])]
        if pairs and all(old[key] == new.get(key) for old, new in pairs for key in old.keys() & new.keys()):
            self.settings["when"] = [cast(Condition, old | new) for old, new in pairs]
        else:
            self.left.append(name)


def text_of(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def items_of(value: object) -> list[Any]:
    """Return a list's items. Any other value stands for a list of one, and null for an empty one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def texts_of(value: object) -> list[str]:
    return [text for item in items_of(value) if (text := text_of(item).strip())]


def mapping_of(value: object) -> Foreign:
    return {text_of(key): item for key, item in value.items()} if isinstance(value, Mapping) else {}


def json_object(text: str) -> Foreign:
    """Return the JSON object in the text, or an empty one if the text holds anything else."""
    try:
        return mapping_of(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def other_keys(written: Foreign, known: Iterable[str]) -> list[str]:
    """Return the keys that are set and not among the known ones, so that a key we never heard of is named too."""
    unknown = written.keys() - set(known)
    return [key for key, value in written.items() if key in unknown and is_set(value)]


def is_set(value: object) -> bool:
    return value is not False and value not in (None, "", [], {})
