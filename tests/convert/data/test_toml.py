import pytest

from turbo.system.errors import Failure

REFUSED = {
    "cut": ('a = 1\nb = "x', "line 2"),
    "repeated key": ("a = 1\na = 2\n", "line 2"),
    "only a comment": ("# nothing", "no TOML keys"),
    "long dotted key": ("a." * 100_000 + "a = 1", "more than 100 levels"),
    "deep": ("a = " + "[" * 10_000, "more than 100 levels"),
}


def test_reading(fields):
    source = 'v = 1.10\ns = "1"\nat = 2026-01-02T03:04:05Z\n[[bin]]\nname = "x"\ntest = false\nsize = 1_000\n'
    expected = ["at: 2026-01-02T03:04:05Z", "bin[x].size: 1000", "bin[x].test: false", 's: "1"', "v: 1.10"]
    assert fields(source, "toml") == expected


@pytest.mark.parametrize("source, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(fields, source, cause):
    with pytest.raises(Failure, match=cause):
        fields(source, "toml")


def test_version_1_1(fields):
    source = 'a = {\n  b = "\\x41", # why\n  at = 07:30,\n}\n'
    assert fields(source, "toml") == ["a.at: 07:30:00", "a.b: A"]


def test_lines_may_end_in_cr(fields):
    assert fields("# x\ra = 1\rb = 2\r", "toml") == ["a: 1", "b: 2"]
