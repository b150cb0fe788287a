import pytest

from turbo.convert.body import Body
from turbo.convert.data import convert
from turbo.system.errors import Failure

READ = {
    "numbers as written": ("[1.10, 1e400, -0, NaN]", ["[0]: 1.10", "[1]: 1e400", "[2]: -0", "[3]: NaN"]),
    "many digits": ("[" + "9" * 5000 + "]", ["[0]: " + "9" * 5000]),
    "repeated key": ('{"a": 1, "a": 2}', ["a: 1", "a (2): 2"]),
    "callback": ('jQuery17_42( {"a": ")"} );\n', ["a: )"]),
    "guarded callback": ("/**/ typeof a.b === 'function' && a.b([1])", ["[0]: 1"]),
    "lines": ('{"id": 2, "n": 1}\r\n\r\n{"id": 1, "n": 0}\r\n', ["[1].n: 0", "[2].n: 1"]),
}
REFUSED = {
    "cut": ('{"a": 1,\n "b": ', "cut short at line 2"),
    "cut in a string": ('{"a": "b', "cut short at line 1"),
    "cut line": ('{"a": 1}\n{"a": tr', "cut short at line 2"),
    "cut callback": ('show({"a": 1', "cut short at line 1, column 13"),
    "trailing comma": ("[1,\n]", "broken at line"),
    "text after it": ('{"a": 1} 2', "broken at line 1, column 10"),
}


@pytest.mark.parametrize("source, expected", READ.values(), ids=READ)
def test_reading(fields, source, expected):
    assert fields(source, "json") == expected


@pytest.mark.parametrize("source, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_line(fields, source, cause):
    with pytest.raises(Failure, match=cause):
        fields(source, "json")


def test_first_line_of_a_log_is_already_a_list():
    assert convert(Body(b'{"id": 1, "n": 0}\n', "log.jsonl"), "json")["text"] == "- [1].n: 0\n"
