import random

import pytest

from turbo.compare.blame import blame
from turbo.compare.diff import Version

# Each letter is a block; the versions run from the oldest.
HISTORIES = {
    "one version": (["ab"], [1, 1]),
    "edited and inserted": (["abc", "aXc", "aXYc"], [1, 2, 3, 1]),
    "moved": (["abc", "cab"], [1, 1, 1]),
    "gone and back": (["ab", "a", "ab"], [1, 3]),
    "repeated": (["ab", "aba"], [1, 1, 2]),
}


def prose(letters):
    return Version("", [["paragraph", letter, ""] for letter in letters])


def lines(letters):
    return Version("\n".join(letters), shape="deps")


@pytest.mark.parametrize("form", [prose, lines])
@pytest.mark.parametrize("versions, expected", HISTORIES.values(), ids=HISTORIES)
def test_each_block_gets_the_version_that_brought_it(form, versions, expected):
    newest, *older = reversed(list(enumerate(map(form, versions), 1)))
    assert [(label, unit.value) for label, unit in blame(*newest, older)] == list(
        zip(expected, versions[-1], strict=True)
    )


def test_reading_stops_once_nothing_is_older():
    older = iter([(2, prose("b")), (1, prose("a"))])
    blame(3, prose("c"), older)
    assert next(older)[0] == 1


def test_fields_keep_the_version_that_brought_them_through_random_edits():
    chance = random.Random(5)
    fields, versions = {}, []
    for number in range(12):
        for key in chance.sample(range(60), 15):
            if chance.random() < 0.3:
                fields.pop(key, None)
            else:
                fields[key] = number
        lines = [f"- k{key}: {value}" for key, value in sorted(fields.items())]
        versions.insert(0, (number, Version("".join(f"{line}\n" for line in lines), shape="fields")))
        found = [(label, line) for label, run in blame(*versions[0], versions[1:]) for line in run.value.split("\n")]
        assert found == [(int(line.rpartition(" ")[2]), line) for line in lines]
