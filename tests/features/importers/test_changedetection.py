import json

import pytest

from tests.support.imports import URL, imported, is_named, said, zipped

WATCH = {
    "url": URL,
    "title": "Shop",
    "tags": ["t1"],
    "paused": True,
    "include_filters": ["xpath://main"],
    "ignore_text": ["Sold (today)", r"/\d+ left/"],
    "time_between_check": {"hours": 1, "minutes": 30, "days": None},
    "extract_text": ["sale"],
}
TAG = {"subtractive_selectors": [".ad"]}
APPLICATION = {"global_subtractive_selectors": ["footer"], "api_access_token": "hunter22"}
OLD = {"watching": {"w1": WATCH}, "settings": {"application": APPLICATION | {"tags": {"t1": TAG}}}}
NEW = {"changedetection.json": {"settings": {"application": APPLICATION}}, "w1/watch.json": WATCH, "t1/tag.json": TAG}
BACKUPS = {
    "new": zipped(NEW),
    "old": zipped({"url-watches.json": OLD}),
    "unpacked": json.dumps(OLD),
    "zipped by hand": zipped({f"datastore/{name}": value for name, value in NEW.items()}),
}


def store(*watches, tags=None, **shared):
    watching = {f"w{number}": {"url": URL, "title": f"w{number}"} | one for number, one in enumerate(watches, 1)}
    return imported({"watching": watching, "settings": {"application": {"tags": tags, **shared}}})


@pytest.mark.parametrize("backup", BACKUPS.values(), ids=BACKUPS)
def test_a_backup(backup):
    result = imported(backup)
    assert result.tracks == [
        {
            "name": "shop",
            "url": URL,
            "every": "90m",
            "paused": True,
            "select": "//main",
            "ignore": [".ad", "footer"],
            "ignore_text": [r"(?m)^.*(?i:Sold \(today\)).*$", r"(?m)^.*(?i:\d+ left).*$"],
        }
    ]
    assert result.notes[0] == ("watch 1 (shop)", "left behind: extract_text")


def row(field, operator, value):
    return {
        "field": {"text": "page_filtered_text", "number": "extracted_number"}[field],
        "operator": operator,
        "value": value,
    }


def steps(*rows):
    return [dict(zip(("operation", "selector", "optional_value"), one, strict=False)) for one in rows]


IN_STOCK = {
    "field": "availability",
    "contains": "^(?:in stock|online only|in store only|limited availability|pre-sale)",
}
LIMITS = {
    "in_stock_processing": "off",
    "price_change_min": 10.0,
    "price_change_max": 20,
    "price_change_threshold_percent": 5,
}
SIGN_IN = steps(
    ("Goto site",),
    ("Enter text in field", "input[name=user]", "ada"),
    ("Enter text in field", 'input[name="password"]', "hunter22"),
    ("Click element", "button"),
    ("Wait for seconds", "", "2"),
    ("Goto URL", "", URL + "/inside"),
)
LOGIN = {"url": URL, "form": {"user": "${TURBO_SECRET_W1_USER}", "password": "${TURBO_SECRET_W1_PASSWORD}"}}
WATCHES = {
    "triggers": (
        {"trigger_text": ["Sale!", r"/\d+%/"], "text_should_not_be_present": ["sold out", "a.b"]},
        {"when": [{"contains": "Sale!", "lacks": r"sold out|a\.b"}, {"contains": r"\d+%", "lacks": r"sold out|a\.b"}]},
        "comes to hold",
    ),
    "all conditions": (
        {"include_filters": [".p"], "conditions": [row("number", "<", "100"), row("text", "length_min", "3"), {}]},
        {"select": ".p", "when": {"field": "price", "below": "100"}},
        "left behind: row 2 of conditions",
    ),
    "any condition": (
        {"conditions_match_logic": "ANY", "conditions": [row("text", "in", "a"), row("text", "!contains_regex", "b+")]},
        {"when": [{"contains": "a"}, {"lacks": "b+"}]},
        "comes to hold",
    ),
    "any condition, of which one cannot be said": (
        {"conditions_match_logic": "ANY", "conditions": [row("text", "in", "a"), row("number", "==", "1")]},
        {},
        "left behind: conditions",
    ),
    "a broken trigger among good ones": ({"trigger_text": ["a", "/(/"]}, {}, "left behind: when"),
    "a number in data": (
        {"include_filters": ["json:$.a"], "content-type": "application/json", "conditions": [row("number", ">=", "5")]},
        {"data": URL, "select": "a", "when": {"field": "a", "above": "4.9999"}},
        "comes to hold",
    ),
    "additions": ({"filter_text_removed": False, "filter_text_replaced": False}, {"when": {"added": "."}}, "edited"),
    "restock": ({"processor": "restock_diff"}, {"when": [IN_STOCK, {"field": "price", "moves": "0.01"}]}, ""),
    "price limits": (
        {"processor": "restock_diff", "restock_settings": LIMITS},
        {
            "when": [
                {"field": "price", "moves": "5%", "below": "10.0"},
                {"field": "price", "moves": "5%", "above": "20"},
            ]
        },
        "",
    ),
    "JSON of which a part cannot be said": (
        {"include_filters": ["json:$.a", "jq:length"]},
        {"data": URL},
        "name fields",
    ),
    "a price inside a web page": (
        {"include_filters": ["json:$..price"], "content-type": "text/html"},
        {"when": {"field": "price"}},
        "",
    ),
    "other JSON inside a web page": ({"include_filters": ["json:$.a"], "page_title": "Tea"}, {}, "inside a web page"),
    "a feed": ({"include_filters": ["//item/title"], "content-type": "text/xml"}, {"feed": URL}, "now a feed track"),
    "the source": ({"url": f"source:{URL}"}, {"raw": True}, ""),
    "a part of the source": ({"url": f"source:{URL}", "include_filters": ["p"]}, {"select": "p"}, "behind: source:"),
    "a POST": ({"method": "POST", "body": '{"a": 1}'}, {"post": {"json": '{"a": 1}'}}, ""),
    "a login": ({"browser_steps": SIGN_IN}, {"url": URL + "/inside", "login": LOGIN}, "became a login"),
    "other steps": ({"browser_steps": SIGN_IN[2:] + SIGN_IN}, {}, "left behind: browser_steps"),
}


@pytest.mark.parametrize("watch, keys, note", WATCHES.values(), ids=WATCHES)
def test_a_watch(watch, keys, note):
    result = store(watch)
    address = {} if keys.keys() & {"data", "feed"} else {"url": URL}
    assert result.tracks == [{"name": "w1", "every": "3h", **address, **keys}]
    assert note in said(result) and bool(result.notes) == bool(note) and "hunter22" not in repr(result)


def schedule(start, hours, days=("monday", "friday")):
    window = {"enabled": True, "start_time": start, "duration": {"hours": str(hours), "minutes": "00"}}
    return {"enabled": True, "timezone": "Europe/Berlin", "sunday": window | {"enabled": False}} | dict.fromkeys(
        days, window
    )


SCHEDULES = [
    ({"minutes": 15}, "09:00", 8, "*/15 9-16 * * mon,fri"),
    ({"hours": 3}, "09:30", 8, "30 9-16/3 * * mon,fri"),
    ({"days": 1}, "09:00", 8, "0 9 * * mon,fri"),
    ({"hours": 1}, "22:00", 8, "0 22-23 * * mon,fri"),
]


@pytest.mark.parametrize("interval, start, hours, cron", SCHEDULES)
def test_a_schedule_becomes_cron(interval, start, hours, cron):
    result = store({"time_between_check": interval, "time_schedule_limit": schedule(start, hours)})
    assert result.tracks == [{"name": "w1", "url": URL, "cron": cron}] and "Europe/Berlin" in said(result)


def test_notifications_go_to_the_watch_else_its_tag_else_the_settings():
    tags = {"t": {"title": "Shops", "url_match_pattern": "*/SHOP*", "notification_urls": ["tgram://hunter22/1"]}}
    own = {"notification_urls": ["slack://hunter22", "post://example.com"]}
    watches = own, {"url": URL + "/shop"}, {"url": URL + "3"}, {"url": URL + "4"}, {"notification_muted": True}
    result = store(*watches, tags=tags, notification_urls=["mailto://hunter22"])
    assert [entry["tracks"] for entry in result.notify] == [["w1"], ["w2"], ["w3", "w4"]]
    assert 'set TURBO_SECRET_NOTIFY_URL_2 to the URL of line 1 in the notification_urls of the tag "Shops"' in said(
        result
    )
    assert is_named("line 2 of the notification_urls", result) and "hunter22" not in repr(result)


def test_a_datastore_has_headers_and_restock_settings_in_files(tmp_path):
    files = {
        "changedetection.json": json.dumps({"settings": {"headers": {"DNT": "1"}}}),
        "headers.txt": "# Accept: no\nAccept: a/b\nPragma: all",
        "headers-myshops.txt": "Accept-Language: pt",
        "t1/tag.json": json.dumps({"title": "My shops"}),
        "w1/watch.json": json.dumps({"url": URL, "tags": ["t1"], "processor": "restock_diff"}),
        "w1/headers.txt": "pragma: own",
        "w1/restock_diff.json": json.dumps({"restock_diff": {"in_stock_processing": "off"}}),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for source in (tmp_path, tmp_path / "changedetection.json", zipped(files)):
        (track,) = imported(source).tracks
        assert track["headers"] == {"DNT": "1", "Accept": "a/b", "pragma": "own", "Accept-Language": "pt"}
        assert track["when"] == {"field": "price", "moves": "0.01"}


# What a user can set in changedetection.io 0.60. The keys of the mappings must shape the tracks or the addresses.
CARRIED_TAG_KEYS = dict.fromkeys(
    ("include_filters", "subtractive_selectors", "ignore_text", "extract_lines_containing", "trigger_text"), "p"
) | {"text_should_not_be_present": ["p"], "notification_urls": ["a://b"]}
CARRIED_KEYS = CARRIED_TAG_KEYS | {
    "title": "Tea", "paused": True, "method": "POST", "headers": {"A": "b"}, "fetch_backend": "html_webdriver",
    "browser_steps": SIGN_IN, "conditions": [row("text", "in", "a")], "processor": "restock_diff",
    "track_ldjson_price_data": "accepted", "time_between_check": {"days": 1}, "notification_muted": True,
    "time_schedule_limit": schedule("09:00", 1),
}  # fmt: skip
CARRIED_RESTOCK_KEYS = {"follow_price_changes": False, "in_stock_only": False, "price_change_threshold_percent": 3}
CARRIED_SETTINGS = {
    "all_paused": True, "all_muted": True, "fetch_backend": "html_webdriver", "global_ignore_text": ["p"],
    "global_subtractive_selectors": ["p"], "notification_urls": ["a://b"], "time_between_check": {"days": 1},
    "time_schedule_limit": schedule("09:00", 1), "timeout": 9,
}  # fmt: skip
NAMED_KEYS = """check_unique_lines extract_text history_snapshot_max_length ignore_status_codes link_to_open
llm_change_summary llm_change_summary_mode llm_intent llm_prefilter notification_body notification_format
notification_screenshot notification_title processor proxy remove_duplicate_lines sort_text_alphabetically
webdriver_delay webdriver_js_execute_code a_key_of_a_later_release"""
NAMED_WHEN_OFF = "filter_failure_notification_send filter_text_added filter_text_removed filter_text_replaced"
NAMED_SETTINGS = """default_ua empty_pages_are_a_change extra_browsers extra_proxies history_snapshot_max_length
filter_failure_notification_threshold_attempts ignore_status_codes jitter_seconds llm notification_body
notification_format notification_title proxy render_anchor_tag_content ssim_threshold webdriver_delay"""


def test_every_key_is_carried_over_or_named():
    def entries(watch, tag=(), **shared):
        tags = {"t": dict(tag)}
        result = store({"tags": ["t"]} | watch, tags=tags, **{"notification_urls": ["a://1", "a://2"]} | shared)
        assert result.tracks
        return result.tracks, result.notify

    offer, usual = {"processor": "restock_diff"}, {"time_between_check_use_default": True}
    lost = [key for key, value in CARRIED_KEYS.items() if entries({key: value}) == entries({})]
    lost += [key for key, value in CARRIED_TAG_KEYS.items() if entries({}, {key: value}) == entries({})]
    lost += [key for key, value in CARRIED_RESTOCK_KEYS.items() if entries(offer | {key: value}) == entries(offer)]
    lost += [key for key, value in CARRIED_SETTINGS.items() if entries(usual, **{key: value}) == entries(usual)]
    lost += [key for key in NAMED_KEYS.split() if not is_named(key, store({key: "x"}))]
    lost += [key for key in NAMED_WHEN_OFF.split() if key not in said(store({key: False}))]
    lost += [key for key in NAMED_SETTINGS.split() if not is_named(key, store({}, **{key: "x"}))]
    assert lost == []
    assert is_named("extract_text of a tag", store({"tags": ["t"]}, tags={"t": {"extract_text": ["x"]}}))
