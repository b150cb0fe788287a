"""The zone of what stays off the Markdown. Controls and forms belong to the content if they stand in it."""

import re
from collections.abc import Sequence

from turbo.convert.blocks import Block
from turbo.convert.html import parser
from turbo.convert.html.zones import names
from turbo.convert.html.zones.layout import Layout

_EDITION = re.compile(r"(?i)lang|locale|country|currenc")


def mark_content(blocks: Sequence[Block], layout: Layout) -> None:
    """Give each control and form the zone of the printed text beside it. The other blocks have theirs already."""
    before: Block | None = None
    waiting: list[Block] = []  # these open their box, and so go with the text that follows
    for block in (block for block in blocks if block.unit or block.kind == "picture"):
        if block.is_printed:
            for one in waiting:
                one.is_margin = block.is_margin
            before, waiting = block, []
        elif _may_be_content(block):
            shared = next((box for box in block.around() if box.start < box.stop), None)
            if layout.holds(shared or layout.page, "main") and not (shared and shared.tag == "main"):
                continue  # it stands beside `main`, with nothing that is printed
            if before and (shared is None or shared in before.around()):
                block.is_margin = before.is_margin
            else:
                waiting.append(block)


def _may_be_content(block: Block) -> bool:
    """Whether a block is a control, a picture or part of a form, and stands in no sidebar, footer or sign-up box."""
    unprinted = [box for box in block.around() if box.start == box.stop]
    if block.kind == "control" and _picks_edition(block):
        return False
    if block.kind not in ("control", "picture") and not any(box.tag == "form" for box in unprinted):
        return False
    return not any(
        (box.is_scrap and box.tag != "form") or names.word_for(box, block) not in ("", "form") for box in unprinted
    )


def _picks_edition(control: Block) -> bool:
    """Whether a list of choices only leads to the site in another language, country or currency."""
    option = control.pieces[0][0].node
    choices = next((one for one in parser.ancestors(option) if one.tag == "select"), None) if option else None
    if not choices:
        return False
    offers_english = any(line.startswith("English") for line in control.text.split("\n"))
    return offers_english or bool(_EDITION.search(f"{parser.get(choices, 'id')} {parser.get(choices, 'name')}"))
