import pytest

from tests.support.pages import page, table

JOBS = ("Cook", "Night driver", "Gardener")
CLAUSE = (
    "You may end the agreement at any time by writing to us, and we then keep all of your files for a whole month. "
)


def each(template):
    return "".join(template.format(title=title, n=n) for n, title in enumerate(JOBS))


def items(markup, **rules):
    return [unit for unit in page(f"<h1>Board</h1>{markup}", **rules)["units"] if "title" in unit]


CARD = "<div class=job><span>0{n}:10</span><h3><a href=/{n}>{title}</a></h3><p>Cork <a href=/all>All jobs</a></div>"
LINKED = {
    "cards": each(CARD),
    "cards that are links": each("<a href=/{n}><b>New</b><div class=name>{title}</div><div>Full time</div></a>"),
    "cards with a common link text": each("<div><p>{title}</p><p><a href=/{n}>Read more</a></div>"),
    "cards whose link has no words": each("<div><h3>{title}</h3><p>Cork</p><a href=/{n}></a></div>"),
    "cards with tags": each("<div><h3><a href=/{n}>{title}</a></h3><ul><li>Cork<li>Days<li>Full time</ul></div>"),
    "cards with long texts": each(f"<div class=show><a href=/{{n}}>{{title}}</a>{f'<p>{CLAUSE * 2}' * 2}</div>"),
    "headings with long texts": each(f"<h3><a href=/{{n}}>{{title}}</a></h3>{f'<p>{CLAUSE * 2}' * 2}"),
    "bullets": f"<ul>{each('<li>0{n}.05. <a href=/{n}>{title}</a>')}</ul>",
    "rows": f"<table><tr><th>No.<th>Job{each('<tr><td>4{n}<td><a href=/{n}>{title}</a>')}</table>",
    "definitions": f"<dl>{each('<dt><a href=/{n}>{title}</a><dd>Cork')}</dl>",
    "headings without a wrapper": each("<h3><a href=/{n}>{title}</a></h3><p>Cork</p><p>Full time</p>"),
    "lines without a wrapper": each("<p class=t><a href=/{n}>{title}</a>, in May</p><p class=s>Work in Cork.</p>"),
    "a card alone in its section": (
        "<section><h2>A</h2><div>"
        + each(CARD).replace("</div><div", "</div></div></section><section><h2>B</h2><div><div", 1)
    ),
}


@pytest.mark.parametrize("markup", **table(LINKED))
def test_items_have_their_titles_and_links(markup):
    expected = [(title, f"https://example.com/{n}") for n, title in enumerate(JOBS)]
    assert [(item["title"], item.get("link")) for item in items(markup)] == expected


@pytest.mark.parametrize("bullet", ["<li>{title}", "<li>{title}: in Cork", "<li><b>{title}</b> in Cork"])
def test_a_bullet_is_called_by_its_opening_words(bullet):
    assert tuple(item["title"] for item in items(f"<ul>{each(bullet)}</ul>")) == JOBS


def test_a_card_has_the_price_that_is_not_struck_and_keeps_its_button():
    grid = each("<li><a href=/{n}>{title}</a><p><del>$99</del> $4{n}</p><button>Save</button>")
    units = page(f"<main><h1>Shop</h1><ul>{grid}</ul></main>")["units"]
    assert [unit["price"] for unit in units if "price" in unit] == ["40.00 $", "41.00 $", "42.00 $"]
    assert [unit.get("item") for unit in units] == [None, 1, 1, 1, 2, 2, 2, 3, 3, 3]


def test_lists_are_numbered_in_the_order_of_the_page():
    found = items(f"<ul>{each('<li>{title}')}</ul><div>{each(CARD)}</div>")
    assert [item["series"] for item in found] == [1, 1, 1, 2, 2, 2]


def test_what_select_names_is_a_list():
    assert len(items(each(f"<div>{CARD}</div><p>Other</p>"), select=".job")) == 3


NO_LISTS = {
    "sections of a contract": each(f"<section><h2>{{title}}</h2><p>{CLAUSE * 4}</section>"),
    "sections that link to themselves": each(f"<h2 id=s{{n}}><a href=#s{{n}}>{{title}}</a></h2><p>{CLAUSE}"),
    "clauses": f"<ul>{each(f'<li>{{title}}. {CLAUSE * 2}')}</ul>",
    "an article with links between its parts": each(f"<p class=x><a href=/{{n}}>{{title}}</a>{f'<p>{CLAUSE * 2}' * 2}"),
    "paragraphs": each("<p>{title} wanted."),
    "a menu": f"<p>{CLAUSE}<footer><ul>{each('<li><a href=/{n}>{title}</a>')}</ul></footer>",
}


@pytest.mark.parametrize("markup", **table(NO_LISTS))
def test_what_is_no_list_has_no_items(markup):
    assert items(markup) == []
