import pytest

from turbo.publish.notify import addresses

KEYS = {
    "another password": ("mailto://me:one@example.com", "mailto://me:two@example.com", True),
    "one in the query": ("mailto://example.com?pass=one&to=a", "mailto://example.com?pass=two&to=a", True),
    "another user": ("mailto://me:one@example.com", "mailto://you:one@example.com", False),
    "another port": ("mailto://example.com:25?to=a@b", "mailto://example.com:26?to=a@b", False),
    "another recipient": ("mailto://me:one@example.com?to=a@c", "mailto://me:one@example.com?to=b@c", False),
}


@pytest.mark.parametrize("one, other, same", KEYS.values(), ids=KEYS)
def test_which_edits_keep_the_place(one, other, same):
    assert (addresses.of([{"to": one}])[0].key == addresses.of([{"to": other}])[0].key) == same
    assert len({address.key for address in addresses.of([{"to": one}, {"to": other}])}) == 2
