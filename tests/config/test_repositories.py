from pathlib import Path

import pytest

from turbo import config
from turbo.system.errors import Fatal

MISTAKES = {
    "no place": ("{name: a}", 'either "svn" or "git"'),
    "two places": ("{name: a, svn: x, git: y}", 'either "svn" or "git"'),
    "a path for a name": ("{name: ../a, git: x}", "cannot name a repository"),
    "one name twice": ("{name: a, git: x}, {name: A, git: y}", 'already a repository "a"'),
    "one place twice": ("{name: a, git: x}, {name: b, git: ./x/}", "at the same place"),
    "the other kind's scheme": ("{name: a, git: 'svn://example.com/x'}", "no repository's address"),
    "git's short form for svn": ("{name: a, svn: 'example.com:x'}", "no repository's address"),
    "a password for ssh": ("{name: a, git: 'ssh://me:word@example.com/x'}", "cannot carry a password"),
    "a slash in a password": ("{name: a, git: 'https://me:wo/rd@example.com/x'}", 'under "password"'),
    "a password for a folder": ("{name: a, git: x, password: y}", "a login needs"),
    "a password alone": ("{name: a, svn: 'svn://example.com/x', password: y}", '"username" is missing'),
    "a fixed link": ("{name: a, git: x, browse: 'https://example.com/'}", "write {commit}"),
    "an unknown field": ("{name: a, git: x, browse: 'https://example.com/{rev}'}", "write {commit}"),
    "a secret in a link": ("{name: a, git: x, browse: 'https://example.com/{commit}?${KEY}'}", "published in feeds"),
    "no tracks": ("{name: a, git: x, tracks: []}", '"tracks" is empty'),
    "no time": ("{name: a, git: x, timeout: 0s}", "timeout: write a time"),
}


def read(entries):
    return config.parse(f"\nrepositories: [{entries}]", Path("turbo.yaml")).top["repositories"]


@pytest.mark.parametrize("entries, expected", MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_told_with_its_line(entries, expected):
    with pytest.raises(Fatal, match=r"^turbo\.yaml line 2: ") as raised:
        read(entries)
    assert expected in str(raised.value)


@pytest.mark.parametrize("address", ["./x", "~/x.git", "git@example.com:me/x.git", "ssh://me@example.com:22/x", "${X}"])
def test_the_usual_addresses_stay_as_written(address):
    assert read(f"{{name: a, git: '{address}'}}") == [{"name": "a", "git": address}]
