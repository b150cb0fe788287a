import pytest

from tests.support.imports import URL, imported, zipped
from turbo.system.errors import Failure


def test_opml():
    opml = f'<opml><body><outline text="News"><outline text="R&amp;D" xmlUrl="{URL}?a=1&b=2"/></outline></body></opml>'
    assert imported(opml).tracks == [{"name": "r-d", "feed": URL + "?a=1&b=2"}]


def test_a_list():
    result = imported(f"# mine\r\n{URL} shops\r\n\r\n{URL}\r\noops\r\n".encode("utf-16"))
    assert result.tracks == [{"name": "example-com-a", "url": URL}]
    assert [label for label, _ in result.notes] == ["line 4", "line 5"]


BAD = {
    "empty": (b"", "holds no jobs"),
    "a web page": (b"<html><body>Hello</body></html>", "holds no jobs"),
    "broken YAML": (b"url: a\nheaders: {Key: hunter22: [", "line 2 is not valid YAML"),
    "broken JSON": (b'{"name": "Tea",\n"terms": {},}', "line 2 is not valid JSON"),
    "a Python object": (b"url: !!python/name:os.getcwd ''", "not valid YAML"),
    "a cut zip": (zipped({"w/watch.json": {"url": URL}})[:-30], "damaged"),
    "data that holds itself": (f"url: {URL}\ndata_as_json: true\ndata: &a [*a]", "cannot be written as JSON"),
}


@pytest.mark.parametrize("data, message", BAD.values(), ids=BAD)
def test_bad_files(data, message):
    with pytest.raises(Failure, match=message):
        imported(data)


def test_a_folder_of_something_else(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "tea"}')
    with pytest.raises(Failure, match="this folder is no datastore"):
        imported(tmp_path)
