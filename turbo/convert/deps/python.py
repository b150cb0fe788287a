"""Python's requirements, and the files requirements.txt, uv.lock, poetry.lock and pylock.toml."""

import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from turbo.convert.deps.tables import from_toml, locked_packages, string, table
from turbo.model.dependencies import Dependency
from turbo.system.errors import Failure

_COMMENT = re.compile(r"(?:^|\s)#.*")
_OPTION = re.compile(r"(--[a-z-]+|-[a-zA-Z])[=\s]*(.*)")
_TRAILING_OPTION = re.compile(r"\s(?:--[a-z]|-C)")
_LOCATION = re.compile(r"[./~]|\$\{|[A-Za-z][\w+.-]*:[/\\]|[\w.-]+/|[^\s@]+\.(?:whl|zip|tgz|tar\.\w+)(?:$|[\s;\[])")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
_INCLUDES = {"-r": "-r", "--requirement": "-r", "-c": "-c", "--constraint": "-c"}
# These decide where the packages come from.
_INDEXES = ("--index-url", "--extra-index-url", "--find-links", "--trusted-host", "--no-index")
_LONG_NAMES = {"-i": "--index-url", "-f": "--find-links"}
# Whole answers that would pass for one requirement.
_ERROR_WORD = re.compile(r"(?i)error|forbidden|unauthori[sz]ed|not_?found|null|undefined|[45]\d\d")
_LINK_TARGET = re.compile(r"[\w./][\w./-]*\.(?:txt|in)")  # what a git host serves for a symbolic link


def requirements(text: str) -> Iterator[Dependency]:
    if _ERROR_WORD.fullmatch(text.strip()):
        raise Failure(f"this is the error message {text.strip()!r}, not a requirements file")
    if _LINK_TARGET.fullmatch(text.strip()):
        raise Failure(f"this is only a link to {text.strip()[:200]}; track that file instead")
    for number, line in _logical_lines(text):
        option = _OPTION.fullmatch(line)
        if not option:
            unit = requirement(_TRAILING_OPTION.split(line, 1)[0].strip(), "requirements")
            if not unit:
                raise Failure(f"line {number} is not a requirement")
            yield unit
        elif option[1] in ("-e", "--editable"):
            yield requirement(option[2], "requirements") or Dependency(option[2], "", "requirements")
        elif option[1] in _INCLUDES:
            yield Dependency(f"{_INCLUDES[option[1]]} {option[2]}", "", "other files")
        elif (name := _LONG_NAMES.get(option[1], option[1])) in _INDEXES:
            yield Dependency(f"{name} {option[2]}".strip(), "", "indexes")


def lock(text: str) -> Iterator[Dependency]:
    for package in locked_packages(from_toml(text)):
        name, source = package["name"], table(package, "source")
        if "." in (source.get("virtual"), source.get("editable")):  # the project itself
            continue
        version = string(package.get("version", ""), name)
        if source.get("type") == "git":
            version += f" ({source.get('url', '')}#{source.get('resolved_reference', '')})"
        elif "git" in source:
            version += f" ({source['git']})"
        yield Dependency(canonicalize_name(name), version, "locked packages")


def pylock(text: str) -> Iterator[Dependency]:
    document = from_toml(text)
    if not str(document.get("lock-version")).startswith("1."):
        raise Failure("not a pylock.toml that turbo reads: its lock-version is not 1.x")
    for package in locked_packages(document, "packages"):
        name, version = package["name"], string(package.get("version", ""), package["name"])
        source = table(package, "vcs") or table(package, "archive") or table(package, "directory")
        place = source.get("url") or source.get("path")
        if "commit-id" in source:
            version += f" ({place}#{source['commit-id']})"
        elif place == ".":  # the project itself
            continue
        elif place and not version:
            version = f"@ {place}"
        yield Dependency(canonicalize_name(name), version.strip(), "locked packages")


def requirement(line: str, section: str) -> Dependency | None:
    """Bring a requirement to one spelling, so that spaces, quotes and the order of its parts are no change."""
    if _LOCATION.match(line):
        egg = _EGG.search(line)
        return Dependency(canonicalize_name(egg[1]), f"@ {line}", section) if egg else Dependency(line, "", section)
    try:
        found = Requirement(line)
    except (InvalidRequirement, RecursionError, ValueError, SyntaxError):
        # pip fills in ${NAME} before it parses, and older tools took versions such as `>=1.0.*`.
        name = _NAME.match(line)
        rest = line[name.end() :].strip() if name else ""
        is_plausible = re.match(r"(?:\[[\w, .-]*\]\s*)?(?:[<>=!~]=|[<>@])\s*[\w$]", rest)
        return Dependency(canonicalize_name(name[0]), rest, section) if name and is_plausible else None
    # Lower bounds first, as people write them.
    specifiers = sorted(map(str, found.specifier), key=lambda specifier: (specifier[0] in "<!", specifier))
    wanted = f"@ {found.url}" if found.url else ",".join(specifiers)
    if found.extras:
        wanted += f" [{','.join(sorted(map(canonicalize_name, found.extras)))}]"
    return Dependency(canonicalize_name(found.name), f"{wanted} ; {found.marker}" if found.marker else wanted, section)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            pieces.append(line[:-1])
            continue
        if joined := _COMMENT.sub("", "".join(pieces) + ("" if is_comment else line)).strip():
            yield number - len(pieces), joined
        pieces = []
