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
