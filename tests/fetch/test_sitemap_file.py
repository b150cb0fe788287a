"""Sitemaps in the forms found in the wild."""

import pytest

from tests.support.fetching import urlset
from turbo.fetch import sitemap_file
from turbo.system.errors import Failure

A = "https://example.com/a"
ENTRY = f"<url><loc>{A}</loc></url>"
FORMS = {
    "the usual namespace": urlset(A),
    "no namespace": f"<urlset>{ENTRY}</urlset>",
    "Google's old namespace": f'<urlset xmlns="http://www.google.com/schemas/sitemap/0.84">{ENTRY}</urlset>',
    "a prefix": f'<s:urlset xmlns:s="urn:s"><s:url><s:loc>{A}</s:loc></s:url></s:urlset>',
    "a template's blank lines": "\n" * 2000 + urlset(f"\n  {A}\n"),
    "byte order marks": "\ufeff\n\ufeff" + urlset(A),
    "a style sheet and comments": f'<?xml-stylesheet href="a.xsl"?><!-- a --><urlset>{ENTRY}</urlset><!-- b -->',
    "CDATA": urlset(f"<![CDATA[{A}]]>"),
    "images": f'<urlset xmlns:i="urn:i"><url><i:image><i:loc>{A}.png</i:loc></i:image><loc>{A}</loc></url></urlset>',
    "an undeclared prefix": f"<urlset><url><i:image><i:loc>{A}.png</i:loc></i:image><loc>{A}</loc></url></urlset>",
    "translations": f'<urlset><url><link rel="alternate" hreflang="de" href="{A}/de"/><loc>{A}</loc></url></urlset>',
    "an entry without loc": f"<urlset><url><loc/></url>{ENTRY}</urlset>",
    "an image outside its wrapper": (
        f'<urlset xmlns:image="urn:i"><url><image:loc>{A}.png</image:loc><loc>{A}</loc></url></urlset>'
    ),
    "a script's warning before it": f'Warning: no & such <file>\n<?xml version="1.0"?><urlset>{ENTRY}</urlset>',
    "a comment before the declaration": f'<!-- theme -->\n<?xml version="1.0"?><urlset>{ENTRY}</urlset>',
    "a script after it": urlset(A) + "\n<script>count()</script>Cached at noon",
    "an address without loc": f"<urlset><url> {A} </url></urlset>",
    "text": f"\ufeff{A}\r\n\r\n",
    "RSS": f"<rss><channel><link>{A}/home</link><item><link>{A}</link></item></channel></rss>",
    "Atom": f'<feed><entry><link rel="edit" href="{A}/edit"/><link href="{A}">\n</link></entry></feed>',
}
BROKEN = {
    "empty": ("", "no sitemap"),
    "words": ("Service unavailable", "no sitemap"),
    "a web page": ("<!DOCTYPE html><p>Just a moment", "a web page"),
    "other XML": ("<Error><Code>AccessDenied</Code></Error>", "<Error>"),
    "half": (urlset(A, A).removesuffix("</urlset>"), "cut short"),
    "half, after a warning": ("<b>Warning</b>" + urlset(A, A).removesuffix("</urlset>"), "cut short"),
    "entries after its end": (urlset(A) + ENTRY, "cut short"),
    "a second one that is cut": (urlset(A) + "<urlset><ur", "cut short"),
    "a page that quotes one": (f"<html><textarea>{urlset(A)}</textarea>", "a web page"),
    "millions of tags": ("<urlset>" + "<a/>" * sitemap_file.MAX_PARTS + "</urlset>", "tags and lines"),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_lists_its_page(text):
    assert sitemap_file.parse(text.encode())[1] == [(A, "")]


def test_a_bare_ampersand_and_any_lastmod_stay_as_written():
    assert sitemap_file.parse(urlset((f"{A}?a=1&b=2", "last May")).encode("utf-16"))[1] == [
        (f"{A}?a=1&b=2", "last May")
    ]


def test_an_ampersand_that_was_escaped_once_too_often_is_read():
    assert sitemap_file.parse(urlset(f"<![CDATA[{A}?a=1&amp;b=2]]>").encode())[1] == [(f"{A}?a=1&b=2", "")]


@pytest.mark.parametrize("text, cause", BROKEN.values(), ids=BROKEN)
def test_what_is_no_sitemap_is_not_an_empty_one(text, cause):
    with pytest.raises(Failure, match=cause):
        sitemap_file.parse(text.encode())


def test_each_loc_of_an_entry_counts_and_moves_with_any_of_its_dates():
    text = f"<urlset><url><loc>{A}</loc><lastmod>1</lastmod><loc>{A}/b</loc><lastmod>2</lastmod></url></urlset>"
    assert sitemap_file.parse(text.encode()) == ("pages", [(A, "1 2"), (f"{A}/b", "1 2")])


def test_each_language_of_a_feed_entry_counts():
    links = f'<link hreflang="en" href="{A}"/><link rel="alternate" hreflang="de" href="{A}/de"/>'
    text = f'<feed><entry>{links}<link rel="replies" hreflang="en" href="{A}/talk"/></entry></feed>'
    assert sitemap_file.parse(text.encode()) == ("feed", [(A, ""), (f"{A}/de", "")])
