import json
import random

import pytest

from tests.support.openapi import (
    INTEGER,
    OK,
    STRING,
    api,
    breaks,
    content,
    items,
    ref,
    summary,
    taking,
    texts,
    thing,
    units,
)
from turbo.compare.data import compare, is_api
from turbo.compare.openapi import report, structure


def reading(name):
    return {"get": {"responses": {"200": {"description": "ok", **content(ref(name))}}}}


def shop(*required, paths=(), version="1", words="Makes one."):
    create = {"post": {"description": words, "requestBody": content(ref("Pet")), "responses": OK}}
    others = {path: {"get": {"responses": OK}} for path in paths}
    document = api({"/pets": create, **others}, {"Pet": thing(*required, age=INTEGER)})
    return document | {"info": {"version": version}}


OLD, NEW = shop(paths=["/engines"]), shop("age", paths=["/vets"], version="2", words="Adds one.")


def test_what_breaks_comes_first_and_wording_last():
    found = summary(OLD, NEW)
    assert found.note.startswith(
        "Breaking: removed GET /engines, POST /pets now requires age. Added: GET /vets. Changed: info.version "
    )
    assert found.detail == "at components.schemas.Pet.required"
    assert [(item.kind, item.breaking) for item in items(OLD, NEW)] == [
        ("removed", True),
        ("changed", True),
        ("added", False),
        ("changed", False),
        ("changed", False),
    ]
    assert texts(OLD, NEW)[-1].startswith("paths./pets.post.description ")


def test_wording_comes_last_though_no_operation_changed():
    old, new = (shop(words=words) | {"servers": [{"url": words}]} for words in "ab")
    assert [text.split()[0] for text in texts(old, new)] == ["servers[0].url", "paths./pets.post.description"]


def test_a_value_that_joins_an_example_is_wording():
    old, new = (taking(STRING | {"examples": [*names], "x-tags": [*names]}) for names in ("ab", "abc"))
    assert [text.rpartition(".")[2] for text in texts(old, new)] == ["x-tags", "examples"]


def test_a_long_note_counts_the_rest_and_leaves_the_version_to_the_detail():
    note, detail, *_ = summary(shop(paths=[f"/p{number:02}" for number in range(40)]), shop(version="2"))
    assert note.endswith(f" and {41 - note.count('removed GET')} more") and len(note) < 220
    assert detail.startswith("info.version ")


def test_what_the_rules_hide_stays_out_of_the_note():
    assert texts(OLD, NEW, ignore=("paths./engines", "info", "paths./pets.post.description", "**.required")) == [
        "added GET /vets"
    ]
    assert texts(OLD, NEW, select=("paths",))[:2] == ["removed GET /engines", "added GET /vets"]
    assert "age" not in summary(OLD, NEW, select=("paths",)).note


def test_a_schema_that_goes_is_one_item():
    old = api({"/a": reading("A"), "/b": reading("B")}, {"A": STRING, "B": thing(x=STRING, y=STRING)})
    assert texts(old, api({"/a": reading("A")}, {"A": STRING})) == ["removed GET /b", "removed schema B"]


def test_a_reference_that_points_elsewhere_does_not_make_the_schemas_look_edited():
    schemas = {"A": thing(x=STRING, y=STRING), "B": thing(x=INTEGER)}
    found = texts(taking(ref("A"), schemas), taking(ref("B"), schemas))
    assert found[:2] == ["POST /pets no longer takes y", "POST /pets takes x with type string → integer"]
    assert len(found) == 3 and "$ref" in found[2]


def web(count, id_type):
    """Return a document in which every schema inherits from one, and refers to three others, in cycles."""
    links = [{f"to{step}": ref(f"S{(number * 7 + step) % count}") for step in range(3)} for number in range(count)]
    schemas = {f"S{number}": {"allOf": [ref("Base"), thing(**links[number])]} for number in range(count)}
    return api({f"/p{n:03}": reading(f"S{n}") for n in range(count)}, schemas | {"Base": thing("id", id=id_type)})


def test_a_change_in_a_shared_schema_is_told_once_and_each_schema_is_compared_once(monkeypatch):
    calls, real = [], structure.compare
    monkeypatch.setattr(structure, "compare", lambda *given: calls.append(1) or real(*given))
    assert units(web(1500, STRING))[-1]["kind"] == "pack", "the page is large enough to be packed"
    assert texts(web(1500, STRING), web(1500, INTEGER)) == [
        "GET /p000 returns id with type string → integer (also GET /p001, GET /p002 and others)"
    ]
    assert len(calls) == 1501


def test_past_the_limit_on_pairs_a_change_is_still_told(monkeypatch):
    monkeypatch.setattr(report, "PAIRS_A_PLACE", 0)
    assert texts(web(3, STRING), web(3, INTEGER)) == [
        "the document has too many schemas to compare (not judged)",
        "components.schemas.Base.properties.id.type string → integer",
    ]
    assert breaks(web(3, STRING), web(3, INTEGER))


def test_references_that_only_lead_to_each_other_end():
    loop = {"A": ref("B"), "B": {"allOf": [ref("A")]}}
    old, new = (taking(thing(a=ref("A"), b=kind), loop) for kind in (STRING, INTEGER))
    assert texts(old, new) == ["POST /pets takes b with type string → integer"]


def test_a_name_of_very_many_dots_is_an_ordinary_field():
    assert len(items(*(shop() | {"x" + ".x" * 5000: value} for value in "ab"))) == 1


@pytest.mark.parametrize(
    "document", [{"openapi": "yes", "a": 1}, {"paths": {"/a": {"get": 1}}}, [{"openapi": "3.0"}], 1]
)
def test_other_data_is_not_taken_for_openapi(document):
    assert not is_api(units(document))


def test_what_no_rule_can_judge_may_break_and_its_fields_follow():
    old, new = (taking(thing(pet={"$ref": name})) for name in ("a.yaml", "b.yaml"))
    assert summary(old, new).note.startswith('May break: POST /pets changed "$ref" for pet. Changed: ')
    verdict, field = items(old, new)
    assert verdict.breaking and verdict.text.endswith(" (not judged)")
    assert field.text.endswith("$ref a.yaml → b.yaml")


def test_a_file_of_components_is_used_in_ways_that_it_does_not_show():
    assert breaks(api({}, {"A": STRING}), api({}, {"A": INTEGER}))
    assert not breaks(api({}, {"A": STRING}), api({}, {"A": STRING | {"description": "A"}, "B": STRING}))
    assert not breaks(taking(STRING, {"A": STRING}), taking(STRING, {"A": INTEGER}))


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def varied():
    kind = {"oneOf": [STRING | {"enum": ["a", "b"]}, ref("Pet"), {"type": "null"}]}
    query = [{"name": name, "in": "query", "schema": INTEGER | {"maximum": 5}} for name in ("a", "b")]
    old = shop("age", paths=["/a.json"]) | {"security": [{"oauth": ["read"]}]}
    old["components"]["schemas"]["Pet"]["properties"] |= {"kind": kind, "tags": {"type": "array", "items": ref("Pet")}}
    old["paths"]["/pets/{id}"] = reading("Pet") | {"parameters": [*query, {"name": "id", "in": "path"}]}
    return json.loads(json.dumps(old))


@pytest.mark.parametrize("seed", range(4))
def test_any_edit_is_told_even_one_that_makes_the_document_invalid(seed):
    chance, old = random.Random(seed), varied()
    for _ in range(150):
        new = json.loads(json.dumps(old))
        holder, key = chance.choice(list(places(new)))
        if chance.random() < 0.4:
            del holder[key]
        else:
            holder[key] = chance.choice(
                ["", "x", 7, None, True, False, [], {}, ["x"], [[]], [{}], {"x": {}}, ref("Pet")]
            )
        assert new == old or (items(old, new) and items(new, old)), new


def test_no_edit_hides_a_new_description_elsewhere():
    chance = random.Random(0)
    for _ in range(300):
        new = varied()
        holder, key = chance.choice(list(places(new)))
        del holder[key]
        objects = [holder[key] for holder, key in places(new) if isinstance(holder[key], dict)]
        described = [each for each in objects if {"type", "responses", "in"} & each.keys()]
        if described:
            chance.choice(described)["description"] = "Marked"
            found = texts(varied(), new)
            # An edit can make the described thing a new one, which is then told as a whole.
            assert any(word in text for text in found for word in ("Marked", " now ", "added")), new


def test_the_diff_marks_the_fields_of_what_breaks():
    edits = [edit for edit in compare(units(OLD), units(NEW)).edits() if edit.kind != "same"]
    assert {(edit.new or edit.old)["cells"][0]: edit.breaking for edit in edits} == {
        "components.schemas.Pet.required[0]": True,
        "info.version": False,
        "paths./engines.get.responses.200.description": True,
        "paths./pets.post.description": False,
        "paths./vets.get.responses.200.description": False,
    }
