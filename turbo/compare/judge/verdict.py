"""A converted page against its last version: whether it is a revision, whether that is news, and in what words."""

from collections.abc import Callable, Sequence
from functools import cached_property

from turbo.compare import compare, edits
from turbo.compare.changes import Comparison
from turbo.compare.judge import differences, holds, restless
from turbo.compare.judge.stored_version import StoredVersion
from turbo.compare.prose.places import NOTICE, RESTLESS
from turbo.compare.summary import Summary, dated
from turbo.model import digests
from turbo.model.journal_lines import Line, standing_of
from turbo.model.pages import Cause, Page, Verdict, Version, content_digest, encoded, text_digest, version_of
from turbo.model.records import Source
from turbo.model.settings import Condition, Settings
from turbo.model.state_entries import SourceEntry, settling
from turbo.model.tracks import KINDS
from turbo.system import clock

Vain = Callable[[], Sequence[Condition]]  # gives `conditions.in_vain` of a listing, which may load all its pages


def cause_of(source: Source, entry: SourceEntry) -> Cause:
    """Return why a page of this source differs from its last version. `entry` is what the state knows of it."""
    rules = digests.of_settings(source["kind"], source.get("rules", {}))
    only_rules_differ = entry.get("digest") == source.get("digest", "") and entry.get("rules") != rules
    is_our_doing = source.get("stored") == "last" or source.get("widened") or only_rules_differ
    return "rules" if is_our_doing else entry.get("cause", "source")


def judge(
    page: Page, source: Source, last: StoredVersion | None, entry: SourceEntry, settings: Settings, vain: Vain = tuple
) -> Verdict:
    """Compare a page with its last version, and return the fields that turbo-diff-note adds to it.

    Raises Wall if the comparison shows that the answer is not the page.
    """
    return _Case(page, source, last, entry, settings, vain).verdict()


class _Case:
    """One page of one answer, on its way to a verdict."""

    def __init__(
        self, page: Page, source: Source, last: StoredVersion | None, entry: SourceEntry, settings: Settings, vain: Vain
    ) -> None:
        self._page, self._source, self._last, self._entry, self._settings = page, source, last, entry, settings
        self._vain, self._cause = vain, cause_of(source, entry)
        self._text_digest = text_digest(page)
        self._tells_all = not settings.get("quiet", True) or bool(settings.get("raw"))  # only `when` makes it minor
        self._history = entry.get("places", {}).get(page["key"], {})
        self._stirred: list[str] = []
        self._basis: Verdict = {}  # what a later comparison must know to agree with the note

    def verdict(self) -> Verdict:
        last = self._last
        if last and not self._source.get("stored"):
            self._refuse_walls(last)
        if last is None or last.was_removed:
            return self._added(last)
        page, same_text = self._page, self._has_text_of(last.line)
        if same_text and last.is_lost:
            return self._converted_again("its objects were lost", last)
        others = differences.beside_text(page, self._source, last.line, self._settings, same_text=same_text)
        has_new_address = self._cause == "rules" and page["source"] != last.line["source"]
        if same_text and self._cause != "rules":
            others += self._beyond_markdown(last)
        if same_text and not others and not has_new_address:
            return self._with_same_text(last)
        old = page["text"] if same_text else last.text()
        if held := self._held(old, last):
            return held
        revision = self._revision(old)
        if self._cause == "rules":
            return revision | self._worded("Converted again", Summary(""), standing_of(last.line)["note"])
        del old  # a data file's page may be huge, and its units are still to be loaded
        summaries = others if same_text else [self._in_content(), *others]
        summary, marks = self._with_return(differences.joined(summaries, self._tells_all), last)
        if self._settings.get("when"):
            summary, marks = self._with_conditions(summary, marks, last)
        if summary.minor and "returns_to" not in marks:
            summary = self._settled(last) or summary
        if self._stirred:
            marks["stirred"] = self._stirred
            summary = summary if "swapping" in marks else restless.announced(summary, self._history, self._stirred)
        return self._changed({**revision, **marks}, summary, last)

    def _with_same_text(self, last: StoredVersion) -> Verdict:
        """Judge a page that reads as before. Units that new rules give are stored for the next comparison."""
        if self._cause == "rules":
            if last.line.get("shape") != self._page.get("shape", "blocks") or not self._has_units_of(last.line):
                return self._converted_again("the text is the same", last)
        elif settled := self._settled(last):
            return self._changed(self._revision(self._page["text"]), settled, last)
        return {"change": "unchanged"}

    def _changed(self, revision: Verdict, summary: Summary, last: StoredVersion) -> Verdict:
        previous = last.line["note"] if summary.minor else standing_of(last.line)["note"]
        revision = revision if summary.minor else revision | self._basis
        return revision | self._worded("Changed", summary, previous)

    def _in_content(self) -> Summary:
        """Say how the page has changed outside its restless places, and note which places have stirred."""
        if self._tells_all or self._settings.get("when"):
            return differences.in_text(self._comparison)
        summary, self._stirred = restless.judged(self._comparison, self._history, clock.seconds(self._source["time"]))
        self._basis = restless.silenced(self._history, self._stirred)
        return summary if summary.note else differences.in_text(self._comparison)

    def _settled(self, last: StoredVersion) -> Summary | None:
        """Say how a page that has just stopped swapping differs from what was told last, if that is news."""
        if self._source.get("stored") or self._page["key"] not in settling(self._entry):
            return None
        # What a notice has come to say must be told.
        history = {place: past for place, past in self._history.items() if not place.startswith(NOTICE)}
        told = last.as_told()
        comparison = compare(told.load(), version_of(self._page))
        summary, stirred = restless.judged(comparison, history, clock.seconds(self._source["time"]))
        if summary.minor or not summary.note:
            return None
        self._basis = restless.silenced(history, stirred) | {"compared_with": told.line["revision"]}
        return summary._replace(note=f"{summary.note}; it has stopped swapping, and rests on this version")

    @cached_property
    def _versions(self) -> tuple[Version, Version]:
        """The last version and the new one."""
        last, new = self._last, version_of(self._page)
        if last and new.shape == "fields" and not self._settings.get("when"):
            last = last._replace(text=str)  # it may be huge, and no note quotes it
        old = last.load() if last else Version(shape=new.shape)
        if self._tells_all:
            return differences.without_zones(old), differences.without_zones(new)
        return old, new

    @cached_property
    def _comparison(self) -> Comparison:
        return compare(*self._versions, rotated_before=restless.rotated(self._history))

    def _beyond_markdown(self, last: StoredVersion) -> list[Summary]:
        """Say what has changed in the parts of a web page or document that its Markdown leaves out.

        The other units are not looked at: if they differ, a script has taken that difference out of the text.
        """
        is_prose = self._page.get("shape", "blocks") == "blocks"
        if not is_prose or self._has_units_of(last.line) or any(one.lacks_units for one in self._versions):
            return []
        summary = compare(*(Version(units=differences.unprinted(one)) for one in self._versions)).summary()
        if summary.note and not summary.minor:  # only the whole page shows which places these are
            return [self._in_content()]
        return [summary] if summary.note else []

    def _refuse_walls(self, last: StoredVersion) -> None:
        """Raise Wall if the last version shows that a fetched answer is not the page."""
        source, settings = self._source, self._settings
        if self._cause != "rules" and settings.get("quiet", True) and KINDS[source["kind"]].reads_anything:
            holds.refuse_front_page(source, last, self._page)
        if "next" in settings:
            from turbo.compare.judge import pagers

            pagers.refuse_lost_parts(source, last, settings["max_pages"])

    def _added(self, last: StoredVersion | None) -> Verdict:
        """Word a page's first version, or the first after its removal."""
        added = self._revision("") | {"change": "added", "baseline": bool(self._entry.get("baseline"))}
        summary = self._since_removal(last.line) if last else Summary("")
        if self._settings.get("when"):
            summary, added = self._with_conditions(summary, added, last)
        return added | self._worded("Changed" if last else "First seen", summary)

    def _since_removal(self, line: Line) -> Summary:
        """Say how a page that is back differs from the version that it had before its removal."""
        rules = digests.of_settings(self._source["kind"], self._source.get("rules", {}))
        if self._has_text_of(line):
            summary = Summary("as it was")
        elif line["origin"].get("rules") != rules:
            summary = Summary("the text differs, perhaps through other rules")
        else:
            summary = differences.in_text(self._comparison)
        return Summary(f"back after its removal; {summary.note}", summary.detail)

    def _held(self, old: str, last: StoredVersion) -> Verdict | None:
        """Return the verdict on a version that must wait for the next run."""
        page, source = self._page, self._source
        held = self._entry.get("held", {}).get("pages", {}).get(page["key"])
        if source.get("stored") or self._cause == "rules":
            is_the_held_body = source.get("stored") == "last" and KINDS[source["kind"]].has_items
            return {"change": "held", "held": held} if held and is_the_held_body else None
        cut = holds.seems_cut(source, last, old, page)
        held = holds.hold(old, page["text"], page.get("title", ""), bool(self._settings.get("confirm")), held, cut=cut)
        return {"change": "held", "held": held} if held else None

    def _with_return(self, summary: Summary, last: StoredVersion) -> tuple[Summary, Verdict]:
        """Say so if the page has gone back to an earlier version. Also returns the fields that record it."""
        if summary.minor not in ("", RESTLESS):
            return summary, {}
        content = content_digest(self._page) or self._text_digest
        (present, brought_by), *older = last.contents(content, self._source.get("digest", ""), self._text_digest)
        contents = [content for content, _ in older]
        if content == present or content not in contents:
            return summary, {}
        _, earlier = older[contents.index(content)]
        marks: Verdict = {"returns_to": earlier["revision"]}
        # A page is restless here until it has stayed put for two runs since it last went back.
        is_swapping = self._page["key"] in self._entry.get("restless", ()) and contents[:2] == [content, present]
        if not is_swapping or self._tells_all:
            since = clock.shown(earlier["time"], self._settings["timezone"])
            return summary._replace(note=f"{summary.note}; back to the version of {since}"), marks
        if "swapping" in brought_by:
            summary = summary._replace(minor="the page swaps between two versions")
        else:
            summary = summary._replace(note=f"{summary.note}; it swaps between two versions, and now falls silent")
        return summary, marks | {"swapping": True}

    def _with_conditions(self, summary: Summary, marks: Verdict, last: StoredVersion | None) -> tuple[Summary, Verdict]:
        """Let `when` alone decide whether the change is news. One that cannot be checked is told, with a warning."""
        from turbo.compare.judge import conditions  # few tracks have any, and it is slow to import

        when, (old, new) = self._settings["when"], self._versions
        is_back = last is not None and last.was_removed
        old = Version(shape=new.shape) if is_back else old
        is_no_news = self._entry.get("baseline") or self._cause == "rules"
        if KINDS[self._source["kind"]].has_listing:
            vain = tuple if is_no_news else self._vain  # the other pages are then yet to be stored
            warning = conditions.faults_in_listing(when, old, new, vain)
        else:
            warning = conditions.faults(when, new)
        if warning:
            marks = marks | {"warning": warning}
        if is_no_news:
            return summary, marks
        comparison = compare(old, new) if is_back else self._comparison
        met = conditions.met(when, old, new, comparison, last.told if last else tuple)
        if reason := f"when: {met}" if met else warning:
            note = f"{summary.note} ({reason})" if summary.note else reason
            return summary._replace(note=note, minor="" if met else summary.minor), marks
        return summary._replace(minor=conditions.UNMET), marks

    def _has_text_of(self, line: Line) -> bool:
        return self._text_digest == line["objects"]["text"]

    def _has_units_of(self, line: Line) -> bool:
        return digests.of_bytes(encoded(self._page.get("units", []))) == line["objects"].get("units")

    def _revision(self, old: str) -> Verdict:
        added, removed = edits.line_counts(old, self._page["text"])
        revision: Verdict = {"change": "changed", "cause": self._cause, "baseline": False}
        return revision | {"lines_added": added, "lines_removed": removed}

    def _worded(self, opening: str, summary: Summary, previous: str = "") -> Verdict:
        """Return the note, which must differ from the `previous` one, with its detail and why it is minor, if it is."""
        note = dated(opening, summary.note, self._source["time"], self._settings["timezone"], previous)
        words: Verdict = {"note": note, "detail": summary.detail}
        return words | {"minor": summary.minor} if summary.minor else words

    def _converted_again(self, minor: str, last: StoredVersion) -> Verdict:
        """Return the verdict on a page that must be stored again, though its text is the same."""
        words = self._worded("Converted again", Summary("", minor=minor), last.line["note"])
        return self._revision(self._page["text"]) | words | {"cause": "rules"}
