"""Each rule for schemas, forwards and backwards, in a request and in a response."""

import pytest

from tests.support.openapi import INTEGER, STRING, breaks, items, ref, returning, taking, texts, thing

SCHEMAS = {"Cat": thing(purrs=STRING), "Dog": thing(barks=STRING), "Rat": thing(gnaws=STRING), "Text": STRING}
NULL = {"type": "null"}
CLOSED = thing() | {"additionalProperties": False}


def text(**keywords):
    return STRING | keywords


def number(**keywords):
    return {"type": "number", **keywords}


def array(**keywords):
    return {"type": "array", "items": STRING, **keywords}


# The first schema allows everything that the second does, and more.
WIDE_AND_NARROW = {
    "a type": ({"description": "x"}, STRING),
    "number and integer": (number(), INTEGER),
    "a list of types": ({"type": ["string", "integer"]}, STRING),
    "nullable": (text(nullable=True), STRING),
    "x-nullable": (text(**{"x-nullable": True}), STRING),
    "null among the types": ({"type": ["string", "null"]}, STRING),
    "a null branch": ({"oneOf": [ref("Cat"), NULL]}, ref("Cat")),
    "a format": (STRING, text(format="uuid")),
    "a wider format": (INTEGER | {"format": "int64"}, INTEGER | {"format": "int32"}),
    "an enum": (STRING, text(enum=["a"])),
    "a value of an enum": (text(enum=["a", "b", "c"]), text(enum=["a", "c"])),
    "objects in an enum": ({"enum": [{"a": 1}, {"a": 2}]}, {"enum": [{"a": 2}]}),
    "const": (text(enum=["a", "b"]), text(const="a")),
    "a pattern": (STRING, text(pattern="^a")),
    "a pattern for anything": (text(pattern=".*"), text(pattern="^a")),
    "multipleOf": (number(multipleOf=0.1), number(multipleOf=0.3)),
    "uniqueItems": (array(uniqueItems=False), array(uniqueItems=True)),
    "a maximum": (number(), number(maximum=9)),
    "a lower maximum": (number(maximum=10), number(maximum=9.5)),
    "a minimum": (number(), number(minimum=0)),
    "a higher minimum": (number(minimum=-2), number(minimum=-1)),
    "an exclusive flag": (number(maximum=9), number(maximum=9, exclusiveMaximum=True)),
    "an exclusive limit": (number(minimum=1), number(exclusiveMinimum=1)),
    "maxLength": (text(maxLength=10), text(maxLength=9)),
    "minLength": (STRING, text(minLength=1)),
    "maxItems": (array(), array(maxItems=3)),
    "minItems": (array(minItems=1), array(minItems=2)),
    "maxProperties": (thing(), thing() | {"maxProperties": 3}),
    "minProperties": (thing(), thing() | {"minProperties": 1}),
    "contains anything": (array(), array(contains={})),
    "minContains": (array(contains=STRING), array(contains=STRING, minContains=2)),
    "items": (array(), array(items=text(maxLength=3))),
    "required": (thing(a=STRING), thing("a", a=STRING)),
    "a required property": (thing(a=STRING), thing("b", a=STRING, b=STRING)),
    "required, but no property": (thing(a=STRING), thing("b", a=STRING)),
    "required moves to the items": (array(items=thing(), required=["a"]), array(items=thing("a"))),
    "required as in draft 3": (thing(a=STRING), thing(a=text(required=True))),
    "not anything": (STRING, text(**{"not": {}})),
    "not beside null": (NULL, NULL | {"not": {}}),
    "anyOf and oneOf": ({"anyOf": [ref("Cat"), ref("Dog")]}, {"oneOf": [ref("Cat"), ref("Dog")]}),
    "a second union": (
        {"anyOf": [STRING, INTEGER]},
        {"anyOf": [STRING, INTEGER], "oneOf": [{"const": 1}, {"const": 2}]},
    ),
    "one of several conditions": tuple(
        {"allOf": [{"if": thing("a"), "then": thing("c")}, {"if": thing("b"), "then": thing(*names)}]}
        for names in ("d", "cd")
    ),
    "closed": (thing(a=STRING), thing(a=STRING) | {"additionalProperties": False}),
    "the values of a map": ({"additionalProperties": number()}, {"additionalProperties": INTEGER}),
    "patternProperties": ({"patternProperties": {"^[a.b]+$": number()}}, {"patternProperties": {"^[a.b]+$": INTEGER}}),
    "dependentRequired": (thing(), thing() | {"dependentRequired": {"a": ["b"]}}),
    "not": (STRING, text(**{"not": {"enum": ["a"]}})),
    "under not": (text(**{"not": {"enum": ["a"]}}), text(**{"not": {"enum": ["a", "b"]}})),
    "a part of allOf": ({"allOf": [ref("Text")]}, {"allOf": [ref("Text"), {"maxLength": 3}]}),
    "required by another part": ({"allOf": [ref("Cat")]}, {"allOf": [ref("Cat"), {"required": ["purrs"]}]}),
    "a branch of oneOf": ({"oneOf": [ref("Cat"), ref("Dog"), ref("Rat")]}, {"oneOf": [ref("Dog"), ref("Rat")]}),
    "a branch of anyOf": ({"anyOf": [STRING, INTEGER, thing()]}, {"anyOf": [thing(), STRING]}),
    "within a branch": ({"anyOf": [INTEGER, STRING]}, {"anyOf": [text(maxLength=3), INTEGER]}),
    "a choice of types": ({"oneOf": [INTEGER, STRING]}, STRING),
    "a choice of objects": ({"anyOf": [ref("Cat"), ref("Dog")]}, ref("Dog")),
    "a choice of conditions": (
        thing(a=STRING),
        thing(a=STRING) | {"anyOf": [{"required": ["a"]}, {"maxProperties": 0}]},
    ),
}
UNRELATED = {
    "types": (STRING, INTEGER),
    "formats": (text(format="uuid"), text(format="email")),
    "patterns": (text(pattern="^a"), text(pattern="^b")),
    "constants": (text(const="a"), text(const="b")),
    "branches": ({"oneOf": [ref("Cat"), ref("Dog")]}, {"oneOf": [ref("Cat"), ref("Rat")]}),
    "prefixItems": (array(), array(prefixItems=[INTEGER])),
    "numbers and strings in an enum": ({"enum": [1, 2]}, {"enum": ["1", "2"]}),
    "true and a string": ({"const": True}, {"const": "true"}),
    "objects in an enum that go by name": ({"enum": [{"name": "a", "n": 1}]}, {"enum": [{"name": "b", "n": 1}]}),
    "a date and a time": (text(format="date"), text(format="date-time")),
    "a pattern among closed properties": (CLOSED, CLOSED | {"patternProperties": {"^a": STRING}}),
    # No rule judges the rest, so they may break.
    "another file": ({"$ref": "a.yaml#/A"}, {"$ref": "b.yaml#/A"}),
    "a condition": ({"if": STRING, "then": {"enum": ["a"]}}, {"if": {}, "then": {"enum": ["a"]}}),
    "dependencies": (thing(), thing() | {"dependencies": {"a": ["b"]}}),
    "a list of items": (array(items=[STRING]), array(items=[INTEGER])),
    "an unknown keyword": (number(divisibleBy=2), number(divisibleBy=3)),
}
ALIKE = {
    "inline and by reference": (SCHEMAS["Cat"], ref("Cat")),
    "a branch inline and by reference": ({"oneOf": [SCHEMAS["Cat"], STRING]}, {"oneOf": [STRING, ref("Cat")]}),
    "split into allOf": (thing("a", a=STRING, b=STRING), {"allOf": [thing(b=STRING), thing("a", a=STRING)]}),
    "allOf divided anew": (
        {"allOf": [ref("Cat"), thing(a=STRING, b=STRING)]},
        {"allOf": [ref("Cat"), thing(a=STRING), thing(b=STRING)]},
    ),
    "nullable in 3.0 and 3.1": (text(nullable=True), {"anyOf": [STRING, NULL]}),
    "exclusive in 3.0 and 3.1": (number(minimum=1, exclusiveMinimum=True), number(exclusiveMinimum=1)),
    "a list beside any string": ({"anyOf": [STRING, text(enum=["a"])]}, {"anyOf": [STRING, text(enum=["b"])]}),
    "a length of zero": (STRING, text(minLength=0)),
    "a default": (text(default="a"), text(default="b")),
    "deprecated": (STRING, text(deprecated=True)),
    "open either way": (thing(), thing() | {"additionalProperties": True}),
    "one number in two spellings": ({"enum": [1]}, {"enum": [1.0]}),
    "oneOf of different types": ({"anyOf": [STRING, INTEGER]}, {"oneOf": [STRING, INTEGER]}),
    "required beside a list": (array(), array(required=["a"])),
    "the wording of a condition": ({"if": text(title="a")}, {"if": text(title="b")}),
    "remarks": (STRING, text(markdownDescription="a", **{"x-order": 1})),
}


def verdicts(one, other):
    """Return whether a request breaks from one to the other and back, and then the same for a response."""
    return [
        breaks(side(thing(value=old), SCHEMAS), side(thing(value=new), SCHEMAS))
        for side in (taking, returning)
        for old, new in ((one, other), (other, one))
    ]


@pytest.mark.parametrize("wide, narrow", WIDE_AND_NARROW.values(), ids=WIDE_AND_NARROW)
def test_a_client_breaks_when_it_may_send_less_or_receive_more(wide, narrow):
    a_property_goes = len(narrow.get("properties", ())) > len(wide.get("properties", ()))
    assert verdicts(wide, narrow) == [True, a_property_goes, False, True]


@pytest.mark.parametrize("one, other", UNRELATED.values(), ids=UNRELATED)
def test_what_is_neither_wider_nor_narrower_breaks_every_way(one, other):
    assert verdicts(one, other) == [True] * 4


@pytest.mark.parametrize("one, other", ALIKE.values(), ids=ALIKE)
def test_what_allows_the_same_values_is_told_and_breaks_nothing(one, other):
    assert verdicts(one, other) == [False] * 4


PARTICULAR = {
    "an optional property": (thing(a=STRING, b=STRING), thing(a=STRING), [True, False, False, False]),
    "read-only": (thing(a=STRING), thing("b", a=STRING, b=text(readOnly=True)), [False, False, False, True]),
    "write-only": (thing(a=STRING), thing("b", a=STRING, b=text(writeOnly=True)), [True, True, False, False]),
    "within read-only": (thing(a=text(readOnly=True)), thing(a=text(readOnly=True, maxLength=1)), [False] * 3 + [True]),
    "becomes write-only": (thing("a", a=STRING), thing("a", a=text(writeOnly=True)), [False, False, True, True]),
    "is no longer read-only": (thing("a", a=text(readOnly=True)), thing("a", a=STRING), [True, True, False, False]),
    "optional, and no longer read-only": (thing(a=text(readOnly=True)), thing(a=STRING), [False, True, False, False]),
    "a required name gets a schema": (thing("a"), thing("a", a=STRING), [True, False, False, True]),
    "a name leaves a map": (
        {"additionalProperties": STRING},
        {"additionalProperties": STRING, "properties": {"a": INTEGER}},
        [True, True, False, False],
    ),
    "required with a default": (thing(a=text(default="")), thing("a", a=text(default="")), [True, False, False, True]),
    "a new part of allOf": (
        {"allOf": [ref("Cat"), ref("Dog")]},
        {"allOf": [ref("Cat"), ref("Dog"), ref("Rat")]},
        [True, True, False, True],
    ),
    "a second part of allOf, with no new property": (
        {"allOf": [ref("Cat")]},
        {"allOf": [thing(purrs=STRING) | {"description": "Cats again"}, ref("Cat")]},
        [True, True, False, True],
    ),
    "anything": (thing("a", a=STRING), {}, [False, True, True, False]),
    "false": (STRING, False, [True, False, True, True]),
    "an extensible enum": ({"x-extensible-enum": ["a", "b"]}, {"x-extensible-enum": ["a"]}, [True] + [False] * 3),
    "a oneOf that may overlap": (ref("Cat"), {"oneOf": [ref("Cat"), ref("Dog")]}, [True, True, True, False]),
}


@pytest.mark.parametrize("one, other, expected", PARTICULAR.values(), ids=PARTICULAR)
def test_particular_rules(one, other, expected):
    assert verdicts(one, other) == expected


WORDS = {
    "required": (taking, thing(age=INTEGER), thing("age", age=INTEGER), "now requires age"),
    "nested": (taking, array(items=thing(a=thing(b=STRING))), array(items=thing(a=thing())), "no longer takes a.b"),
    "enum": (taking, thing(kind=text(enum=[*"abc"])), thing(kind=text(enum=[*"bc"])), "no longer takes a as kind"),
    "an enum's type": (taking, thing(a={"enum": [1, "1"]}), thing(a={"enum": [1]}), 'no longer takes "1" as a'),
    "limit": (taking, text(maxLength=9), text(maxLength=5), "takes a body with maxLength 9 → 5"),
    "type": (returning, thing(id=STRING), thing(id=INTEGER), "returns id with type string → integer"),
    "optional": (returning, thing(*"ab", a=STRING, b=STRING), thing("b", a=STRING, b=STRING), "may now omit a"),
    "null": (returning, thing(a=STRING), thing(a=text(nullable=True)), "may now return null as a"),
    "gone": (returning, thing("a", a=STRING, b=STRING), thing(b=STRING), "no longer returns a"),
    "branch": (
        taking,
        {"anyOf": [ref("Cat"), STRING, INTEGER]},
        {"anyOf": [STRING, INTEGER]},
        "no longer takes Cat as a body",
    ),
}


@pytest.mark.parametrize("side, old, new, words", WORDS.values(), ids=WORDS)
def test_a_change_is_one_item(side, old, new, words):
    assert texts(side(old, SCHEMAS), side(new, SCHEMAS)) == [f"POST /pets {words}"]


@pytest.mark.parametrize("name", ["a.b", "@odata.type", "filter[name]", "type", "properties", "description", "1", "a]"])
def test_a_name_may_look_like_several_steps_or_like_a_keyword(name):
    old, new = ({"io.k8s.Pod": thing(a=STRING, **{name: kind})} for kind in (STRING, INTEGER))
    found = items(taking(ref("io.k8s.Pod"), old), taking(ref("io.k8s.Pod"), new))
    assert [one[:3] for one in found] == [("changed", f"POST /pets takes {name} with type string → integer", True)]


@pytest.mark.parametrize("names", [("source", "source.type"), ("source.type", "source")])
@pytest.mark.parametrize("kind", [STRING, {"type": ["string"]}])
@pytest.mark.parametrize("edited", ["source", "source.type"])
def test_a_name_may_be_that_of_its_neighbour_and_a_keyword(names, kind, edited):
    old = dict.fromkeys(names, kind)
    told = texts(returning(thing(**old)), returning(thing(**old | {edited: INTEGER})))
    assert told == [f"POST /pets returns {edited} with type string → integer"]


def test_required_that_moves_from_a_list_to_its_items_starts_to_apply():
    old, new = array(items=thing(a=STRING), required=["a"]), array(items=thing("a", a=STRING))
    assert [text for text in texts(taking(old), taking(new)) if "POST" in text] == ["POST /pets now requires a"]


@pytest.mark.parametrize("name, reference", [({"$anchor": "a"}, "#a"), ({"$id": "urn:a"}, "urn:a")])
def test_a_reference_may_use_the_name_that_a_schema_gives_itself(name, reference):
    old, new = (taking({"$ref": reference}, {"A": kind | name}) for kind in (STRING, INTEGER))
    assert texts(old, new) == ["POST /pets takes a body with type string → integer"]


def test_a_condition_changes_with_what_it_refers_to():
    assert breaks(*(taking({"if": ref("A"), "then": False}, {"A": kind}) for kind in (STRING, INTEGER)))
