import pytest

from tests.support.pages import markdown, table

DROPPED = {
    "scripts and styles": "<script>x</script><style>x</style><noscript>x</noscript><template>x</template>",
    "navigation and sidebars": "<nav>x</nav><aside>x</aside><div role=navigation>x</div>",
    "controls": "<button>x</button><select><option>x</select><textarea>x</textarea>",
    "a form": "<form><h2>x</h2><label>x</label></form>",
    "the hidden attribute": "<p hidden>x</p>",
    "aria-hidden": "<p aria-hidden=true>x</p>",
    "an inline style": '<p style="margin:0; DISPLAY: none !important">x</p><p style="visibility:hidden">x</p>',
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
