import pytest

from tests.support.pages import table
from turbo.compare.judge.holds import hold

HELD = {
    "under a quarter": ("word " * 100, "word " * 24, True),
    "a quarter": ("word " * 100, "word " * 25, False),
    "a short page": ("word " * 99, "word", False),
    "as much other text": ("word " * 100, "else " * 100, False),
    "targets are no words": ("[a](https://example.com/b/c/d) " * 60, "a", False),
    "Japanese": ("返金は十日以内です" * 40, "準備中", True),
}


@pytest.mark.parametrize("old, new, held", **table(HELD))
def test_a_page_that_shrinks_is_held(old, new, held):
    assert bool(hold(old, new, "", False, {})) == held


def test_the_same_version_is_taken_at_the_second_look():
    assert hold("a", "b", "", True, hold("a", "b", "", True, {})) is None


def test_the_third_differing_version_is_taken():
    second = hold("a", "c", "", True, hold("a", "b", "", True, {}))
    assert second["runs"] == 2
    assert hold("a", "d", "", True, second) is None
