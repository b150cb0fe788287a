"""The subtypes among which a discriminator chooses."""

import pytest

from tests.support.openapi import STRING, breaks, ref, returning, taking, texts, thing

BY_KIND = {"propertyName": "kind"}


def pets(discriminator=BY_KIND, **subtypes):
    heirs = {name: {"allOf": [ref("Pet"), own]} for name, own in subtypes.items()}
    return {"Pet": thing("kind", kind=STRING) | {"discriminator": discriminator}, **heirs}


def mapped(**mapping):
    return pets(BY_KIND | {"mapping": mapping}, Dog=DOG, Cat=CAT)


def union(*names, **mapping):
    choice = {"oneOf": [ref(name) for name in names], "discriminator": BY_KIND | {"mapping": mapping}}
    return {"Pet": choice, "Dog": DOG, "Cat": CAT}


DOG, CAT, LOUD_DOG = thing(barks=STRING), thing(purrs=STRING), thing("barks", barks=STRING)

# Two sets of schemas; whether a request breaks forwards and backwards, and then a response.
NARROWER, UNRELATED = [True, False, False, True], [True] * 4
RULES = {
    "within a subtype": (pets(Dog=DOG), pets(Dog=LOUD_DOG), NARROWER),
    "as OpenAPI 2 writes it": (pets("kind", Dog=DOG), pets("kind", Dog=LOUD_DOG), NARROWER),
    "a subtype": (pets(Dog=DOG, Cat=CAT), pets(Dog=DOG), NARROWER),
    "a schema stops inheriting": (pets(Dog=DOG), pets() | {"Dog": DOG}, NARROWER),
    "a second value for one subtype": (mapped(dog="Dog", hound="Dog"), mapped(dog="Dog"), NARROWER),
    "another value": (mapped(dog="Dog"), mapped(hound="Dog"), UNRELATED),
    "another value for a branch": (union("Dog", "Cat", dog="Dog"), union("Dog", "Cat"), UNRELATED),
    "another property": (pets(), pets({"propertyName": "sort"}), UNRELATED),
    "a subtype in another file": (mapped(rat="a.yaml"), mapped(rat="b.yaml"), UNRELATED),
    "values change places": (mapped(a="Dog", b="Cat"), mapped(a="Cat", b="Dog"), [True, True, False, False]),
    "a mapping that says what held anyway": (mapped(), mapped(Dog=ref("Dog")["$ref"]), [False] * 4),
}


@pytest.mark.parametrize("one, other, expected", RULES.values(), ids=RULES)
def test_rule(one, other, expected):
    ways = (one, other), (other, one)
    found = [breaks(side(ref("Pet"), old), side(ref("Pet"), new)) for side in (taking, returning) for old, new in ways]
    assert found == expected


def test_the_note_names_the_subtype():
    old, new = (taking(ref("Pet"), pets(Dog=dog)) for dog in (DOG, LOUD_DOG))
    assert texts(old, new) == ["POST /pets now requires a body (Dog).barks"]


def test_a_branch_that_goes_with_its_value_is_told_once():
    old, new = union("Dog", "Cat", cat="Cat"), union("Dog")
    found = texts(taking(ref("Pet"), old), taking(ref("Pet"), new))
    assert [text for text in found if "POST" in text] == ["POST /pets no longer takes Cat as a body"]


def test_an_operation_that_takes_one_subtype_is_not_touched_by_another():
    assert not breaks(taking(ref("Cat"), pets(Dog=DOG, Cat=CAT)), taking(ref("Cat"), pets(Dog=LOUD_DOG, Cat=CAT)))
    assert not breaks(taking(ref("Cat"), pets(Dog=DOG, Cat=CAT)), taking(ref("Cat"), pets(Cat=CAT)))
