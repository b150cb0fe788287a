"""One watch of changedetection.io, with its tags and the global settings, as a job."""

import re
from typing import NamedTuple

from turbo.features.importers import changedetection_conditions as conditions
from turbo.features.importers import changedetection_schedules as schedules
from turbo.features.importers import rules
from turbo.features.importers.jobs import Foreign, Job, items_of, mapping_of, other_keys, text_of, texts_of
from turbo.syntax import urls

_USUAL_TIMEOUT = "45"  # seconds
_TEXT_RULES = (
    "include_filters", "css_filter", "subtractive_selectors", "ignore_text", "extract_lines_containing", "trigger_text",
    "text_should_not_be_present",
)  # fmt: skip
_CARRIED = (
    *_TEXT_RULES, *conditions.KEYS, *schedules.KEYS, "url", "title", "tags", "paused", "method", "body", "headers",
    "fetch_backend", "browser_steps", "trim_text_whitespace", "strip_ignored_lines", "notification_urls",
    "notification_muted", "url_match_pattern", "overrides_watch",
)  # fmt: skip
# What the tracker has recorded about a watch, as opposed to what the user has set.
_RECORDED = re.compile(
    r"""uuid | tag | date_created | page_title | content[-_]type | restock | viewed | fetch_time | remote_server_reply
      | has_ldjson_price_data | use_page_title_in_list | consecutive_filter_failures | newest_history_key | history
      | (?: last | previous | llm_last | llm_tokens )_.* | _.* | .*_(?: count | cache | error_step )""",
    re.VERBOSE,
)
_UNSET = {  # values that stand in every watch until the user changes them
    "notification_format": "System default",
    "llm_backend_profile": True,
    "llm_change_summary_mode": "replace",
    "filter_failure_notification_send": True,
}
_FIELD_BY_NAME = re.compile(r"""\[name=["']?([\w.\[\]-]+?)["']?\]$""")


class Watch(NamedTuple):
    own: Foreign
    tags: list[Foreign]
    shared: Foreign  # the global settings
    headers: Foreign  # from all places that have some

    def gathered(self, key: str) -> list[str]:
        """Return the rules under a key: the watch's own, those of its tags, and the global ones."""
        layers = [*(layer.get(key) for layer in (self.own, *self.tags)), self.shared.get(f"global_{key}")]
        return [rule for layer in layers for rule in texts_of(layer)]


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


def job_of(place: str, watch: Watch) -> Job:
    job, address = Job(place, text_of(watch.own.get("title"))), text_of(watch.own.get("url"))
    if not watch.own:
        job.refuse("its file is damaged")
    elif is_template(address + text_of(watch.own.get("body"))):
        job.refuse("its address or body is a template")
    else:
        job.read_from(address.removeprefix("source:"))
    if job.address:
        _request(job, watch)
    if not job.address:
        return job
    schedules.apply(job, watch.own, watch.shared)
    if watch.own.get("paused") or watch.shared.get("all_paused"):
        job.settings["paused"] = True
    if conditions.follows_offer(watch.own):
        conditions.apply_restock(job, watch.own, watch.tags)
        # The tracker reads the offer from the whole page too, whatever these say.
        job.left += [key for key in _TEXT_RULES if watch.own.get(key)]
    else:
        _select(job, watch)
        _filter_text(job, watch)
        conditions.apply(job, watch.own, watch.gathered("trigger_text"), watch.gathered("text_should_not_be_present"))
    if address.startswith("source:") and job.settings.keys().isdisjoint(("select", "ignore", "ignore_text")):
        job.settings["raw"] = True
    elif address.startswith("source:"):
        job.left.append("source: (the text of what it selects is compared, and not the markup)")
    job.left += _other_keys(watch.own) + [f"{key} of a tag" for tag in watch.tags for key in _other_keys(tag)]
    return job


def _other_keys(written: Foreign) -> list[str]:
    changed = [key for key, usual in _UNSET.items() if written.get(key) not in (usual, None, "")]
    return changed + [key for key in other_keys(written, (*_CARRIED, *_UNSET)) if not _RECORDED.fullmatch(key)]


def _request(job: Job, watch: Watch) -> None:
    for name, value in watch.headers.items():
        if is_template(text_of(value)):
            job.left.append(f"the header {name}, which is a template")
        else:
            job.headers[name] = text_of(value)
    if (timeout := text_of(watch.shared.get("timeout"))) not in ("", "0", _USUAL_TIMEOUT):
        job.settings["timeout"] = f"{timeout}s"
    backend = watch.own.get("fetch_backend") or "system"
    if (watch.shared.get("fetch_backend") if backend == "system" else backend) not in (None, "", "html_requests"):
        job.settings["browser"] = True
    steps = [mapping_of(step) for step in items_of(watch.own.get("browser_steps"))]
    steps = [step for step in steps if step.get("operation") not in (None, "", "Choose one", "Goto site")]
    if steps and not _sign_in(job, steps):
        job.left.append("browser_steps")
    job.send(text_of(watch.own.get("method")) or "GET", text_of(watch.own.get("body")))


def _sign_in(job: Job, steps: list[Foreign]) -> bool:
    """Turn browser steps into a login, if all they do is to fill in a form with a password, send it, and go on."""
    acts = [step for step in steps if not text_of(step["operation"]).startswith("Wait")]
    letters = {"Goto URL": "g", "Enter text in field": "e", "Press Enter": "s"}
    operations = [text_of(step["operation"]) for step in acts]
    outline = "".join("s" if one.startswith("Click element") else letters.get(one, "?") for one in operations)
    if not re.fullmatch("g?e+sg?", outline):
        return False
    typed = [step for step, letter in zip(acts, outline, strict=True) if letter == "e"]
    names = [found[1] for step in typed if (found := _FIELD_BY_NAME.search(text_of(step.get("selector"))))]
    page, target = (text_of(acts[at].get("optional_value")) if outline[at] == "g" else job.address for at in (0, -1))
    has_password = any(re.search("(?i)pass|pw", name) for name in names)
    if len(names) < len(typed) or not has_password or not all(map(urls.is_web, (page, target))):
        return False
    job.login, job.address = (page, names), target
    job.notes.append("its browser_steps became a login; check that its url is the page to watch")
    return True


def _select(job: Job, watch: Watch) -> None:
    """Choose the kind and the selectors. What the watch last received tells a web page from data and from a feed."""
    filters = [
        re.sub("^xpath1?:", "", rule) for rule in watch.gathered("include_filters") + watch.gathered("css_filter")
    ]
    queries = [rule for rule in filters if rule.startswith(("json:", "jq:", "jqraw:"))]
    received = text_of(watch.own.get("content-type") or watch.own.get("content_type")).lower()
    is_web_page = "html" in received or (not received and watch.own.get("page_title"))
    removed = [re.sub("^xpath1?:", "", rule) for rule in watch.gathered("subtractive_selectors")]
    if queries and is_web_page:
        conditions.apply_embedded_query(job, queries)
    elif queries or "json" in received:
        _select_fields(job, [rules.json_paths(rule.partition(":")[2]) if rule in queries else None for rule in filters])
        if not received:
            job.notes.append("if its address is a web page and not JSON, make it a url track without select")
    elif re.search("rss|atom", received) or (not is_web_page and rules.is_feed(job.address, filters)):
        rules.read_as_feed(job, filters)
    elif "xml" in received and not is_web_page:
        _select_fields(job, [texts_of(rules.xml_path(rule)) or None for rule in filters])
    else:
        for rule in filters:
            job.add("select", rule)
    for rule in removed if job.kind == "url" else ():
        job.add("ignore", rule)
    if job.kind != "url" and watch.own.get("subtractive_selectors"):
        job.left.append("subtractive_selectors")


def _select_fields(job: Job, paths_of_filters: list[list[str] | None]) -> None:
    """Select the filters' field paths. If one filter has none, the whole file is watched, so that nothing is missed."""
    job.kind = "data"
    if None in paths_of_filters:
        job.left.append("include_filters, which do more than name fields")
    elif all(paths_of_filters):
        for path in (path for paths in paths_of_filters for path in paths or ()):
            job.add("select", path)


def _filter_text(job: Job, watch: Watch) -> None:
    for rule in watch.gathered("ignore_text"):
        rules.drop_lines(job, conditions.pattern_of(rule))
    if wanted := watch.gathered("extract_lines_containing"):
        if job.kind == "url":
            rules.keep_lines(job, "(?i)" + "|".join(map(rules.literal, wanted)))
        else:
            job.left.append("extract_lines_containing")
