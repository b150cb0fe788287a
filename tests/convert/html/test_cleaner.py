import pytest

from tests.support.pages import markdown, table

LONG = " ".join(["words"] * 50)
DROPPED = {
    "scripts and styles": "<script>x</script><style>x</style><noscript>x</noscript><template>x</template>",
    "navigation and sidebars": "<nav>x</nav><aside>x</aside><div role=navigation>x</div>",
    "controls": "<button>x</button><select><option>x</select><textarea>x</textarea>",
    "a form": "<form><h2>x</h2><label>x</label></form>",
    "the hidden attribute": "<p hidden>x</p>",
    "aria-hidden": "<p aria-hidden=true>x</p>",
    "an inline style": '<p style="margin:0; DISPLAY: none !important">x</p><p style="visibility:hidden">x</p>',
    "a class that the page's style hides": "<style>/* } */ .a, .shut { display: none }</style><p class='b shut'>x</p>",
    "an id that it hides": "<style>@media print{p{color:red}}#n{visibility:hidden}</style><p id=n>x</p>",
    "an advertisement's frame": "<iframe title=x src=https://ads.example/serve?slot=7></iframe>",
    "a hidden document": "<iframe hidden src=/a.pdf></iframe>",
    "a check box that drives a menu": "<div><input type=checkbox></div>",
    "a plea for scripts": f"<noscript>{'Please turn JavaScript on. ' * 9}</noscript>",
    "a closed dialog": "<dialog>x</dialog>",
    "a menu that a button opens": "<button aria-haspopup=true aria-controls=m>x</button><div id=m hidden>x</div>",
    "a panel whose control is hidden": "<button hidden aria-controls=m>x</button><div id=m hidden>x</div>",
    "a panel whose control is dropped": "<nav><button aria-controls=m>x</button></nav><div id=m hidden>x</div>",
}
KEPT = {
    "a word that only looks like it": ('<p class=hidden style="overflow: hidden">b</p>', "b"),
    "aria-hidden false": ("<p aria-hidden=false>b</p>", "b"),
    "closed details": ("<details><summary>b</summary>c</details>", "b\n\nc"),
    "an accordion": ("<h3><button aria-controls=p>b</button></h3><div id=p hidden>c</div>", "### b\n\nc"),
    "an accordion without ids": ("<div><button aria-expanded=false>b</button><p hidden>c</p></div>", "b\n\nc"),
    "an accordion in an accordion": (
        "<p><button aria-controls=p>b</button></p><div id=p hidden>"
        "<a data-toggle=collapse href=#q></a><p id=q hidden>c</div>",
        "b\n\nc",
    ),
    "tabs": (
        '<button role=tab>b</button><button role=tab>c</button><p role=tabpanel style="display:none">d',
        "b\n\nc\n\nd",
    ),
    "a form that holds the page": ("<form><input value=x><h1>b</h1></form>", "# b"),
    "hidden only on some screens": ("<style>@media print{.a{display:none}}</style><p class=a>b</p>", "b"),
    "hidden, but shown by another rule": (
        "<style>.a{display:none}@media(min-width:9em){.md\\:on{display:block}}</style><p class='a md:on'>b</p>",
        "b",
    ),
    "hidden only without scripts": ("<noscript><style>.a{display:none}</style></noscript><p class=a>b</p>", "b"),
    "a long passage that a style hides": (f"<style>.a{{display:none}}</style><p class=a>{LONG}</p>", LONG),
    "a paragraph under aria-hidden": (f"<div aria-hidden=true><p>{LONG}</p></div>", LONG),
    "a price under aria-hidden": ("<p><span aria-hidden=true>$19</span></p>", "$19"),
    "a page in noscript": (f"<noscript><p>{LONG}</p></noscript>", LONG),
    "check boxes": ("<ul><li><input type=checkbox checked> b<li><input type=checkbox>c</ul>", "- [x] b\n- [ ] c"),
    "a buy button": ("<form action=/cart/add><input name=n><button>Gone for now</button></form>", "Gone for now"),
    "a buy button in German": ("<input type=submit value='In den Warenkorb'>", "In den Warenkorb"),
    "icons in cells": (
        "<table><tr><td>b<td><svg aria-label=Yes></svg><td><svg><title>No</title></svg>"
        "<td><i class='fa fa-check'></i></table>",
        "| b | Yes | No | ✓ |\n| --- | --- | --- | --- |",
    ),
    "an icon before an item": ("<ul><li><svg role=img aria-label=Without></svg>b</ul>", "- Without b"),
    "an embedded document": ("<iframe title=b src=/b.pdf></iframe>", "[b](https://example.com/b.pdf)"),
    "an embed, and what follows it": ("<embed src=/b.pdf>c", "[Embedded document](https://example.com/b.pdf)\n\nc"),
    "a download without words": ("<p><a href=/b.pdf><img src=i.png></a>", "[Download](https://example.com/b.pdf)"),
    "struck by a style": ("<p><b style='text-decoration: line-through'>9</b> 7", "~~9~~ 7"),
    "struck by a rule": ("<style>.was{text-decoration:line-through}</style><p class=was>9</p>", "~~9~~"),
    "struck by a class": ("<p><b class=line-through>9</b> <b class=strike-rate>7</b>", "~~9~~ 7"),
    "a declared shadow root": ("<div><template shadowrootmode=open>b</template></div>", "b"),
}


@pytest.mark.parametrize("markup", **table(DROPPED))
def test_what_is_dropped(markup):
    assert markdown(f"<p>a</p>{markup}<p>z</p>") == "a\n\nz"


@pytest.mark.parametrize("markup, expected", **table(KEPT))
def test_what_is_kept(markup, expected):
    assert markdown(f"<p>a</p>{markup}") == f"a\n\n{expected}"


@pytest.mark.parametrize(
    "markup", ["<div aria-hidden=true><main>a</main></div>", "<body hidden>a", "<nav><main>a</main>"]
)
def test_a_page_does_not_vanish_with_its_wrapper(markup):
    assert markdown(markup) == "a"


@pytest.mark.parametrize("main", ["main", "div role=main"])
def test_a_short_notice_above_the_content_is_kept(main):
    assert "closed today" in markdown(f"<p>We are closed today.</p><{main}><h1>Hours</h1><p>{LONG}")
