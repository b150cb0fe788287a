import pytest

from turbo.compare.blame import blame
from turbo.model.pages import Version

# Each letter is a block; the versions run from the oldest.
HISTORIES = {
    "one version": (["ab"], [1, 1]),
    "edited and inserted": (["abc", "aXc", "aXYc"], [1, 2, 3, 1]),
    "moved": (["abc", "cab"], [1, 1, 1]),
    "gone and back": (["ab", "a", "ab"], [1, 3]),
    "repeated": (["ab", "aba"], [1, 1, 2]),
}


def prose(letters):
    return Version("", [{"kind": "paragraph", "text": letter} for letter in letters])


def lines(letters):
    return Version("\n".join(letters), shape="deps")


@pytest.mark.parametrize("form", [prose, lines])
@pytest.mark.parametrize("versions, expected", HISTORIES.values(), ids=HISTORIES)
def test_each_block_gets_the_version_that_brought_it(form, versions, expected):
    newest, *older = reversed(list(enumerate(map(form, versions), 1)))
    assert [(label, unit["text"]) for label, unit in blame(*newest, older)] == list(
        zip(expected, versions[-1], strict=True)
    )


def test_reading_stops_once_nothing_is_older():
    older = iter([(2, prose("b")), (1, prose("a"))])
    blame(3, prose("c"), older)
    assert next(older)[0] == 1
