"""A track's `encoding`, in every format that is text."""

import pytest

from turbo.convert import formats
from turbo.convert.body import Body, Rules

TEXTS = {  # the kind of track, the file's name, and its text
    "HTML": ("url", "a.html", "<html><meta charset=koi8-r><p>Чайник</p>"),
    "plain text": ("url", "a.txt", "Чайник"),
    "CSV": ("data", "a.csv", "Товар;Цена\nЧайник;12\n"),
    "JSON": ("url", "a.json", '{"name": "Чайник"}'),
    "YAML": ("data", "a.yaml", "name: Чайник"),
    "TOML": ("data", "a.toml", 'name = "Чайник"'),
    "XML": ("data", "a.xml", '<?xml version="1.0" encoding="koi8-r"?><name>Чайник</name>'),
    "RSS": ("feed", "a", '<rss version="2.0"><channel><item><title>Чайник</title></item></channel></rss>'),
    "manifest": ("deps", "package.json", '{"dependencies": {"Чайник": "1.0.0"}}'),
}


@pytest.mark.parametrize("label", ["windows-1251", "cp855", "utf-16be"])
@pytest.mark.parametrize("kind, name, text", TEXTS.values(), ids=TEXTS)
def test_the_key_overrides_what_the_source_declares(kind, name, text, label):
    body = Body(text.encode(label), f"https://example.com/{name}", "; charset=koi8-r", Rules(encoding=label))
    page = formats.convert(body, kind).pages[0]
    assert "Чайник" in page["title"] + page["text"]


def test_a_byte_order_mark_overrides_the_key():
    assert Body("Чайник".encode("utf-8-sig"), rules=Rules(encoding="cp1251")).recoded().data == "Чайник".encode()


@pytest.mark.parametrize("data", [b"%PDF-1.7\n%\xe2\xe3", b"PK\3\4\xe2", b"\x89PNG\r\n\x1a\n\0\0\0\r"])
def test_a_file_that_is_no_text_is_left_alone(data):
    assert Body(data, rules=Rules(encoding="cp1251")).recoded().data == data


def test_adding_the_key_mends_the_page_and_is_no_news(project):
    (project.root / "a.csv").write_bytes(TEXTS["CSV"][2].encode("cp1251"))
    for keys in ({}, {"encoding": "Windows-1251"}):
        project.configure({"name": "t", "data": "a.csv", **keys})
        project.run("turbo", "once")
    page = (project.root / "out/t.md").read_text()
    assert "Чайник" in page
    assert "Converted again" in page
    assert "Чайник" in project.run("turbo-convert", "--encoding", "cp1251", "a.csv").stdout


@pytest.mark.parametrize("label", ["cyrilic", "rot13", "iso-2022-kr", ""])
def test_an_unknown_encoding_is_a_mistake(project, label):
    project.configure({"name": "t", "data": "a.csv", "encoding": label})
    assert "encoding" in project.run("turbo", "once", status=2).stderr
