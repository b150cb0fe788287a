"""The process that reads an address for the web pages: a `track` record goes in, and one converted source comes out.

It is a process of its own because converting forks, which the server's threads must not do.
"""

from turbo.features.add import discover
from turbo.fetch import sizes
from turbo.fetch.web import Web
from turbo.model import digests, records
from turbo.model.records import Source, is_source, is_track
from turbo.model.tracks import KINDS, Track
from turbo.pipeline import dry_run, locate, pool, stage, stream
from turbo.store.users import ADDED_KINDS
from turbo.system.errors import Failure

MAX_ITEMS = 1000  # of a feed that a stranger adds; each becomes a file
LONGEST_WAIT = 26  # seconds until the last request; the preview must still end in its time


def main() -> int:
    web = dry_run.polite_web(locate.places_for(None).state)
    web.wait_at_most(LONGEST_WAIT)
    for record in filter(is_track, stream.Input()):
        stream.write(look(records.track_of(record), web))
    return 0


def look(track: Track, web: Web) -> Source:
    """Read a url track once, and convert the answer as the kind that it turns out to be."""
    source = next(filter(is_source, dry_run.fetch(track, web)))
    if "error" in source:
        return source
    try:
        source = pool.converted(_as_its_kind(source))
        if len(source.get("pages", ())) > MAX_ITEMS:
            raise Failure(
                f"the feed has over {MAX_ITEMS} items, which is too many pages to add here", code="too-many-pages"
            )
    except Failure as failure:
        return records.failed(source, failure)
    if "error" not in source and "warning" not in source and (warning := dry_run.too_few_words(source)):
        source |= {"warning": warning, "code": "no-text"}
    return source


def _as_its_kind(source: Source) -> Source:
    """Return the source as a track of its kind would have read it. Only a url track leaves gzip packed."""
    body = pool.body_of(source)
    is_packed = body.data.startswith(sizes.GZIP_MARK)
    data = sizes.gunzipped(body.data, sizes.FILE) if is_packed else body.data
    kind = discover.kind_of_body(body._replace(data=data), source["key"])
    if kind not in ADDED_KINDS:
        raise Failure(f"this is a {kind}, which lists too many pages to add here", code="too-many-pages")
    if is_packed and not KINDS[kind].reads_anything:
        source = source | {"digest": digests.of_bytes(data)}
        records.put_body(source, data, packed=True)
    return source | {"kind": kind}


if __name__ == "__main__":
    stage.run(main)
