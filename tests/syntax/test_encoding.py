import pytest

from turbo.syntax import xmltree
from turbo.syntax.encoding import decode, markup_in_utf8

META = "<meta charset={}>".format
RUSSIAN = "Это страница о чае и кофе"
CASES = {  # the text, its real encoding, the Content-Type
    "no charset is not Latin-1": ("café", "utf-8", "text/html"),
    "undeclared Windows-1252": ("“café”", "cp1252", ""),
    "Latin-1 means Windows-1252": ("“café”", "cp1252", "text/html; charset=ISO-8859-1"),
    "the mark beats the header": ("café", "utf-8-sig", "text/html; charset=latin1"),
    "UTF-16 with its mark": ("café", "utf-16", ""),
    "the header beats the page": (META("utf-8") + "чай", "koi8-r", 'text/html; charset="koi8-r"'),
    "an unknown label falls through": (META("koi8-r") + "чай", "koi8-r", "text/html; charset=nonsense"),
    "http-equiv": ('<meta http-equiv=Content-Type content="text/html; charset=cp1251">чай', "cp1251", ""),
    "a late declaration": (" " * 5000 + META("koi8-r") + "чай", "koi8-r", ""),
    "a declaration too late to count": ("<img>" + " " * 5000 + META("koi8-r") + RUSSIAN, "koi8-r", ""),
    "a label in single quotes": (RUSSIAN, "koi8-r", "text/html; charset='koi8-r'"),
    "undeclared Cyrillic": (RUSSIAN, "cp1251", ""),
    "undeclared Japanese": ("お茶の値段は五百円です", "cp932", ""),
    "fractions are no letters": ("Tea,¼,¾,³", "cp1252", ""),
    "one sign is no ground for a guess": ("Tea,£5", "cp1252", ""),
    "UTF-8 that holds U+FFFD": ("caf\ufffd", "utf-8", ""),
    "a declaration in a comment": (f"<!-- {META('koi8-r')} -->café", "utf-8", ""),
    "a page that says UTF-16": (META("utf-16") + "café", "utf-8", ""),
    "XML declaration": ('<?xml version="1.0" encoding="Shift_JIS"?>お茶①', "cp932", ""),
    "x-sjis": ("お茶", "cp932", "text/html; charset=x-sjis"),
    "windows-874": ("ชา", "cp874", "text/html; charset=windows-874"),
    "gb2312 means its superset": ("茶😀", "gb18030", "text/html; charset=gb2312"),
    "euc-kr means its superset": ("똠", "cp949", "text/html; charset=euc-kr"),
    "utf-7 is no web encoding": ("+ADw-", "ascii", "text/html; charset=utf-7"),
    "nor is unicode_escape": (r"\x3c", "ascii", "text/html; charset=unicode_escape"),
    "a label that the standard refuses": ("tea", "ascii", "text/html; charset=iso-2022-kr"),
}


@pytest.mark.parametrize("text, encoding, content_type", CASES.values(), ids=CASES)
def test_text_is_read_as_a_browser_reads_it(text, encoding, content_type):
    assert decode(text.encode(encoding), content_type, markup=True) == text
    assert markup_in_utf8(text.encode(encoding), content_type) == text.encode()


@pytest.mark.parametrize("label", ["utf-8", "windows-1252", "shift_jis"])
def test_one_bad_byte_loses_nothing_after_it(label):
    assert decode(b"tea \x81\xff and cake", f"text/plain; charset={label}").endswith(" and cake")


def test_one_stray_byte_leaves_declared_utf_8_its_accents():
    assert decode("déjà vu ".encode() + b"\xa9", "text/plain; charset=utf-8") == "déjà vu \ufffd"


def test_a_blank_line_does_not_hide_the_declaration_of_xml():
    assert xmltree.parse('\n<?xml version="1.0" encoding="koi8-r"?><a>чай</a>'.encode("koi8-r")).text == "чай"


@pytest.mark.parametrize("content_type", ["", "text/csv", "text/csv; charset=latin1"])
def test_a_table_in_windows_1252_keeps_its_pounds(content_type):
    assert decode("Tea,£5,½L\n".encode("cp1252") * 9, content_type) == "Tea,£5,½L\n" * 9


def test_the_header_of_plain_text_beats_utf_8():
    assert decode("é".encode(), "text/plain; charset=latin1") == "Ã©"


def test_plain_text_declares_nothing():
    assert decode(f"{META('koi8-r')} café".encode()).endswith("café")
