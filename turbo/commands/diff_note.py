"""Compare each page with its last version, and add its path, its change and its note."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from turbo.commands._arguments import Parser
from turbo.pipeline import stage

if TYPE_CHECKING:
    from turbo.model.records import Record
    from turbo.pipeline.stream import Input


def main() -> int:
    parser = Parser(__doc__)
    parser.flag("--quiet", "leave the records that have no pages for turbo-write to check")
    options = parser.parse()
    marks = (b'"pages"', b'"complete"') if options.quiet else ()
    return stage.pipe(partial(_annotated, options.config), marks, quiet=True)


def _annotated(config_flag: str | None, records: "Input") -> Iterator["Record"]:
    from turbo.pipeline import locate
    from turbo.pipeline.annotate import annotate
    from turbo.store import Store

    return annotate(records, Store(locate.places_for(config_flag)))
