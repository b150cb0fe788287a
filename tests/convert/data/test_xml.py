import pytest

from turbo.system.errors import Failure

ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
READ = {
    "keyed": ('<r><b id="2"><p>1.10</p></b><b id="1"><p/></b></r>', ["r.b[1].p:", "r.b[2].p: 1.10"]),
    "lone element with a key": ("<r><b><name>x</name><p>1</p></b></r>", ["r.b[x].p: 1"]),
    "list elsewhere": (
        "<r><a><t>x</t></a><a><t>y</t><t>z</t></a></r>",
        ["r.a[0].t[0]: x", "r.a[1].t[0]: y", "r.a[1].t[1]: z"],
    ),
    "text and attribute": ('<r unit="kg">\n 3\n</r>', ["r: 3", "r.unit: kg"]),
    "attribute and child": ('<r a="1"><a>2</a></r>', ["r.a: 1", "r.a (2): 2"]),
    "mixed": ("<r>a <b>b</b><!-- x --> c</r>", ["r: a b c", "r.b: b"]),
    "namespaces": ('<x:r xmlns:x="urn:x" x:a="R & D"/>', ["r.a: R & D"]),
    "declared encoding": ('<?xml version="1.0" encoding="koi8-r"?><r>чай</r>'.encode("koi8-r"), ["r: чай"]),
}
REFUSED = {
    "cut": ("<r>\n<a>1</a>", "cut short.*line 2"),
    "entity bomb": (f'<!DOCTYPE r [<!ENTITY e0 "x">{ENTITIES}]><r>&e9;</r>', "entity"),
    "deep": ("<x>" * 150 + "</x>" * 150, "more than 100 levels"),
}


@pytest.mark.parametrize("source, expected", READ.values(), ids=READ)
def test_reading(fields, source, expected):
    assert fields(source, "xml") == expected


@pytest.mark.parametrize("source, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(fields, source, cause):
    with pytest.raises(Failure, match=cause):
        fields(source, "xml")
