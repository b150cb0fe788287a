"""A diff as one HTML file, to send on or to print. It needs no server, and is never cut into parts."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader

from turbo.compare import compare
from turbo.model.journal_lines import Line, base_of, silenced_between
from turbo.model.pages import Version
from turbo.publish.web import folds, markup, reading
from turbo.publish.web.blocks import blocks_of

TEMPLATES = Environment(
    loader=PackageLoader("turbo.publish.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.filters.update(markup.FILTERS)


def of(old: Line | None, new: Line, load: Callable[[Line | None], Version], when: Callable[[Line], str]) -> str:
    """Draw what differs between two revisions. Minor changes are shown too, since paper has no folds to open."""
    comparison = compare(load(old), load(new), silenced=silenced_between(old, new))
    blocks = list(blocks_of(comparison.edits()))
    parts = folds.parts(["same" if block.weight == "same" else "change" for block in blocks])
    return TEMPLATES.get_template("redline.html").render(
        old=old,
        new=new,
        when=when,
        note=new["note"] if (old["revision"] if old else 0) == base_of(new) else "",
        retitled=reading.retitled(old, new),
        breaking=reading.breaking(comparison, blocks),
        parts=[(is_fold, blocks[places.start : places.stop]) for is_fold, places in parts],
    )
