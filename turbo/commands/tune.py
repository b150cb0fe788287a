"""Find what moves on its own in a track, and propose rules against it."""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice
from typing import cast

from turbo import config
from turbo.commands._arguments import Parser, count
from turbo.compare.summary import clipped, counted
from turbo.config import editor
from turbo.convert.body import Body, Rules
from turbo.features import tune
from turbo.features.tune import Series, lost_text, samples
from turbo.features.tune.evidence import Proposal, applied, changes
from turbo.features.tune.samples import Stored
from turbo.features.tune.versions import lines_of, pages_of
from turbo.model.records import Source
from turbo.model.tracks import KINDS, Track
from turbo.pipeline import dry_run, pool
from turbo.store import Store
from turbo.store.versions import units
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import complain, printable

READS = 6
LEAST_READS = 3

_KINDS = [name for name, kind in KINDS.items() if kind.selectors]


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("track", metavar="TRACK")
    parser.add_argument("--reads", type=count, default=READS, metavar="N", help=f"how often to read it ({READS})")
    parser.flag("--write", "put the rules into turbo.yaml")
    options = parser.parse()
    configuration = config.load(options.config)
    config.check_selectors(configuration)
    (track,) = configuration.named([options.track])
    if track.kind not in _KINDS:
        raise Fatal(f"{track.name} is a {track.kind} track; only {', '.join(_KINDS)} tracks can be tuned")
    if options.reads < LEAST_READS:
        raise Fatal(f"it takes at least {LEAST_READS} reads to tell noise from an edit")
    store = Store(configuration.places)
    try:
        proposals, in_place = _tuned(track, store, options.reads)
    except Failure as failure:
        raise Failure(f"{track.name}: {failure}") from None
    if proposals and options.write:
        _write(options.config, track.name, proposals, in_place)
        print(f"Wrote {counted(len(proposals), 'rule')} to {configuration.path}.")
    elif proposals:
        print(f"`turbo tune {track.name} --write` puts this into {configuration.path}.")
    return 0


def _tuned(track: Track, store: Store, reads: int) -> tuple[list[Proposal], bool]:
    """Read the track, and return the sure proposals, and whether they replace the track's rules under their key."""
    stored = Stored(store, track)
    rounds = samples.rounds(track, dry_run.polite_web(store.folder), stored)
    first = [(source, pool.converted(source.copy())) for source in next(rounds)]
    if dead := [source for source, result in first if "error" not in source and result.get("code") == "no-match"]:
        return [_new_select(track, dead[0], store, stored)], not track.traits.has_listing
    live = {source["key"]: [samples.body_of(source)] for source, result in first if "error" not in result}
    if not live:
        raise Failure(first[0][1]["error"])
    if sys.stderr.isatty():
        complain(track.name, f"reading it {reads} times, {track.settings['host_gap']:g}s apart")
    for source in (source for each in islice(rounds, reads - 1) for source in each if source["key"] in live):
        result = pool.converted(source.copy())
        if "error" in result:
            complain(track.name, source["key"], result["error"], "leaving this read out")
        else:
            live[source["key"]].append(samples.body_of(source))
    if max(map(len, live.values())) < LEAST_READS:
        raise Failure(f"fewer than {LEAST_READS} reads succeeded, too few to tell noise from an edit")
    rules, earlier = next(iter(live.values()))[0].rules, stored.bodies()
    sources = [Series(earlier.get(key, []), live.get(key, [])) for key in live | earlier]
    proposals = tune.propose(sources, track.kind, rules)
    counts = counted(sum(map(len, live.values())), "read"), counted(sum(map(len, earlier.values())), "stored version")
    print(f"{track.name}: compared {' and '.join(counts)}.")
    for line in _report(track, proposals, sources, stored, rules):
        print(printable(line))
    if track.settings.get("raw"):
        complain(track.name, "warning: with raw, every change of the bytes is a revision, whatever the rules")
    return [proposal for proposal in proposals if not proposal.doubt], False


def _new_select(track: Track, source: Source, store: Store, stored: Stored) -> Proposal:
    page = stored.state.pages.get(source["key"] if track.traits.has_listing else "")
    line = store.journal.find(page["revision"]) if page else None
    if not line or "objects" not in line:
        raise Failure("select matches nothing, and no text is stored to look for; choose another by hand")
    proposal = lost_text.new_select(samples.body_of(source), track.kind, units(store.objects, line) or ())
    if not proposal:
        raise Failure("select matches nothing, and nothing on the page is like the stored text; choose another by hand")
    print(f"{track.name}: select matches nothing. The text is now here:\n{printable(_rule(proposal))}")
    return proposal


def _rule(proposal: Proposal) -> str:
    return f"  {proposal.key}: {editor.written(proposal.rule)}  # {proposal.why}"


def _report(
    track: Track, proposals: list[Proposal], sources: list[Series], stored: Stored, old: Rules
) -> Iterator[str]:
    new = applied(old, proposals)
    if new != old:
        yield "These rules silence what moves on its own:"
        yield from (_rule(proposal) for proposal in proposals if not proposal.doubt)
        yield from _history(track, stored, old, new)
    for doubt, doubtful in groupby((one for one in proposals if one.doubt), lambda one: one.doubt):
        yield from (f"Not proposed, since {doubt}:", *map(_rule, doubtful))
    reads = [[lines_of(pages_of(body, track.kind, new)) for body in one.live] for one in sources]
    for versions in filter(changes, reads):
        lines = [line for version in versions for line in version]
        steady = set.intersection(*map(set, versions))
        example = clipped(next((line for line in lines if line not in steady), "the order of its blocks"), 80)
        how = "Still moves" if changes(versions) > 1 else "Changed once between reads, as an edit would"
        yield f"{how}: {example}"
    if all(one.key == "key" and one.doubt for one in proposals) and not any(map(changes, reads)):
        yield "Nothing moves on its own."


def _history(track: Track, stored: Stored, old: Rules, new: Rules) -> Iterator[str]:
    pages = cache(lambda body, rules: pages_of(body, track.kind, rules))

    def is_same(bodies: list[Body], key: str, rules: Rules) -> bool:
        was, now = (pages(body, rules).get(key if track.traits.has_items else "") for body in bodies)
        return bool(was and now and lines_of({key: was}) == lines_of({key: now}))

    told: dict[bool, list[str]] = {True: [], False: []}
    for line, *bodies in stored.edits():
        if not is_same(bodies, line["key"], old):
            words = f"  r{line['revision']} {line['path']}: {line['note']} {line.get('detail', '')}"
            told[is_same(bodies, line["key"], new)].append(words.rstrip())
    for silenced, heading in ((True, "They would have silenced"), (False, "They would have kept")):
        if told[silenced] or (silenced and told[False]):
            yield f"{heading} {counted(len(told[silenced]), 'revision')}{':' if told[silenced] else '.'}"
            yield from told[silenced]


def _write(config_flag: str | None, name: str, proposals: list[Proposal], in_place: bool) -> None:
    configuration = config.load(config_flag)  # anew, since reading took a while
    (track,), text = configuration.named([name]), configuration.text
    for key in dict.fromkeys(proposal.key for proposal in proposals):
        # A track's own list hides the one in `defaults`, so it starts as a copy of that.
        kept = [] if in_place else cast(list[str], track.settings.get(key, []))
        rules = list(dict.fromkeys([*kept, *(proposal.rule for proposal in proposals if proposal.key == key)]))
        text = editor.with_key(text, name, key, rules[0] if in_place else rules)
    for was, now in zip(configuration.tracks, config.parse(text, configuration.path).tracks, strict=True):
        if was != now and was.name != name:
            raise Fatal(f'"{was.name}" shares its keys with "{name}" through an anchor; add the rules by hand')
    editor.save(configuration.path, text)
