"""The values of a page's fields, whatever its shape, as `when` and `turbo values` name them."""

import re

from turbo.compare.prose import fields
from turbo.model.pages import Version
from turbo.model.units import Units, is_printed
from turbo.syntax import money, numbers

_THOUSANDTHS = re.compile(r"^(\d+\.\d{3}) .*")


def values_of(version: Version, name: str) -> dict[str, str]:
    """Return the values of a field, or without a name of all, by their paths. Raises ValueError if it is no path."""
    if version.shape == "fields":
        from turbo.compare import data

        return dict(data.values_at(version.units, name or "*"))
    if version.shape == "deps":
        versions = {unit.get("name", ""): unit.get("version", "") for unit in reversed(version.units)}
        return {one: value for one, value in reversed(versions.items()) if one and name in ("", one)}
    # A price always has a decimal point; beside its currency, 1.459 would be read as over a thousand.
    found = fields.of(version.units, name).items()
    values = {path: _THOUSANDTHS.sub(r"\1", value) if path.endswith("price") else value for path, value in found}
    asks_for_price = name in ("", "price") and version.shape == "blocks"
    price = _selected_price(list(filter(is_printed, version.units))) if asks_for_price else ""
    return values | {"price": price} if price else values


def values_before(old: Version, new: Version, name: str) -> dict[str, str]:
    """Return the values in an earlier version. A row of data has its present path, wherever it stood then."""
    if not old.shape == new.shape == "fields":
        return values_of(old, name)
    from turbo.compare import data

    return dict(data.values_before(old.units, new.units, name))


def _selected_price(units: Units) -> str:
    """Return the only number on a page without an offer, as `select` leaves it. A struck price does not count.

    Beside other blocks it must be a bare amount of money, or "Free delivery over $50" would pass for the price.
    """
    if any(unit["kind"] == "field" and unit.get("path") == ["price"] for unit in units):
        return ""
    texts = (" ".join(fields.not_struck(unit)).strip() for unit in units if unit["kind"] != "field")
    figures = [text for text in texts if re.search(r"\d", text)]
    if len(figures) != 1 or numbers.read(figures[0]) is None:
        return ""
    amount = money.first(figures[0])
    is_bare = amount is not None and amount.stop - amount.start == len(figures[0])
    return figures[0] if is_bare or len(units) == 1 else ""
