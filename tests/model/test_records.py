import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turbo.model import record_faults, records
from turbo.system.errors import Failure

GOOD = [
    {"type": "track", "track": "t", "kind": "url", "address": "http://a/"},
    {"type": "source", "track": "t", "key": "k", "outcome": "read", "time": "2026-10-24T14:05:09Z"},
    {"type": "end", "track": "t", "sources": 1, "outcome": "done"},
]
FIELDS = st.sampled_from(["type", "track", "kind", "settings", "rules", "pages", "time", "listing", "heirs", "known"])
KEYS = st.sampled_from(["text", "ignore_text", "timezone", "headers", "units", "a"])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "(", "../x", "source", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.sampled_from(GOOD), st.dictionaries(FIELDS, VALUES, max_size=3))
def test_any_record_is_sound_or_has_a_fault_of_one_line(good, changes):
    assert "\n" not in next(record_faults.faults(good | changes), "")


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("data", ["é\u2028".encode(), b"\xff\0", b""])
def test_a_body_travels_exactly(data, packed):
    source = {}
    records.put_body(source, data, packed=packed)
    assert records.body_of(source) == data


def test_an_error_that_quotes_a_flood_keeps_its_start_and_its_end():
    error = records.failed(GOOD[1], Failure(f"the name {'x' * 100_000} is not valid"))["error"]
    assert error.startswith("the name x") and error.endswith("x is not valid") and len(error) < 2000
