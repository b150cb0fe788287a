import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turbo.convert import deps
from turbo.convert.body import Body
from turbo.syntax import gomod
from turbo.system.errors import Failure

MODULES = {
    "plain": "module example.com/m\n",
    "quoted, with an escape": 'module "example.com/\\x6d"',
    "comment without a space": "// Deprecated: gone\nmodule example.com/m// why\r\n",
    "in a block": "module (\n\texample.com/m\n)\n",
    "after an unknown directive": "future (\n\ta b\n)\nrequire ()\nmodule example.com/m\n",
}
BROKEN = {
    "empty": ("", "names no module"),
    "cut off": ("module m\nrequire (\n\ta v1\n", "line 2: the require block is never closed"),
    "backquotes": ("module `m`\n", "line 1: unexpected `"),
    "open string": ('module "m\n', 'line 1: unexpected "'),
    "block comment": ("/* no */\nmodule m\n", "line 1: expected a directive"),
    "merge conflict": ("module m\n<<<<<<< HEAD\n", "line 2: expected a directive"),
}


@pytest.mark.parametrize("text", MODULES.values(), ids=MODULES)
def test_the_module_is_found(text):
    assert gomod.module_path(gomod.directives(text)) == "example.com/m"


@pytest.mark.parametrize("text, message", BROKEN.values(), ids=BROKEN)
def test_a_broken_file_names_its_line(text, message):
    with pytest.raises(Failure, match=message):
        gomod.module_path(gomod.directives(text))


WORDS = ["\nrequire ", "\nreplace ", "\ngo ", "\nretract ", "a/b ", "v1.2.3 ", "=>", '"\\ud800"', "//", *'()[]"\\\n ']


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12))
def test_any_text_gives_a_page_or_one_line(pieces):
    try:
        page = deps.convert(Body(f"module m\n{''.join(pieces)}".encode(), "go.mod"))
    except Failure as failure:
        assert str(failure).startswith("go.mod line ") and "\n" not in str(failure)
    else:
        assert page["text"].encode().endswith(b"\n")


def test_a_string_that_never_closes_is_scanned_once():
    with pytest.raises(Failure, match='line 1: unexpected "'):
        gomod.directives('module "' + '\\"' * 1_000_000)
