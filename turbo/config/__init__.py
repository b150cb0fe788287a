"""turbo.yaml, read and checked; turbo.yaml(5) describes every key."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, cast

import yaml

from turbo.config import nodes, notify, reach, repositories, values, website
from turbo.config import tracks as entries
from turbo.config.values import Mistake, Reader, UnknownKey
from turbo.model import places
from turbo.model.places import Places
from turbo.model.settings import DEFAULTS, Form, Login, Settings, TopSettings
from turbo.model.tracks import Track
from turbo.system import clock
from turbo.system.errors import Failure, Fatal

_FOR_EVERY_TRACK = ("host_gap", "user_agent", "timezone", "jobs")


class Config(NamedTuple):
    path: Path
    text: str
    places: Places
    settings: Settings  # what a track has that sets nothing itself, `defaults` aside
    tracks: list[Track]
    top: TopSettings  # the other top-level keys, as their readers gave them
    private_names: frozenset[str] = frozenset()  # of tracks, configured or not; only the state folder knows them all

    @property
    def privacy(self) -> dict[str, bool]:
        """Whether each track is private. For a track that is not here, each of its revisions says."""
        return dict.fromkeys(self.private_names, True) | {track.name: track.is_private for track in self.tracks}

    @property
    def folder(self) -> Path:
        """Return the folder where relative paths start."""
        return Path(self.settings["folder"])

    def named(self, names: Sequence[str]) -> list[Track]:
        """Return the tracks of these names, or all when no name is given. Raises Fatal for an unknown one."""
        by_name = {track.name: track for track in self.tracks}
        for name in names:
            if name not in by_name:
                raise Fatal(f'{self.path} has no track "{name}"; {values.suggestion(name, list(by_name))}')
        return [by_name[name] for name in dict.fromkeys(names)] if names else self.tracks


def load(flag: str | None = None) -> Config:
    """Read the configuration. `turbo run` names a copy of the last good file, so its runs outlive a broken edit."""
    path = places.config_path(flag)
    try:
        data = Path(os.environ.get("TURBO_CONFIG_COPY") or path).read_bytes()
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return _parsed_once(text, path, places.overridden(Path()))
    except FileNotFoundError:
        raise Fatal(f"{path} does not exist; {_remedy_for_missing(path)}") from None
    except OSError as error:
        raise Fatal(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Fatal(f"{path} line {line}: this is not UTF-8; save the file in that encoding") from None


@lru_cache(maxsize=1)
def _parsed_once(text: str, path: Path, _: Places) -> Config:
    """Publishing reads the file again before each step, since a track may have become private, but mostly finds it
    the same. The places stand for the working folder and the environment, which also shape the result.
    """
    return parse(text, path)


def parse(text: str, path: Path) -> Config:
    folder = Path(os.path.abspath(path)).parent
    with _located(path, text):
        root = nodes.compose(text)
        top = {} if root is None or values.is_empty(root) else values.section(root, KEYS)
        shared = cast(Settings, {key: top.pop(key) for key in _FOR_EVERY_TRACK if key in top})
        settings = DEFAULTS | shared | {"folder": str(folder)}
        defaults = top.pop("defaults", {})
        file = os.path.abspath(path)
        tracks = entries.read_tracks(top.pop("tracks"), settings, defaults, file) if "tracks" in top else []
        _check_track_names(root, [track.name for track in tracks])
        where = places.overridden(folder, top.pop("state", ".turbo"), top.pop("out", "out"))
    configuration = Config(path, text, where, settings, tracks, cast(TopSettings, top))
    for track in tracks:
        if track.traits.lists_files:
            track.settings["own"] = _own_paths(configuration)
    return configuration


def _own_paths(config: Config) -> list[str]:
    """Return where turbo writes, since tracking that would make news for ever, and the file with its passwords."""
    written = [one.get("svn") or one.get("git", "") for one in config.top.get("repositories", ())]
    written.append(config.top.get("feeds", {}).get("folder", ""))
    paths = (one.removeprefix("file://") for one in written)  # any other URL may hold a password
    local = (config.folder / os.path.expanduser(one) for one in paths if one and ":" not in one)
    return [os.path.abspath(path) for path in (config.path, *config.places, *local)]


def check_selectors(config: Config) -> None:
    """Raise Fatal for a selector that cannot be read. Call this before running anything.

    This is apart from the other checks, since it loads the HTML libraries, which an idle run can spare.
    """
    for track in config.tracks:
        for key, selector in entries.selectors_of(track):
            if fault := entries.selector_fault(selector, track.kind, key):
                setting = nodes.setting(nodes.compose(config.text), track.name, key)
                line = next(node for node in nodes.scalars(setting) if node.value == selector).start_mark.line + 1
                raise Fatal(f'{config.path} line {line}: {key}: "{selector}" {fault}')


def login_form(track: str, login: Login) -> Form:
    """Return the fields of a track's login. Those that its settings leave out are read from the file again."""
    if "file" not in login:
        return cast(Form, login["form"])
    try:
        node = nodes.setting(nodes.compose(load(login["file"]).text), track, "login")
    except Fatal as error:
        raise Failure(f"cannot read the login's form: {error}") from None
    url, form = reach.written_login(node) if node else ("", {})
    if url != login["url"]:
        raise Failure(f"{login['file']} no longer has this login")
    return form


def _remedy_for_missing(path: Path) -> str:
    if os.path.isfile(other := path.parent / f"{path.stem}.yml"):
        return f"rename {other}, or name it with -config"
    for folder in Path(os.path.abspath(path)).parents[1:]:
        if os.path.isfile(folder / path.name):
            return f"there is one in {folder}: go there, or name it with -config"
    return "`turbo add URL` or `turbo init` writes one, and -config names another"


def _misplaced(mistake: Mistake) -> str:
    """Return advice for a key that is known at another level, and so is probably indented wrongly."""
    if isinstance(mistake, UnknownKey) and mistake.name in KEYS:
        return f'unknown key "{mistake.name}" here; it belongs at the top level, without indentation'
    if isinstance(mistake, UnknownKey) and mistake.known == list(KEYS) and mistake.name in entries.KEYS:
        return f'unknown key "{mistake.name}" here; it belongs to a track, indented under its name'
    return ""


@contextmanager
def _located(path: Path, text: str) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise Fatal(f"{path} line {mistake.line}: {_misplaced(mistake) or mistake}") from None
    except yaml.MarkedYAMLError as error:
        unclosed = error.context_mark and any(
            word in (error.context or "") for word in ("flow", "quoted", "simple key")
        )
        mark = error.context_mark if unclosed else error.problem_mark
        remedy = "check the indentation (spaces, not tabs), and quote values that hold signs such as : # * [ @"
        if "escape" in (error.problem or ""):
            remedy = "put a value with backslashes in single quotes"
        raise Fatal(f"{path} line {mark.line + 1 if mark else 1}: {error.problem}; {remedy}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise Fatal(f"{path} line {line}: a control character stands here; remove it") from None
    except RecursionError:
        raise Fatal(f"{path}: the file nests too deeply to be a configuration") from None


def _check_track_names(root: yaml.Node | None, known: list[str]) -> None:
    """Refuse an unknown name in a repository's or an address's `tracks`, which would silently leave a track out."""
    for name in nodes.mentioned_tracks(root):
        if name.value not in known:
            raise Mistake(name, f'there is no track "{name.value}"; {values.suggestion(name.value, known)}')


def _timezone(node: yaml.Node) -> str:
    """Return a time zone's name as the database spells it, in whatever letter case it is written."""
    written = values.text(node)
    with suppress(ValueError):
        clock.local(clock.now(), written)
        return written
    from zoneinfo import available_timezones

    for name in available_timezones():
        if name.lower() == written.lower():
            return name
    raise Mistake(node, f'"{node.value}" is no time zone; write one like UTC or America/Sao_Paulo')


def _user_agent(node: yaml.Node) -> str:
    name = values.text(node).strip()
    if not name.isascii() or not name.isprintable():
        raise Mistake(node, "a header holds one line of ASCII; write it so")
    return name


KEYS: dict[str, Reader] = {
    "out": values.text,
    "state": values.text,
    "timezone": _timezone,
    "user_agent": _user_agent,
    "host_gap": values.duration,
    "jobs": values.count,
    "wayback": values.web_address,
    "heartbeat": values.web_address,
    "repositories": repositories.read,
    "notify": notify.read,
    "feeds": website.read_feeds,
    "serve": website.read_serve,
    "defaults": entries.read_defaults,
    "tracks": lambda node: node,  # read last, since the other keys shape them
}
