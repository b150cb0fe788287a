import pytest

from turbo.model import tracks
from turbo.store.users import Users
from turbo.system.errors import Failure

URL = "https://example.com/legal/terms"


def test_a_private_id_is_recognised_but_not_stored(tmp_path):
    users = Users(tmp_path)
    private_id, user = users.create(9)
    assert (users.identify(private_id), users.identify(user), users.identify("\ud800../")) == (user, None, None)
    assert users.exists(user)
    assert not any(private_id in f"{path}{path.read_text()}" for path in tmp_path.rglob("*") if path.is_file())


def test_a_url_keeps_its_name_while_users_come_and_go(tmp_path):
    users = Users(tmp_path)
    name = users.add("ann", URL, 1).track
    assert name.startswith("_added/example-com-legal-terms-")
    assert users.add("ann", URL, 1).users == ["ann"]
    assert users.add("bob", URL, 1).users == ["ann", "bob"]
    users.remove("ann", URL)
    assert [one.users for one in users.tracked()] == [["bob"]]
    users.remove("bob", URL)
    assert users.tracked() == []
    assert users.add("eve", URL, 1).track == name


def test_names_are_valid_and_never_shared(tmp_path):
    users, long = Users(tmp_path), "https://example.com/" + "a" * 900
    name = users.add("ann", long, 9).track
    users.path.write_text(users.path.read_text().replace(long, URL))
    other = users.add("ann", long, 9).track
    assert other != name
    assert tracks.is_name(other)


def test_limits(tmp_path):
    users = Users(tmp_path)
    users.add(users.create(1)[1], URL, 1)
    with pytest.raises(Failure, match="1 users"):
        users.create(1)
    with pytest.raises(Failure, match="stop tracking one"):
        users.add(users.public_ids()[0], URL + "2", 1)


DAMAGE = {
    "no JSON": "{oops",
    "no object": "[1]",
    "a configured name": '{"track": "home", "url": "https://example.com/", "users": ["a"]}',
    "a path": '{"track": "_added/../x", "url": "https://example.com/", "users": ["a"]}',
    "a kind that crawls": '{"track": "_added/x", "url": "https://example.com/", "users": ["a"], "kind": "sitemap"}',
    "a local file": '{"track": "_added/x", "url": "notes.txt", "users": ["a"]}',
}


@pytest.mark.parametrize("line", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_line_is_passed_over_and_kept(tmp_path, line):
    users = Users(tmp_path)
    users.path.write_text(line)
    users.add("ann", URL, 9)
    assert [one.url for one in users.tracked()] == [URL]
    assert users.path.read_text().startswith(line + "\n")
