"""Print each block of a page with the revision in which it last changed."""

from collections.abc import Iterator

from turbo.commands import _history
from turbo.commands._arguments import Parser
from turbo.compare.blame import blame
from turbo.compare.lines import lines_of
from turbo.compare.prose import parts
from turbo.model.journal_lines import Line
from turbo.model.pages import Version
from turbo.model.units import Unit
from turbo.pipeline import stream
from turbo.store.history import Query
from turbo.system import clock
from turbo.system.errors import Failure
from turbo.system.messages import complain

_MINOR = " minor"


def main() -> int:
    parser = Parser(__doc__)
    _history.add_version_flags(parser)
    parser.flag("--json", "print an object for each block")
    options = parser.parse()
    browser = _history.Browser.open(options.config)
    line = browser.require_version(browser.chosen(options))
    troubles: list[Failure] = []
    version = browser.version(line)
    blamed = blame(line, version, _older(browser, line, troubles))
    if version.shape == "fields" and options.json:
        blamed = ((origin, field) for origin, run in blamed for field in lines_of(run["text"]))
    if options.json:
        stream.report(_as_object(origin, block) for origin, block in blamed)
    else:
        _print(list(blamed), browser.timezone)
    for trouble in troubles:
        complain(f"{trouble}; what it changed is put down to a later revision")
    return 1 if troubles else 0


def _as_object(origin: Line, block: Unit) -> dict[str, object]:
    about = {"revision": origin["revision"], "time": origin["time"], "cause": origin["cause"]}
    minor = {"minor": origin["minor"]} if origin.get("minor") else {}
    return about | minor | {"section": block.get("section", ""), "text": parts.written(parts.of(block))}


def _print(blamed: list[tuple[Line, Unit]], timezone: str) -> None:
    width = len(str(max((origin["revision"] for origin, _ in blamed), default=0)))
    room = len(_MINOR) * any(origin.get("minor") for origin, _ in blamed)
    for origin, block in blamed:
        day, mark = clock.local(origin["time"], timezone), _MINOR if origin.get("minor") else ""
        margin = f"r{origin['revision']:<{width}} {day:%Y-%m-%d}{mark:<{room}}  "
        text = parts.written(parts.of(block))
        text = f"{'#' * block['level']} {text}" if "level" in block else text
        print(margin + _history.harmless(text).replace("\n", f"\n{margin}"))


def _older(browser: _history.Browser, line: Line, troubles: list[Failure]) -> Iterator[tuple[Line, Version]]:
    for one in browser.history.find(Query(paths=[browser.history.path_of(line)], before=line["revision"])):
        if one["change"] != "removed":
            try:
                yield one, browser.version(one)
            except Failure as failure:
                troubles.append(failure)
