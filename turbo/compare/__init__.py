"""Comparing two versions of a page. `compare` matches them once, and all that tells of a change reads its result."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from turbo.model.units import Units, is_content, is_printed

if TYPE_CHECKING:
    from turbo.compare.changes import Comparison
    from turbo.model.journal_lines import Silenced
    from turbo.model.pages import Version


def compare(
    old: "Version", new: "Version", *, rotated_before: Collection[str] = (), silenced: "Silenced | None" = None
) -> "Comparison":
    """Match two versions by their units, or by the lines of their Markdown where the units cannot show the change.

    They cannot if the shape has changed, or if a script has edited only the text or has spoiled the units.
    `rotated_before` names the links whose tokens changed on the read before too.
    Edits in the `silenced` places are minor.
    """
    from turbo.compare.lines import LineComparison

    shapes = {version.shape for version in (old, new) if version.text or version.units}
    only_text_differs = old.text != new.text and old.units == new.units
    if len(shapes) > 1 or old.lacks_units or new.lacks_units or only_text_differs:
        return LineComparison(old.text, new.text)
    if shapes == {"fields"}:
        from turbo.compare import data

        return data.compare(old.units, new.units, silenced)
    if shapes == {"api"}:
        from turbo.compare.code.api import PackageComparison

        return PackageComparison(old.units, new.units)
    if shapes == {"deps"}:
        from turbo.compare.code.deps import DependencyComparison

        return DependencyComparison(old.units, new.units)
    from turbo.compare.prose.note import ProseComparison

    found = ProseComparison(_comparable(old, new), _comparable(new, old), rotated_before, silenced or ())
    return found if old.text == new.text or found.shows_a_difference() else LineComparison(old.text, new.text)


def _comparable(version: "Version", other: "Version") -> Units:
    """Leave out the margin that the other version's release did not store, since that has not come or gone."""
    if not other.lacks_unprinted:
        return version.units
    stored = {unit.get("text") for unit in other.units}
    return [unit for unit in version.units if is_printed(unit) or is_content(unit) or unit["text"] in stored]
