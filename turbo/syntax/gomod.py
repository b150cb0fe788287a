"""The syntax of go.mod, which names a module for a go track and lists its needs for a deps track."""

import re
from typing import NamedTuple

from turbo.system.errors import Failure

_TOKEN = re.compile(r'//.*|"(?>[^"\\]|\\.)*+"?|[()\[\],]|=>|(?:(?!//|/\*|=>)[^\s"\'`()\[\],])+|\S')
_STRING = re.compile(r'"(?>[^"\\]|\\.)*+"')
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))")


class Directive(NamedTuple):
    verb: str
    words: list[str]
    comment: str  # at the end of its line
    line: int


def directives(text: str) -> list[Directive]:
    """Return every directive, known or not. Each line of a block is one of its own."""
    found = []
    block, opened = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        tokens = _TOKEN.findall(line)
        comment = tokens.pop()[2:].strip() if tokens and tokens[-1].startswith("//") else ""
        if not tokens or (not block and tokens[1:] == ["(", ")"]):
            continue
        if block and tokens == [")"]:
            block = ""
            continue
        verb, *words = [block, *tokens] if block else tokens
        if not (verb.isascii() and verb.isalpha()):
            raise Failure(f"go.mod line {number}: expected a directive such as require")
        if not block and words == ["("]:
            block, opened = verb, number
        else:
            found.append(Directive(verb, [_word(word, number) for word in words], comment, number))
    if block:
        raise Failure(f"go.mod line {opened}: the {block} block is never closed")
    return found


def module_path(found: list[Directive]) -> str:
    for directive in found:
        if directive.verb == "module" and len(directive.words) == 1 and directive.words[0]:
            return directive.words[0]
    raise Failure("go.mod names no module")


def without_major_version(path: str) -> str:
    """Return a module's path without `/v2` or `.v2`. Go gives each major version a path of its own."""
    return re.sub(r"[/.]v\d+$", "", path)


def likely_names(path: str) -> list[str]:
    """Guess a package's name, which by custom is the end of its path: `go-yaml.v3` is `yaml`."""
    last = without_major_version(path).rpartition("/")[2]
    bare = re.sub(r"^go-|[-.]go$", "", last)
    return [re.sub(r"\W", "", bare), *re.findall(r"/(v\d+)$", path)]


def _word(token: str, line: int) -> str:
    if token[0] in "()\"'`" and not _STRING.fullmatch(token):
        raise Failure(f"go.mod line {line}: unexpected {token[0]}")
    if not token.startswith('"'):
        return token
    return _ESCAPE.sub(lambda escape: escape[3] or chr(int(escape[1] or escape[2], 16)), token[1:-1])
