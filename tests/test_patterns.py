"""Regular expressions must match alike on every Python that turbo supports.

Before 3.11.5, and so on Debian 12, a possessive group such as `(?:ab?c)*+` keeps what its last, failed round consumed
(https://github.com/python/cpython/issues/106052). The atomic group `(?>ab?c)*+` means the same, and is right there too.
"""

import re

from tests.support.project import ROOT


def plain_possessive_groups(source):
    without_escapes = re.sub(r"\\.", "_", source)
    bare = re.sub(r"\[[^\]\n]*\]", "_", without_escapes)
    opened = []
    for bracket in re.finditer(r"\(|\)(?P<possessive>(?:[*+?]|\{[\w,{}]+\})\+)?", bare):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened:
            group = bare[opened.pop() : bracket.end()]
            if bracket["possessive"] and not group.startswith(("(?>", "()")):
                yield group


def test_a_plain_possessive_group_is_found():
    assert list(plain_possessive_groups(r'compile("(?>a)*+(?:b(c)\)[)])++(d)*")')) == ["(?:b(c)__)++"]


def test_every_possessive_group_is_atomic():
    paths = [*ROOT.glob("turbo/**/*.py"), *ROOT.glob("turbo/convert/**/*.toml")]
    found = {path: list(plain_possessive_groups(path.read_text("utf-8"))) for path in paths}
    assert not {path: groups for path, groups in found.items() if groups}
