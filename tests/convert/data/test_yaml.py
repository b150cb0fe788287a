import pytest

from turbo.system.errors import Failure

BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))
READ = {
    "as written": (
        "on: [NO, 1.10, 01234, 2024-13-45]",
        ["on[0]: NO", "on[1]: 1.10", "on[2]: 01234", "on[3]: 2024-13-45"],
    ),
    "quotes": ("a: 'NO'\nb: !!str 1\n'c': 'tea'\nd:", ['a: "NO"', 'b: "1"', "c: tea", "d: null"]),
    "block": ("a: |\n  x\n    y\n", ["a: x ↵   y"]),
    "repeated key": ("a: 1\na: 2", ["a: 1", "a (2): 2"]),
    "documents": ("---\na: 1\n---\na: 2\n---\n", ["[0].a: 1", "[1].a: 2"]),
    "one document": ("---\na: 1\n---\n", ["a: 1"]),
    "merge": ("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}", ["a.p: 1", "a.q: 2", "b.p: 1", "b.q: 3"]),
    "no merge": ("<<: 1", ["<<: 1"]),
    "tags": ("a: !Ref x\nb: !Join [y]", ["a: !Ref x", "b.!Join[0]: y"]),
    "list as a key": ("? [a, {b: c}]\n: 1", ["[a, {b: c}]: 1"]),
}
REFUSED = {
    "cut": ("a: 1\nb: [1, 2", "broken or cut short at line"),
    "control character": ("a: 1\nb: \x01", "line 2"),
    "prose": ("Service unavailable", "no YAML mapping or list"),
    "only a comment": ("# nothing", "no YAML mapping or list"),
    "cycle": ("&a [*a]", r"alias \*a at line 1"),
    "alias bomb": (BOMB, "more than 1,000,000 values"),
    "deep": ("- " * 100_000, "more than 100 levels"),
}


@pytest.mark.parametrize("source, expected", READ.values(), ids=READ)
def test_reading(fields, source, expected):
    assert fields(source, "yaml") == expected


@pytest.mark.parametrize("source, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(fields, source, cause):
    with pytest.raises(Failure, match=cause):
        fields(source, "yaml")
