"""Changes to turbo.yaml that keep the user's comments and layout: text is spliced in where YAML's nodes say."""

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from turbo import config
from turbo.config import nodes, values
from turbo.model import places
from turbo.system import files
from turbo.system.errors import Fatal

_PLAIN = re.compile(r"(?!(?i:true|false|yes|no|on|off|null)$)(?:[^\W_]|\.{0,2}/)[\w./+=&%~@?:-]*(?<!:)")


def load_or_start(flag: str | None) -> config.Config:
    """Load the configuration, or return an empty one if there is none yet. `save` creates its file."""
    path = places.config_path(flag)
    if not path.parent.is_dir():
        raise Fatal(f"{path.parent} is no folder, so {path.name} cannot be written there")
    return config.load(flag) if os.path.lexists(path) else config.parse("", path)


def written(value: Any) -> str:
    """Return a value as YAML on one line, quoted only where that is needed."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_in_flow(key)}: {_in_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_in_flow, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    if isinstance(value, str) and value.isprintable() and ("\\" in value or '"' in value):
        return "'" + value.replace("'", "''") + "'"
    spelled = json.dumps(value, ensure_ascii=False)
    return "".join(sign if sign.isprintable() else f"\\U{ord(sign):08x}" for sign in spelled)


def entry(track: Mapping[str, Any], indent: str = "  ") -> str:
    lines = [f"{key}: {written(value)}" for key, value in track.items()]
    return f"{indent}- " + f"\n{indent}  ".join(lines) + "\n"


def with_tracks(text: str, tracks: Sequence[Mapping[str, Any]]) -> str:
    """Return the configuration with these tracks after its last."""
    return with_entries(text, "tracks", tracks)


def with_entries(text: str, section: str, entries: Sequence[Mapping[str, Any]]) -> str:
    """Return the configuration with these entries at the end of a top-level list."""
    root = nodes.compose(text)
    top = values.pairs(root) if isinstance(root, MappingNode) else {}
    if isinstance(root, MappingNode) and root.flow_style:
        raise Fatal("the configuration is written in braces, where turbo cannot add a track; add it by hand")
    if section not in top:
        return _splice(text, len(text), len(text), _fresh_line(text) + f"{section}:\n" + "".join(map(entry, entries)))
    key, node = top[section]
    if not isinstance(node, SequenceNode) and not values.is_empty(node):
        return with_entries(_as_list(text, node), section, entries)
    if isinstance(node, SequenceNode) and node.value and node.flow_style:
        at = node.value[-1].end_mark.index
        return _splice(text, at, at, "".join(f", {written(one)}" for one in entries))
    if isinstance(node, SequenceNode) and node.value:
        indent, at = " " * node.start_mark.column, _line_end(text, _end(node, text))
        while re.match(f"{indent} +#", text[at:]):  # these comments belong to the last entry
            at = _line_end(text, at)
    else:
        colon = text.index(":", key.end_mark.index) + 1
        text = text[:colon] + text[max(colon, node.end_mark.index) :]  # drops [] or null
        indent, at = "  ", _line_end(text, colon)
    return _splice(text, at, at, _fresh_line(text[:at]) + "".join(entry(one, indent) for one in entries))


def with_key(text: str, name: str, key: str, value: Any) -> str:
    """Return the configuration's text with one key of the named track set."""
    track = nodes.track(nodes.compose(text), name)
    assert isinstance(track, MappingNode)
    own = {name.value: (name, node) for name, node in track.value}
    if key in own and own[key][1].start_mark.index > own[key][0].start_mark.index:
        label, node = own[key]
        if text.startswith("&", node.start_mark.index):
            raise Fatal(f'"{key}" of the track "{name}" has an anchor, which others may share; set it by hand')
        old = [item.value for item in node.value] if isinstance(node, SequenceNode) else []
        if old and isinstance(value, list) and value[: len(old)] == old:
            return _extended(text, node, value[len(old) :])
        spelled = _in_flow(value) if track.flow_style else written(value)
        return _splice(text, label.end_mark.index, _end(node, text), f": {spelled}")
    if key in own:
        at = own[key][0].end_mark.index
        end = at + len(re.split(r"(?<=[^\s:])(?=[\s,}])", text[at:], maxsplit=1)[0])  # of the alias
        return _splice(text, at, end, f": {_in_flow(value)}")
    if track.flow_style:
        at = track.start_mark.index + text[track.start_mark.index :].index("{") + 1
        return _splice(text, at, at, f"{key}: {_in_flow(value)}, ")
    at = _line_end(text, _end(track, text))
    line = f"{' ' * track.value[0][0].start_mark.column}{key}: {written(value)}\n"
    return _splice(text, at, at, _fresh_line(text[:at]) + line)


def with_name(text: str, old: str, new: str) -> str:
    """Return the configuration's text with a track renamed, also where repositories and addresses name it."""
    root = nodes.compose(text)
    names = {nodes.child(nodes.track(root, old), "name"), *nodes.mentioned_tracks(root)}
    written_names = [node for node in names if node and node.value == old]
    for node in sorted(written_names, key=lambda one: -one.start_mark.index):
        spelled = text[node.start_mark.index : node.end_mark.index]
        anchor = re.match(r"(?:&\S+\s+)?", spelled)
        assert anchor
        start = node.start_mark.index + anchor.end()
        text = _splice(text, start, _end(node, text), written(new))
    return text


def save(path: Path, text: str) -> None:
    """Replace the configuration's file, unless the new text would not load."""
    config.check_selectors(config.parse(text, path))
    real = Path(os.path.realpath(path))
    temporary = real.with_name(f".{real.name}.{os.getpid()}")
    if real.exists():
        temporary.touch(0o600)
        shutil.copymode(real, temporary)
    files.replace(real, text.encode(), temporary)


def _as_list(text: str, node: Node) -> str:
    """Return the configuration with a value that stands for a list of one written as that list."""
    start, end = node.start_mark.index, _end(node, text)
    if isinstance(node, ScalarNode):
        return _splice(text, start, end, written([node.value]))
    if getattr(node, "flow_style", False):
        return f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text[:start] + "- " + text[start:end].replace("\n", "\n  ") + text[end:]


def _extended(text: str, node: Node, items: list[Any]) -> str:
    """Return the text with items added to a list, whose old items keep their comments."""
    if getattr(node, "flow_style", False):
        at = _end(node.value[-1], text)
        return _splice(text, at, at, "".join(f", {_in_flow(item)}" for item in items))
    at = _line_end(text, _end(node, text))
    lines = "".join(f"{' ' * node.start_mark.column}- {written(item)}\n" for item in items)
    return _splice(text, at, at, _fresh_line(text[:at]) + lines)


def _in_flow(value: Any) -> str:
    return json.dumps(value) if isinstance(value, str) and _PLAIN.fullmatch(value) and "?" in value else written(value)


def _end(node: Node, text: str) -> int:
    """Return where a node's own text ends. The end mark of a block reaches past the comments that follow it."""
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return len(text[: node.end_mark.index].rstrip())
    key, last = node.value[-1] if isinstance(node, MappingNode) else (node, node.value[-1])
    if last.start_mark.index < key.start_mark.index:  # an alias, whose marks are those of its anchor
        return list(re.finditer(r"\*[^\s#]+", text[: node.end_mark.index]))[-1].end()
    return _end(last, text)


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _fresh_line(before: str) -> str:
    return "\n" if before and not before.endswith("\n") else ""


def _splice(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + (new.replace("\n", "\r\n") if "\r\n" in text else new) + text[end:]
