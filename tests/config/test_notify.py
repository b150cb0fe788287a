from pathlib import Path

import pytest

from turbo import config
from turbo.system.errors import Fatal

MISTAKES = {
    "no scheme": ("- to: sesame@example.com", "no Apprise address"),
    "no key": ("- {json://example.com/sesame}", "where a key should"),
    "split at a comma": ("- {to: mailto://example.com/a@b,sesame@b}", "where a key should"),
    "no tracks": ("- {to: json://example.com/sesame, tracks: []}", "is empty"),
    "a mistyped key": ("- {to: json://example.com/sesame, track: a}", 'did you mean "tracks"'),
}


@pytest.mark.parametrize("entry, cause", MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_without_the_address(entry, cause):
    with pytest.raises(Fatal, match=f"line 2: .*{cause}") as raised:
        config.parse(f"notify:\n{entry}\n", Path("turbo.yaml"))
    assert "sesame" not in str(raised.value)
