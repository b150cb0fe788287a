import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from tests.support.pages import markdown, page, table
from turbo.convert import text

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
RENDERED = {
    "headings and paragraphs": ("<h2>Fees</h2><p>One</p><p>Two</p>", "## Fees\n\nOne\n\nTwo"),
    "no wrapping": (f"<p>{'word ' * 60}</p>", ("word " * 60).strip()),
    "entities keep their letters": ("<p>caf&eacute; &mdash; &check;</p>", "café — ✓"),
    "HTML5 blocks stay apart": (
        "<section>a</section><figure>b<figcaption>c</figcaption></figure><details><summary>d</summary>e</details>",
        "a\n\nb\n\nc\n\nd\n\ne",
    ),
    "emphasis splits no word": ("<p><b>un</b>believable<b> </b><i></i>!</p>", "unbelievable !"),
    "struck text": ("<p><del>49 </del>39</p>", "~~49~~ 39"),
    "exponent": ("<p>10<sup>2</sup> on the 1<sup>st</sup></p>", "10^2 on the 1st"),
    "a raised figure": ("<p>40 m<sup>2</sup> at 5 s<sup>-1</sup></p>", "40 m² at 5 s⁻¹"),
    "a list in a cell": ("<table><tr><th>a<td><ul><li>b<li>c</table>", "| a | • b • c |\n| --- | --- |"),
    "a rule": ("<p>a<hr><p>b", "a\n\n* * *\n\nb"),
    "a link that spells its address out": ("<a href=https://a.example/>https://a.example/</a>", "<https://a.example/>"),
    "brackets in an address": ("<a href=/a(1)>b</a>", r"[b](https://example.com/a\(1\))"),
    "line break": ("<p>a <br> b<br><br>c<br></p>", "a  \nb\n\nc"),
    "nested lists": ("<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>", "1. a\n   - b\n2. c"),
    "paragraphs in an item": ("<ul><li><p>a</p><p>b</p></li><li>c</li></ul>", "- a\n\n  b\n- c"),
    "a list in a quote": ("<blockquote><p>a</p><ul><li>b</li></ul></blockquote>", "> a\n>\n> - b"),
    "a fence longer than the code's": ("<pre>```\n  x</pre>", "````\n```\n  x\n````"),
    "a language": ('<pre><code class="language-go">x</code></pre>', "```go\nx\n```"),
    "highlighted lines": ("<pre><div>a</div><div>b<br>c</div></pre>", "```\na\nb\nc\n```"),
    "backticks in code": ("<p><code>a`b</code></p>", "`` a`b ``"),
    "markup as text": ("<p># &lt;script&gt; *x* [a](b)</p>", r"\# \<script> \*x\* [a\](b)"),
    "harmless signs stay bare": ("<p>a_b [1] 2 &lt; 3 AT&amp;T #4</p>", "a_b [1] 2 < 3 AT&T #4"),
    "a link around blocks": (
        "<a href=/x><h2>a</h2><p>b</p></a>",
        "## [a](https://example.com/x)\n\n[b](https://example.com/x)",
    ),
    "a mark before a link": ("<p>Go!<a href=/x>a</a></p>", r"Go\![a](https://example.com/x)"),
    "images need an alt text": (
        '<p>a<img src=x.png><img src=y.png alt="[b]"></p>',
        r"a![\[b\]](https://example.com/a/y.png)",
    ),
    "one spelling": ("<p>cafe\u0301\xa0 soft\xadware\u200b\u2009x</p>", "café software x"),
    "a table": (
        "<table><tr><th>a<th>b|c<tr><td><p>1<p>2<td>x</table>",
        "| a | b\\|c |\n| --- | --- |\n| 1 2 | x |",
    ),
    "merged cells keep their columns": (
        "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g</table>",
        "| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n|  | f | g |",
    ),
    "a layout table is prose": ("<table><tr><td><h1>a</h1><p>b</p><td>c</table>", "# a\n\nb\n\nc"),
    "a table in a table": (
        "<table><tr><td>x<td><table><tr><td>a<td>b</table></table>",
        "x\n\n| a | b |\n| --- | --- |",
    ),
    "text between cells is kept": (
        "<table><tr><td>a</td>stray<td>b</td></tr></table>",
        "stray\n\n| a | b |\n| --- | --- |",
    ),
}


@pytest.mark.parametrize("markup, expected", **table(RENDERED))
def test_markup_becomes_markdown(markup, expected):
    assert markdown(markup) == expected


@pytest.mark.parametrize("opening, deepest", [("<blockquote>", "> " * 8), ("<ul><li>", "  " * 7 + "- ")])
def test_nesting_indents_at_most_eight_levels(opening, deepest):
    assert markdown(f"{opening}x" * 200).split("\n")[-1] == deepest + "x"


def test_one_page_leaves_nothing_behind_for_the_next():
    assert markdown("<p>a</p><script>never closed") == "a"
    assert markdown("<p>b</p>") == "b"


def test_ignore_text_reaches_across_links_and_into_titles():
    found = page(
        "<title>Terms (7 new)</title><p>Seen <a href=/x>41</a> times. Stay.</p>",
        ignore_text=(r"Seen \d+ times\.", r"\(\d+ new\)"),
    )
    assert (found["title"], found["text"]) == ("Terms", "Stay.\n")


SIGNS = st.lists(
    st.sampled_from([*'\\`*_[]()<>#|~&!-+=.:/@ "1a', "&amp;", "<b>", "http:", "é"]), min_size=1, max_size=12
)
PLACES = ["<p>{}</p>", "<h2>{}</h2>", "<ul><li>{}</li></ul>", "<p>x<br>{}</p>", "<p><a href=/x>{}</a></p>"]
PLACES += ["<table><tr><th>{}</th><th>y</th></tr></table>", "<p><code>{}</code></p>", "<blockquote>{}</blockquote>"]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(SIGNS.map("".join).filter(str.strip), st.sampled_from(PLACES))
def test_text_stays_text(words, place):
    def shape(markup):
        tree = etree.HTML(markup)
        return [one.tag for one in tree.iter() if one.tag not in ("thead", "p")], " ".join(
            "".join(tree.itertext()).split()
        )

    markup = place.format(html.escape(words)).replace("<br>", "<br>\n").replace("</th>", "</th>\n")
    assert shape(RENDERER.render(markdown(markup))) == shape(markup)


@pytest.mark.parametrize("flood", ["-" * 200_000 + "x", "<1" * 100_000, "[" * 200_000])
def test_floods_of_one_sign_are_escaped_whole(flood):
    assert text.escape_starts(text.escape(flood)).replace("\\", "") == flood
