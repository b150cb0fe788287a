"""Store the revisions of a stream in the history and in out/, and print what happened."""

from collections.abc import Iterator
from typing import Any, cast

from turbo.commands._arguments import Parser
from turbo.commands._progress import Progress
from turbo.compare.reasons import in_plain_words
from turbo.compare.summary import beyond, clipped
from turbo.model.journal_lines import Line, is_news
from turbo.model.records import Record
from turbo.model.tracks import ADDED, Track
from turbo.pipeline import locate, stream
from turbo.pipeline.stream import Input
from turbo.store import Store
from turbo.store.state import TrackState
from turbo.store.writer import Explain, Writer
from turbo.system.errors import Fatal
from turbo.system.messages import cause_of, complain, printable


def main() -> int:
    parser = Parser(__doc__)
    parser.flag("--text", "print a line for each revision, not records")
    parser.flag("--news", "print only news, and trouble only when it starts, changes or ends")
    options = parser.parse()
    progress, status = Progress(), 0
    try:
        store = Store(locate.places_for(options.config))
        for record in write(Input(), Writer(store, _explainer), progress):
            if record.get("type") == "revision":
                _recognise_feed(store, cast(Line, record))
            status |= record.get("type") == "outcome" and record.get("outcome") == "failed"
            with progress.aside():
                _print(record, options)
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        complain(f"{cause_of(error)}; stopping, and the next run goes on from here")
        return 1
    finally:
        progress.close()
    return status


def write(records: Input, writer: Writer, progress: Progress) -> Iterator[Record]:
    """Hand the records to the writer, and yield what comes of them.

    What has arrived is committed when the input pauses.
    """
    try:
        for record in records:
            progress.see(record)
            try:
                writer.take(record)
            except Fatal as error:
                raise records.broken(str(error)) from None
            del record
            if writer.full or not records.lines.ready(writer.patience):
                yield from writer.flush()
    except Fatal:
        yield from writer.flush()
        raise
    yield from writer.flush()
    if left := writer.open_tracks():
        names = ", ".join(left[:3]) + (f" and {len(left) - 3} more" if left[3:] else "")
        raise Fatal(f"{names}: the stream ends inside the track; nothing is removed")


def _print(record: Record, options: Any) -> None:
    kind = record.get("type")
    if kind == "notice":
        wanted = record.get("new") if options.news else record.get("level") != "recovery"
        if wanted and not record.get("told"):
            complain(str(record.get("track", "")), str(record.get("message", "")))
    elif options.news and not (kind == "revision" and is_news(cast(Line, {"cause": "", **record}))):
        return
    elif not options.text:
        stream.write(record)
    elif kind == "revision":
        note, reason = str(record.get("note")), in_plain_words(str(record.get("minor") or ""))
        more = f"(minor: {reason})" if reason else beyond(note, str(record.get("detail", "")))
        is_new_in_listing = record.get("change") == "added" and record.get("key") and not record.get("detail")
        if is_new_in_listing and record.get("title"):
            note = f'{note} "{clipped(str(record.get("title")), 120)}"'
        print(printable(f"{record.get('path')}: {note} {more}".rstrip()))


def _recognise_feed(store: Store, line: Line) -> None:
    is_added_url = line.get("track", "").startswith(ADDED) and line.get("kind") == "url"
    if is_added_url and "objects" in line and not line.get("web"):
        from turbo.features.add import late_feeds

        late_feeds.recognise(store, line)


def _explainer(store: Store, track: Track, state: TrackState) -> Explain:
    from turbo.pipeline import removals  # most runs remove nothing, and need not load compare/

    return removals.Removals(store, track, state).explained
