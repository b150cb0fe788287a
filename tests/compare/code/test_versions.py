from itertools import combinations

import pytest

from turbo.compare.code.versions import direction

RISING = {
    "semver": "0.9.0 0.10.0 1.0.0-2 1.0.0-10 1.0.0-alpha 1.0.0-alpha.1 1.0.0-rc.1 1.0.0",
    "Go modules": "v0.0.0-20200101000000-ffff v0.0.0-20210101000000-aaaa v0.1.0 v0.1.1-0.2022-ab v2.0.0+incompatible",
    "Python": "1.0.dev1 1.0a1.dev2 1.0a1 1.0a10 1.0b1 1.0rc1 1.0 1.0.post1.dev1 1.0.post1 1.0.1 2024.1 1!0.1",
    "ranges": "^1.2.0 ~1.10.0 2.x >=2.0.5 ==2.1 >=3,<4 >=3,<5",
    "tags in an address": "git://h/r#v1.9.0 git://h/r#v1.10.0",
}
UNORDERED = {
    "a tag": ("latest", "1.0.0"),
    "only the sign": ("^1.0.0", "~1.0.0"),
    "the same number": ("1.0", "1.0.0"),
    "upper to lower bound": ("<2", ">=1"),
    "commits": ("git://h/r#1234567", "git://h/r#7654321"),
    "another fork": ("a.com/x v1.0.0", "b.com/x v2.0.0"),
    "only the marker": ('==1 ; python_version < "3.9"', '==1 ; python_version < "3.12"'),
}


@pytest.mark.parametrize("versions", RISING.values(), ids=RISING)
def test_order(versions):
    for old, new in combinations(versions.split(), 2):
        assert (direction(old, new), direction(new, old)) == (1, -1), (old, new)


def test_go_has_an_order_of_its_own():
    for old, new in combinations(["1.9", "1.21", "1.21rc1", "1.21.0", "go1.21.1"], 2):
        assert direction(old, new, of_go=True) == 1, (old, new)


@pytest.mark.parametrize("old, new", UNORDERED.values(), ids=UNORDERED)
def test_no_order(old, new):
    assert direction(old, new) == direction(new, old) == 0
