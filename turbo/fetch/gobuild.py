"""Which files Go builds for linux/amd64, by their names and their build constraints."""

import re

from turbo.system.errors import Failure

_SYSTEM = (
    "aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|nacl|netbsd|openbsd|plan9|solaris|wasip1"
    "|windows|zos"
)
_ARCHITECTURE = (
    "386|amd64|amd64p32|arm|armbe|arm64|arm64be|loong64|mips|mipsle|mips64|mips64le|mips64p32|mips64p32le"
    "|ppc|ppc64|ppc64le|riscv|riscv64|s390|s390x|sparc|sparc64|wasm"
)
_PLATFORM = re.compile(rf"_(?:({_SYSTEM})(?:_({_ARCHITECTURE}))?|({_ARCHITECTURE}))(?:_test)?\Z")
# Every release tag holds, as for the newest Go, so that no page depends on what is installed.
_TRUE_TAG = re.compile(r"linux|unix|amd64|amd64\.v1|gc|cgo|go1\.[1-9]\d*|goexperiment\.regabi(?:args|wrappers)")

_HEADER = re.compile(rb"(?>\s+|//[^\n]*|/\*.*?\*/)*+", re.S)
_COMMENT = re.compile(rb"(?s)//[^\n]*|/\*.*?\*/")
_PACKAGE = re.compile(rb"package\b" + _HEADER.pattern + rb"([\w\x80-\xff]+)", re.S)
_GO_BUILD = re.compile(rb"//go:build(?:\s(.*))?")
_PLUS_BUILD = re.compile(rb"//\s*\+build(?:\s(.*))?")
_TAG = re.compile(r"[\w.]+")
_TOKEN = re.compile(r"[\w.]+|&&|\|\||\S")
MAX_DEPTH = 100


def name_counts(name: str) -> bool:
    if not name.endswith(".go") or name.endswith("_test.go") or name.startswith(("_", ".")):
        return False
    platform = _PLATFORM.search(name.partition(".")[0])
    return not platform or set(platform.groups()) <= {"linux", "amd64", None}


def content_counts(source: bytes, name: str) -> bool:
    """Whether the comments above the package clause let the file in."""
    header = source[: _header_end(source)]
    if b"build" not in header:
        return True
    for comment in _COMMENT.finditer(header):
        constraint = _GO_BUILD.fullmatch(comment[0])
        if constraint and not header[header.rfind(b"\n", 0, comment.start()) + 1 : comment.start()].strip():
            try:
                return holds((constraint[1] or b"").decode(errors="replace"))
            except Failure as failure:
                line = header.count(b"\n", 0, comment.start()) + 1
                raise Failure(f"{name} line {line}: {failure}") from None
    return _old_constraints_hold(header)


def package_name(source: bytes) -> str:
    """Return the name in a file's package clause, or an empty string if it has none."""
    found = _PACKAGE.match(source, _header_end(source))
    return found[1].decode(errors="replace") if found else ""


def holds(expression: str) -> bool:
    """Whether the expression after //go:build is true."""
    tokens = _TOKEN.findall(expression)[::-1]
    value = _either(tokens, 0)
    if tokens:
        raise Failure("the //go:build constraint does not parse")
    return value


def _either(tokens: list[str], depth: int) -> bool:
    alternatives = [_operand(tokens, depth)]
    while tokens and tokens[-1] in ("&&", "||"):
        if tokens.pop() == "||":
            alternatives.append(True)
        alternatives[-1] &= _operand(tokens, depth)
    return any(alternatives)


def _operand(tokens: list[str], depth: int) -> bool:
    token = tokens.pop() if tokens and depth < MAX_DEPTH else ""
    if token == "!":
        return not _operand(tokens, depth + 1)
    if token == "(":
        value = _either(tokens, depth + 1)
        if tokens and tokens.pop() == ")":
            return value
    elif _TAG.fullmatch(token):
        return bool(_TRUE_TAG.fullmatch(token))
    raise Failure("the //go:build constraint does not parse")


def _old_constraints_hold(header: bytes) -> bool:
    """A `// +build` line counts in the leading run of // comments, if a blank line follows somewhere in that run."""
    verdict = so_far = True
    for line in map(bytes.strip, header.split(b"\n")[:-1]):
        if not line:
            verdict = so_far
        elif not line.startswith(b"//"):
            break
        elif found := _PLUS_BUILD.fullmatch(line):
            options = (found[1] or b"").decode(errors="replace").split()
            so_far &= any(all(map(_old_term_holds, option.split(","))) for option in options)
    return verdict


def _old_term_holds(term: str) -> bool:
    tag = term.removeprefix("!")
    return bool(_TAG.fullmatch(tag)) and bool(_TRUE_TAG.fullmatch(tag)) == (tag == term)


def _header_end(source: bytes) -> int:
    found = _HEADER.match(source)
    assert found  # the pattern also matches nothing
    return found.end()
