import json

import pytest

from turbo.features.wayback import captures
from turbo.features.wayback.captures import Capture
from turbo.system.errors import Failure

URL = "http://example.com/"
HEAD = ["digest", "timestamp", "original", "statuscode"]
ROW, CAPTURE = ["A", "20190301120000", URL, "200"], Capture("20190301120000", URL, "A")
LISTS = {
    "no header when empty": ([], [], ""),
    "fields go by the header": ([HEAD, ROW], [CAPTURE], ""),
    "a key": ([HEAD, ROW, [], ["com%2Cexample%29"]], [CAPTURE], "com%2Cexample%29"),
    "a repeat": ([HEAD, [*ROW[:3], "-"]], [CAPTURE._replace(is_repeat=True)], ""),
    "errors and empty bodies": ([HEAD, [*ROW[:3], "404"], [captures.EMPTY_BODY, *ROW[1:]]], [], ""),
    "broken rows": ([HEAD, ["A", "2019"], ["A", "../../20190301", URL, "200"], [None] * 4, ROW], [CAPTURE], ""),
}
BASES = {
    "a variant": ("http://www.example.com:80/a/?b", "https://example.com/a/?b"),
    "another site": ("http://example.org/a", "http://example.org/a"),
}


@pytest.mark.parametrize("rows, found, key", LISTS.values(), ids=LISTS)
def test_parse(rows, found, key):
    assert captures.parse(json.dumps(rows).encode()) == (found, key)


@pytest.mark.parametrize("body", [b"<html>", b"{}", b"[1]", b'[["a"], ["b"]]', b"\xff"])
def test_what_is_no_list_is_refused(body):
    with pytest.raises(Failure, match="list of captures"):
        captures.parse(body)


def test_a_change_back_is_kept_and_a_day_has_one_capture():
    rows = [("0103120000", "B"), ("0101120000", "A"), ("0101130000", "C"), ("0102120000", "A"), ("0104120000", "A")]
    chosen = captures.changes([Capture("2019" + stamp, URL, digest) for stamp, digest in rows])
    assert [(one.day[4:], one.digest) for one in chosen] == [("0101", "A"), ("0103", "B"), ("0104", "A")]


@pytest.mark.parametrize("original, base", BASES.values(), ids=BASES)
def test_base_of(original, base):
    assert captures.base_of(original, "https://example.com/a") == base
