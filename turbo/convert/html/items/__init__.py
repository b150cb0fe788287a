"""The items of a page: its cards, bullets, table rows and definitions, found from what is repeated."""

from collections.abc import Sequence

from turbo.convert.blocks import Block, Box
from turbo.convert.html.items import naming, runs
from turbo.convert.html.zones.layout import Layout
from turbo.model.units import Item


def mark(blocks: Sequence[Block], layout: Layout, keys: Sequence[str] = ()) -> None:
    """Give each block of an item that item, with its title, link and price. `keys` name columns of tables."""
    by_box: dict[Box, Item | None] = {}
    for number, run in enumerate(runs.find(layout), 1):
        for member, item in zip(run, naming.items_of(run, number, layout), strict=True):
            by_box[member] = item
            for block in layout.blocks_in(member) if item else ():
                block.item = item
    # Controls and pictures are not in the layout, but may stand on a card.
    for block in (block for block in blocks if not block.item and not block.is_margin) if by_box else ():
        block.item = next((by_box[box] for box in block.around() if box in by_box), None)
    if keys:
        _mark_keys(blocks, [key.casefold() for key in keys])


def _mark_keys(blocks: Sequence[Block], keys: Sequence[str]) -> None:
    """Give each row its cells in the columns that the keys name. The first row of its table names those."""
    columns: dict[object, list[int]] = {}
    for row in (block for block in blocks if block.table):
        cells = row.cell_texts
        if not columns.get(row.table):
            columns[row.table] = [at for at, name in enumerate(cells) if name.casefold() in keys]
        elif row.item and (key := " ".join(cells[at] for at in columns[row.table] if at < len(cells)).strip()):
            row.item["key"] = key
