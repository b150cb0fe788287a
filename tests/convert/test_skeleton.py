"""The skeleton may spare a conversion, but must never hide a change."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turbo.convert import formats, skeleton
from turbo.convert.body import Body, Rules
from turbo.convert.html import parser

URL = "https://example.com/a/"
TAGS = ("script", "SCRIPT", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes", "noscript", "svg")
PIECES = [
    *(form.format(tag) for tag in TAGS for form in ("<{}>", "</{}>", "<{}/>", "<{} ", "</{} ")),
    "<plaintext>", "<!--", "-->", "--!>", "<!-->", "<!", "<?", "</", "<![CDATA[", "]]>", "<!DOCTYPE ", "</body>", "<p>",
    "<a ", "<a b=", '<a b="', "<a b='", '<a b = ">', "<", ">", "/", "=", '"', "'", "-", " ", "\v", "\0", "x",
    "<template>", "<!-- -->", "<!--/$-->", "<!---->",
]  # fmt: skip
IN_SCRIPTS = ["<!--", "-->", "<script>", "<script", "</script>", "</SCRIPT/", *"<-> x"]
CHANGING = ["<script>{0}</script>", "<!--{0}-->", "<script type=application/ld+json>{0}</script>", "{0}"]
OFFER = '{"@type": "Product", "name": "Kettle", "offers": {"price": "%s", "priceCurrency": "EUR"}}'


def readable(markup):
    root = parser.parse(markup)
    for node in list(root.traverse(include_text=True)):
        is_code = node.parent.tag == "script" and "ld+json" not in parser.get(node.parent, "type")
        if node.is_comment_node or (node.is_text_node and is_code):
            node.decompose()
    return [
        (len(list(parser.ancestors(node))), node.tag, node.attributes if node.is_element_node else node.text())
        for node in root.traverse(include_text=True)
    ]


@settings(max_examples=1500, deadline=None)
@given(st.lists(st.sampled_from(PIECES + CHANGING * 8), max_size=12), st.sampled_from(["b", *PIECES]))
def test_one_skeleton_is_one_tree_but_for_the_code_of_scripts(pieces, other):
    first, second = (f"<p>Text{''.join(pieces).format(words)}".encode() for words in ("a", other))
    assert skeleton.of(first) != skeleton.of(second) or readable(first) == readable(second)


@settings(max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(IN_SCRIPTS), max_size=8))
def test_a_script_that_writes_scripts_ends_where_the_parser_ends_it(pieces):
    first, second = (f"<p>Text<script>{''.join(pieces)}{words}</script>".encode() for words in "ab")
    assert skeleton.of(first) != skeleton.of(second) or readable(first) == readable(second)


def convert(markup, known=None, encoding="utf-8", **rules):
    data = f"<title>Kettle</title><h1>Kettle</h1>{markup}".encode(encoding)
    return formats.convert(Body(data, URL, f"text/html; charset={encoding}", Rules(**rules)), "url", known)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "markup",
    [
        "<script>window.nonce = %s</script>",
        "<!-- served in %s ms -->",
        '<link integrity="sha256-AA=="><script>if (a < b) write("<p>%s")</script>',
        "<script><!-- write('<script>a()</script>', %s) --></script>",
        "<script>a = '<!-- b -->', c = '<script src=d>'</script><script>%s</script>",
        "<!--[if IE]><script>old()</script><![endif]--><textarea><!--</textarea><SCRIPT>%s</SCRIPT >",
    ],
)
def test_new_code_or_comments_are_not_even_parsed(markup, encoding, monkeypatch):
    known = convert(markup % 1, encoding=encoding).tree
    monkeypatch.delattr(parser, "parse")
    assert convert(markup % 22, known, encoding) == (None, known)


@pytest.mark.parametrize(
    ("markup", "rules"),
    [
        (f'<script type="application/ld+json">{OFFER}</script>', {}),
        (f'<script type="application/LD+JSON">{OFFER}</script>', {}),
        (f'<script type="application/ld&#x2B;json">{OFFER}</script>', {}),
        ("<style>.a%s {display: none}</style><p class=a1>Closed</p>", {}),
        ("<script><!--<script>--></script><p>%s</p></script>", {}),
        ("<script><!--><script></script><p>%s</p></script>", {}),
        ("<xmp><script>%s</script></xmp>", {}),
        ('<img src=a alt="<b><!-- %s -->">', {}),
        ("<!-- <script> --><p>%s</p><!-- </script> -->", {}),
        ("<script id=data>%s</script>", {"select": ("#data",)}),
        ("<div>Closed<script>%s</script></div>", {"ignore": ("//div[script = '1']",)}),
    ],
)
def test_what_only_looks_like_code_or_a_comment_still_counts(markup, rules):
    first = convert(markup % 1, **rules)
    second = convert(markup % 2, first.tree, **rules)
    assert second.pages[0]["text"] != first.pages[0]["text"]


@pytest.mark.parametrize("markup", ["<script/><p>%s</p></script>", "<script>a</scr</body>ipt><p>%s</p></script>"])
def test_a_script_runs_to_its_end_tag_as_in_a_browser(markup):
    assert convert(markup % 1).pages == convert(markup % 2).pages == convert("").pages
