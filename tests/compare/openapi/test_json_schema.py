"""A JSON Schema is judged as something that is sent."""

import pytest

from tests.support.openapi import INTEGER, STRING, breaks, items, summary, texts, thing, units
from turbo.compare.data import is_api


def schema(root, **definitions):
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return draft | root | ({"$defs": definitions} if definitions else {})


def test_what_makes_a_valid_document_invalid_breaks():
    old, new = schema(thing(port=INTEGER)), schema(thing("port", port=INTEGER))
    assert summary(old, new).note == "Breaking: the schema now requires port"
    assert not breaks(new, old)


def test_an_optional_property_and_wording_break_nothing():
    found = items(schema(thing(a=STRING) | {"title": "A"}), schema(thing(a=STRING, b=STRING) | {"title": "B"}))
    assert [(one.text, one.breaking) for one in found] == [("the schema now takes b", False), ("title A → B", False)]


def test_references_are_followed_also_to_the_root():
    root = thing(child={"$ref": "#"}, port={"$ref": "#/$defs/port"})
    assert texts(schema(root, port=STRING), schema(root, port=INTEGER)) == [
        "the schema takes port with type string → integer"
    ]
    assert breaks(schema(thing(child={"$ref": "#"})), schema(thing(child=STRING)))


def test_a_definition_that_the_schema_does_not_use_is_there_for_other_files():
    old = schema({}, port=STRING, host=STRING)
    assert texts(old, schema({}, port=INTEGER, host=STRING)) == ["schema port takes a value with type string → integer"]
    assert summary(old, schema({}, host=STRING)).note.startswith("May break: the schema no longer defines port")


def test_a_definition_may_be_renamed():
    old, new = (schema(thing(a={"$ref": f"#/$defs/{name}"}), **{name: STRING}) for name in "xy")
    assert not breaks(old, new)


def test_a_file_that_only_now_names_its_draft_is_judged():
    assert "the schema now requires a" in texts(thing(a=STRING), schema(thing("a", a=STRING)))


@pytest.mark.parametrize("data", [{"$schema": "https://example.com/tool.json", "type": "module"}, schema({"port": 1})])
def test_data_that_names_its_schema_is_none(data):
    assert not is_api(units(data))


def tagged(tag, **properties):
    return thing("kind", kind={"const": tag}, **properties)


NULL, SHORT = {"type": "null"}, STRING | {"maxLength": 2}
# Each new schema refuses a value that the old one took, though no branch has become stricter.
OVERLAPS = {
    "a branch is looser": ([SHORT, STRING | {"minLength": 3}], [STRING, STRING | {"minLength": 3}]),
    "a new branch": ([STRING, INTEGER], [STRING, INTEGER, {"type": "number"}]),
    "a value joins a second list": ([{"enum": [1]}, {"enum": [2]}], [{"enum": [1, 2]}, {"enum": [2]}]),
    "a tag is no longer required": (
        [tagged("a"), thing(kind={"const": "b"})],
        [thing(kind={"const": "a"}), thing(kind={"const": "b"})],
    ),
    "deep within a branch": ([thing("a", a=SHORT), thing("b")], [thing("a", a=STRING), thing("b")]),
    "null fits twice": ([STRING, NULL], [{"type": ["string", "null"]}, NULL]),
}
APART = {
    "by type": ([SHORT, INTEGER, NULL], [STRING, INTEGER, NULL, thing()]),
    "by value": ([{"const": 1}, {"const": 2}], [{"const": 1}, {"const": 2}, {"enum": [3, "1"]}]),
    "by a tag": ([tagged("a", n=SHORT), tagged("b")], [tagged("a", n=STRING), tagged("b"), tagged("c"), STRING]),
    "only the wording changes": ([thing("a"), thing("b")], [thing("a") | {"markdownDescription": "A"}, thing("b")]),
}


@pytest.mark.parametrize("old, new", OVERLAPS.values(), ids=OVERLAPS)
def test_a_change_among_branches_that_may_overlap_may_break(old, new):
    assert summary(schema({"oneOf": old}), schema({"oneOf": new})).note.startswith("May break: ")
    assert not breaks(schema({"anyOf": old}), schema({"anyOf": new}))


@pytest.mark.parametrize("old, new", APART.values(), ids=APART)
def test_a_oneof_may_grow_where_no_value_comes_to_fit_twice(old, new):
    assert not breaks(schema({"oneOf": old}), schema({"oneOf": new}))


def test_a_null_branch_does_not_outweigh_other_keywords():
    old = schema({"anyOf": [STRING, NULL]})
    assert breaks(old, old | STRING)
    assert breaks(schema({"anyOf": [{"const": 1}, NULL]}), schema({"anyOf": [{"const": 1}, NULL], "const": 1}))
    assert breaks(old, schema({"anyOf": [STRING, NULL | {"const": 1}]}))
