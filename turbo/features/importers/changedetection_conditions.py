"""The triggers, conditions and restock settings of changedetection.io, as `when`."""

import re
from decimal import Decimal

from turbo.features.importers import rules
from turbo.features.importers.jobs import Foreign, Job, is_set, items_of, mapping_of, text_of
from turbo.model.settings import Condition
from turbo.syntax import numbers

# Where the releases have kept a watch's restock settings, the newest first. The oldest kept them in the watch itself.
_RESTOCK_PLACES = ("restock_diff", "processor_config_restock_diff", "restock_settings")
_DIFF_FLAGS = ("filter_text_added", "filter_text_removed", "filter_text_replaced")
KEYS = (
    *_RESTOCK_PLACES, *_DIFF_FLAGS, "conditions", "conditions_match_logic", "processor", "track_ldjson_price_data",
    "follow_price_changes", "in_stock_only", "price_change_threshold_percent",
)  # fmt: skip

_AVAILABLE = "^(?:in stock|online only|in store only|limited availability|pre-sale)"
_LEAST_MOVE = "0.01"
_HAIR = Decimal("0.0001")  # makes "below" of "at most"


def pattern_of(rule: str) -> str:
    """Return the regular expression for a rule: /pattern/flags, or else text in any letter case."""
    if not (found := re.fullmatch(r"/(.+)/([a-z]*)", rule)):
        return "(?i)" + rules.literal(rule)
    flags = "".join(sorted(set(found[2] or "i") & set("aisx")))
    return f"(?{flags}){found[1]}" if flags else found[1]


def follows_offer(watch: Foreign) -> bool:
    return watch.get("processor") == "restock_diff" or watch.get("track_ldjson_price_data") == "accepted"


def apply(job: Job, watch: Foreign, triggers: list[str], blockers: list[str]) -> None:
    """Carry over what decides whether a change of text is told."""
    if triggers:
        job.require([{"contains": _any_of([rule])} for rule in triggers], "trigger_text")
    if blockers:
        job.require([{"lacks": _any_of(blockers)}], "text_should_not_be_present")
    _apply_conditions(job, watch)
    if any(
        key in condition
        for condition in job.settings.get("when", ())
        for key in ("contains", "lacks", "below", "above")
    ):
        job.notes.append("it now tells when its condition comes to hold, and not each change while it holds")
    added, removed, replaced = (watch.get(key) is not False for key in _DIFF_FLAGS)
    if not replaced and (added or removed):
        rules.tell_only(job, "filter_text_replaced", added=added, removed=removed)
    else:
        job.left += [key for key in _DIFF_FLAGS if watch.get(key) is False]
    if watch.get("processor") not in (None, "", "text_json_diff"):
        job.left.append("processor")


def apply_restock(job: Job, watch: Foreign, tags: list[Foreign]) -> None:
    """Ask for the changes of price and availability that a restock watch told."""
    owner = next((tag for tag in tags if tag.get("overrides_watch")), watch)
    settings = next((mapping_of(owner[key]) for key in _RESTOCK_PLACES if owner.get(key)), owner)
    stock = settings.get("in_stock_processing") or ("in_stock_only" if settings.get("in_stock_only", True) else "all")
    choices: list[Condition] = []
    if stock != "off":
        choices.append({"field": "availability"})
    if stock == "in_stock_only":
        choices[0]["contains"] = _AVAILABLE
    if settings.get("follow_price_changes", True):
        percent, low, high = (settings.get(f"price_change_{key}") for key in ("threshold_percent", "min", "max"))
        moved: Condition = {"field": "price", "moves": f"{percent}%" if percent else _LEAST_MOVE}
        choices += [moved | {"below": text_of(low)}] if low else []
        choices += [moved | {"above": text_of(high)}] if high else []
        choices += [] if low or high else [moved]
    job.require(choices, "restock settings that tell nothing")
    job.left += ["conditions"] if _complete_rules(watch) else []


def apply_embedded_query(job: Job, queries: list[str]) -> None:
    """Carry over a JSON filter on a web page. Of the JSON in a page, turbo reads the offer alone."""
    asked = [re.search(r"(?i)(price|availability|offers)\W*$", query) for query in queries]
    if all(asked):
        words = {found[1].lower() for found in asked if found}
        job.require(
            [{"field": name} for name in ("price", "availability") if words & {name, "offers"}], "include_filters"
        )
    else:
        job.left.append("include_filters for the JSON inside a web page, whose text is watched instead")


def _any_of(written: list[str]) -> str:
    """Join rules into one pattern for `when`, which ignores letter case by itself."""
    patterns = [pattern_of(rule).removeprefix("(?i)") for rule in written]
    return "|".join(map(rules.scoped, patterns)) if patterns[1:] else patterns[0]


def _complete_rules(watch: Foreign) -> list[Foreign]:
    """Return the rows of `conditions`, without the empty ones that the form leaves."""
    rows = map(mapping_of, items_of(watch.get("conditions")))
    return [
        row
        for row in rows
        if all(is_set(row.get(key)) and row[key] != "None" for key in ("field", "operator", "value"))
    ]


def _apply_conditions(job: Job, watch: Foreign) -> None:
    said = [_condition(job, row) for row in _complete_rules(watch)]
    if said and watch.get("conditions_match_logic") == "ANY":
        # With only some of the choices, changes that the watch told would be hidden.
        job.require(said if all(said) else [], "conditions")
        return
    for number, condition in enumerate(said, 1):
        job.require([condition] if condition else [], f"row {number} of conditions")


def _condition(job: Job, row: Foreign) -> Condition:
    """Return one row of `conditions`, or an empty condition if turbo cannot say it."""
    operator, value = text_of(row["operator"]), text_of(row["value"])
    on_text: dict[str, Condition] = {
        "in": {"contains": rules.literal(value)},
        "!in": {"lacks": rules.literal(value)},
        "contains_regex": {"contains": value},
        "!contains_regex": {"lacks": value},
        "starts_with": {"contains": rf"\A{rules.literal(value.strip())}"},
        "ends_with": {"contains": rf"{rules.literal(value.strip())}\s*\Z"},
    }
    if row["field"] == "page_filtered_text":
        return on_text.get(operator, {})
    number, selected = numbers.read(value), job.settings.get("select", [])
    if row["field"] != "extracted_number" or number is None or len(selected) != 1:
        return {}
    field = selected[0] if job.kind == "data" else "price"
    on_number: dict[str, Condition] = {
        "<": {"field": field, "below": f"{number:f}"},
        "<=": {"field": field, "below": f"{number + _HAIR:f}"},
        ">": {"field": field, "above": f"{number:f}"},
        ">=": {"field": field, "above": f"{number - _HAIR:f}"},
    }
    return on_number.get(operator, {})
