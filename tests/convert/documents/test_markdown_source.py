import pytest

from turbo.convert import formats
from turbo.convert.body import Body
from turbo.system.errors import Failure

URL = "https://example.com/docs/list.md?token=1"


def page(written, kind="url"):
    return formats.convert(Body(written.encode(), URL, "text/plain"), kind).pages[0]


FORMS = [
    ("/a", "text/markdown; charset=utf-8", "# Tea", "markdown"),
    ("/a.md", "text/plain", "# Tea", "markdown"),
    ("/A.MARKDOWN", "application/octet-stream", "[1] Tea", "markdown"),
    ("/a.md", "", "<div align=center>Tea</div>\n\n# Tea", "markdown"),
    ("/a.md", "text/html", "<p>As a forge shows it", "html"),
    ("/a.md", "", "<!DOCTYPE html><p>Sign in", "html"),
    ("/a.txt", "text/plain", "# Tea", "text"),
]


@pytest.mark.parametrize("path, content_type, written, form", FORMS)
def test_it_is_known_by_its_type_or_its_name(path, content_type, written, form):
    assert formats.format_of(Body(written.encode(), f"https://example.com{path}", content_type), "url") == form


@pytest.mark.parametrize("kind", ["url", "doc"])
def test_rows_are_items_in_their_section(kind):
    table = "| Firm | Place |\n|-|-|\n| Oak | Oslo |\n| Ash | ~~Rome~~ |\n| [Fir](fir.md) | [Bern](#bern) |"
    _, header, *rows = page(f"# Firms\n\n{table}", kind)["units"]
    assert header["header"] and [(row["title"], row["section"]) for row in rows] == [
        (name, "Firms") for name in ("Oak", "Ash", "Fir")
    ]
    assert rows[1]["styles"] == [[4, 8, "struck"]]
    links = [link for _, _, link in rows[2]["links"]]
    assert links == ["https://example.com/docs/fir.md", "https://example.com/docs/list.md#bern"]


@pytest.mark.parametrize(
    "front", ["---\r\ntitle: 'Terms'\r\nfee: 5\r\n---\r\n", '+++\ntitle = "Terms"\nfee = 5\n+++\n']
)
def test_front_matter_is_kept_and_gives_the_title(front):
    found = page(f"{front}Tea")
    assert found["title"] == "Terms" and [unit["kind"] for unit in found["units"]] == ["code", "paragraph"]
    assert found["units"][0]["text"].endswith("5")


SWALLOWED = [
    "A List<needle> of things",
    "Write to <your needle here>.",
    "<nav><a href=/>needle</a></nav>",
    "<div hidden class=modal style='display:none'>needle</div>",
    "<details><summary>More</summary>\n\nneedle\n\n</details>",
    "<script>needle()</script>",
    "Use <textarea> or <title>.\n\nneedle",
    "<!-- never closed\n\nneedle",
    "<div\n\nneedle",
    "<select><option>needle</select>",
    "| a | b |\n|-|-|\n| 1 | 2 | needle |",
    "> a | b\n> -|-\n> 1 | 2 | 3 | needle",
    "Fees apply.[^1]\n\n[^1]: needle",
    "![](needle.png)",
    "<img alt='' src=needle.png>",
    "---\n\nneedle\n\n---",
]


@pytest.mark.parametrize("written", SWALLOWED)
def test_no_text_is_lost(written):
    assert "needle" in page(f"{written}\n\nThe end")["text"]


def test_raw_html_shapes_the_text_and_a_comment_is_none():
    found = page(
        "<h2 align=center>Fees</h2>\n\n<!-- toc -->\n\n<a href='/a?b>c' title=' src=x'>Ten</a> <del>euros</del>"
    )
    assert [unit["text"] for unit in found["units"]] == ["Fees", "Ten euros"]
    assert found["units"][0]["level"] == 2 and found["units"][1]["styles"] == [[4, 9, "struck"]]


@pytest.mark.parametrize("written, cause", [("> " * 150 + "Tea", "nested too deeply"), ("<!-- a -->", "no text")])
def test_what_cannot_be_read_fails(written, cause):
    with pytest.raises(Failure, match=cause):
        page(written)
