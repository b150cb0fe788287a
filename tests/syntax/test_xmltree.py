import pytest

from turbo.syntax import xmltree
from turbo.system.errors import Failure

SLOPPY = {
    "blank lines first": ('\n\n<?xml version="1.0"?><a>x</a>', "x"),
    "marks of two templates": ('\ufeff\n\ufeff<?xml version="1.0"?><a>x</a>', "x"),
    "bare ampersand": ("<a>?a=1&b=2&copy=3</a>", "?a=1&b=2&copy=3"),
    "HTML entity": ("<a>caf&eacute; &amp; &unknown;</a>", "café & &unknown;"),
    "CDATA": ("<a><![CDATA[&amp; & <]]></a>", "&amp; & <"),
    "control characters": ("<a>a\x0cb&#11;c&#xD800;d</a>", "a b c d"),
    "its own entity": ('<!DOCTYPE a [<!ENTITY us "turbo">]><a>&us;</a>', "turbo"),
    "comment": ("<a>x<!-- & -->y</a>", "xy"),
    "undeclared prefix": ("<a>x<image:loc>y</image:loc></a>", "xy"),
    "namespace with a space": ('<a xmlns="http://example.com/ 0.9">x</a>', "x"),
}
LAUGHS = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
BROKEN = {
    "empty": "",
    "cut": "<a><b>x</b><b>y",
    "cut between elements": "<a><b>x</b>",
    "cut after many undeclared prefixes": "<a>" + "<x:b/>" * 500,
    "two documents": "<a/><a/>",
    "entity bomb": f'<!DOCTYPE a [<!ENTITY e0 "laugh">{LAUGHS}]><a>&e9;</a>',
    "too deep": "<a>" * 3000 + "</a>" * 3000,
}


@pytest.mark.parametrize("document, text", SLOPPY.values(), ids=SLOPPY)
def test_sloppy_xml_is_read(document, text):
    root = xmltree.parse(document.encode())
    assert (xmltree.local_name(root), "".join(root.itertext())) == ("a", text)


@pytest.mark.parametrize("document", BROKEN.values(), ids=BROKEN)
def test_broken_xml_is_never_a_shorter_tree(document):
    with pytest.raises(Failure, match=r"^the XML is broken or cut short: [^\n]+\Z"):
        xmltree.parse(document.encode())


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16"])
def test_the_declared_encoding_is_followed(encoding):
    assert xmltree.parse(f'<?xml version="1.0" encoding="{encoding}"?><a>茶</a>'.encode(encoding)).text == "茶"


def test_an_entity_reads_no_file(tmp_path):
    (tmp_path / "diary").write_text("private")
    with pytest.raises(Failure):
        xmltree.parse(f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "diary").as_uri()}">]><a>&x;</a>'.encode())


def test_a_doctype_is_not_fetched(site):
    assert xmltree.parse(f'<!DOCTYPE a SYSTEM "{site.url}/a.dtd"><a>x</a>'.encode()).text == "x"
    assert not site.requests
