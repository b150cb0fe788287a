"""Show each track: its pages, its last change, how its last run went, and when it is due."""

import time

from turbo.commands._arguments import Parser
from turbo.pipeline import published, stream, track_choice
from turbo.store import Store, health
from turbo.system import clock
from turbo.system.messages import complain, printable


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("track", nargs="*", help="only these tracks")
    parser.flag("--json", "print an object for each track")
    options = parser.parse()
    configuration = track_choice.load(options.config)
    store, now = Store(configuration.places), time.time()
    chosen = configuration.named(options.track)
    reports = [health.report(store, track, now) for track in chosen]
    if options.json:
        stream.report(reports)
        return 0
    timezone = configuration.settings["timezone"]
    rows = [("TRACK", "KIND", "PAGES", "LAST CHANGE", "NEXT RUN", "LAST OUTCOME")]
    rows += [_row(report, timezone, now) for report in reports]
    widths = [max(len(row[column]) for row in rows) for column in range(5)]
    for row in rows:
        print(printable("  ".join([*map(str.ljust, row, widths), row[-1]])))
    for track, report in zip(chosen, reports, strict=True):
        if remedy := health.remedy(track, report["code"]):
            print(printable(f"{track.name}: {remedy}"))
        troubles = health.source_troubles(store, track) if report["error"] else []
        if wall := next((one for one in troubles if one.is_wall), None):
            print(printable(f"{track.name}: If this answer is the real page, `{wall.accept}` takes it."))
    published.warn_of_unreached(configuration, chosen)
    dropped = set() if options.track else set(store.names()) - {track.name for track in configuration.tracks}
    for name in sorted(dropped):
        if not name.startswith("_") and store.summary(name).get("pages"):
            complain(name, f"no longer in {configuration.path}; its pages stay until `turbo forget` or `turbo rename`")
    return 0


def _row(report: health.Report, timezone: str, now: float) -> tuple[str, str, str, str, str, str]:
    changed, due = report["last_change"], report["next_run"]
    when = "paused"
    if due:
        when = "due" if clock.seconds(due) <= now else clock.shown(due, timezone)
    outcome = [report["outcome"] or "not run yet"]
    outcome += [f": {report['error']}"] if report["error"] else []
    outcome += [f"; {report['warning']}"] if report["warning"] else []
    outcome += [f"; {report['held']} held back (turbo accept {report['track']})"] if report["held"] else []
    if report["overdue"] and report["last_run"]:
        when = "overdue"
        outcome.append(f"; not run since {clock.shown(report['last_run'], timezone)}, so is turbo running?")
    if report["running"]:
        when = "running"
    shown = clock.shown(changed, timezone) if changed else "-"
    return report["track"], report["kind"], str(report["pages"]), shown, when, "".join(outcome)
