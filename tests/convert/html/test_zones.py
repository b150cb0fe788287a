"""Each row puts the word "Here" somewhere on a page. Together they cover `scraps` and `zones`."""

import pytest

from tests.support.pages import page, table, unit_with, zone_of

PROSE = "You may end the agreement at any time by writing to us, and we then keep all of your files for a whole month."
HERE = f"Here is the rule. {PROSE}"
TEXT = f"<h1>Terms</h1><p>{PROSE}<p>{PROSE}<p>{PROSE}</p>"
DOCUMENT = f"<div class=text><h1>Terms</h1>{f'<p>{PROSE}</p>' * 30}</div>"
PLAIN = DOCUMENT.replace("<h1>Terms</h1>", "")
CARDS = "<div><a href=/sofa>Here sofa</a><p>$199</p></div>" * 12
LINKS = "<a href=/a>About</a> <a href=/b>Here</a> <a href=/c>Jobs</a>"
TITLES = LINKS.replace("</a>", " and what the council has said of it</a>")
ITEMS = "".join(f"<li><a href=/{name}>{name}</a>" for name in ("Alder", "Birch", "Here", "Larch", "Maple", "Oak"))

SCRAPS = {
    "a scrap outside main": f"<p>Here</p><main>{TEXT}</main>",
    "a scrap outside the role main": f"<div role=main>{TEXT}</div><p>Here</p>",
    "a scrap outside the articles": f"<p>Here</p><article>{TEXT}</article><article>{PROSE}</article>",
    "the site's header": f"<header>{LINKS}</header>{TEXT}",
    "the site's footer": f"{TEXT}<footer>Here</footer>",
    "a sidebar of links": f"{TEXT}<aside>{LINKS}</aside>",
    "a sign-up form": f"{TEXT}<form><label>Here</label><input></form>",
    "the menus in a footer that has substance": f"<main>{TEXT}</main><footer><p>{PROSE}<ul>{ITEMS}</ul></footer>",
    "a menu made of terms": f"{TEXT}<aside><dl><dt>Trees<dd>{LINKS}</dl></aside>",
    "currencies to choose from": f"{TEXT}<select><option>Here $<option>2 more</select>",
    "an empty cart": f"<div>Here $0.00</div><main>{TEXT}</main>",
}
MARGIN = {
    "a menu of plain divs": f"<div>{LINKS}</div><div>{TEXT}</div>",
    "a footer of plain divs": f"<div>{TEXT}</div><div>{LINKS}</div>",
    "a copyright line": f"<div>{TEXT}</div><div>© 2026 Here</div>",
    "a named footer, though it outweighs the page": f"{TEXT}<div class=siteFooter><p>{HERE}{f'<p>{PROSE}' * 4}</div>",
    "small print in the footer": f"<main>{TEXT}</main><footer><p>{HERE}</footer>",
    "related pages, by name": f"<main>{TEXT}<ul class=related-posts>{ITEMS}</ul></main>",
    "related pages, by heading": f"<main>{TEXT}<div><h2>Das könnte Sie auch interessieren</h2>{LINKS}</div></main>",
    "related pages under a loose heading": f"<main>{TEXT}<h2>Related articles</h2><ul>{ITEMS}</ul></main>",
    "share links in the midst of the text": f"{TEXT}<div class=share-bar>{LINKS}</div><p>{PROSE}",
    "a sign-up box with small print": f"{TEXT}<form><p>{HERE}</p><input type=email></form>",
    "a prompt to sign in": f"<main>{TEXT}<div><h2>Here</h2><a href=/login>Anmelden</a></div></main>",
    "a table of contents": f"<h1>Terms</h1><ul>{ITEMS.replace('=/', '=#')}</ul>{f'<p>{PROSE}' * 9}",
    "what a script left below the footer": f"{DOCUMENT}<footer>Acme</footer><p>{HERE}",
    "a call to action after a document": f"{DOCUMENT}<div><p>{HERE}</p><a href=/try>Try it</a></div>",
    "a footer whose name is one word": f"<div>{TEXT}</div><div id=sitefooter><p>{HERE}</div>",
    "a slogan in the navigation bar": f"<div class=NavBar-slogan>Here is our app, so get it now.</div>{TEXT}",
    "a file in the site's footer": f"{TEXT}<div class=footer><a href=/report.pdf>Here</a></div>",
    "teasers after an article with captions": (
        f"{DOCUMENT.replace('</p>', '</p><div>Photograph by the press office</div>')}<div>{TITLES}</div><footer>Acme"
    ),
    "a teaser above the content": f"<div><a href=/new>Here comes our fastest heater yet</a></div><main>{TEXT}</main>",
    "the languages in a footer without a name": f"<main>{TEXT}</main><div><select><option>Here</select></div>",
    "an advertisement with a link": f"<div>Introducing Here, our new heater. <a href=/n>More</a></div><main>{TEXT}",
    "countries to choose from": f"<main>{TEXT}<select name=country><option>Here<option>Spain</select></main>",
    "a label above the content": f"<div>Here</div><main>{TEXT}</main>",
    "a button in the site's header": f"<header><nav>a</nav><button>Here</button></header><main>{TEXT}</main>",
    "a button in a sidebar": f"<main>{TEXT}<aside><button>Here</button></aside></main>",
    "the button of a newsletter": f"<main>{TEXT}<form class=newsletter><button>Here</button></form></main>",
    "a placeholder": f"<main>{TEXT}<div>Loading Here…</div></main>",
    "the number of a build": f"{DOCUMENT}<div>Here version 1.31.0.1973</div>",
}
CONTENT = {
    "a notice above the site's header": f"<div>{HERE}</div><nav>{LINKS}</nav>{DOCUMENT}",
    "a short notice in a bar": f"<div class=x7>Here closed</div><header>{LINKS[:20]}</header><main>{TEXT}</main>",
    "one word in a box for notices": f"<div class=siteNotice><b>Here</b></div><main>{TEXT}</main>",
    "a notice in the site's header": f"<header><nav>a</nav><p>Here we close at noon</p></header><main>{TEXT}</main>",
    "a notice that is a link": f"<div><a href=/r>Here is our recall of the heater</a></div><main>{TEXT}</main>",
    "a notice in Japanese": f"<div>Here本日は休業です</div><main>{TEXT}</main>",
    "an alert below the footer": f"<main>{TEXT}</main><footer>Acme</footer><div role=alert>Here</div>",
    "a button in the text": f"<main>{TEXT}<p><button>Here</button></p></main>",
    "a button that opens the content": f"<footer>Acme</footer><main><button>Here</button>{TEXT}</main>",
    "dates to choose from": f"<main>{TEXT}<form><label>Day <select><option>Here</select></label></form></main>",
    "a form's label": f"<main>{TEXT}<form><p>Here no places left</p><input></form></main>",
    "a popular plan that is mostly links": (
        f"<main>{TEXT}<div><div class=plan><h2>Free</h2><p>$0</div>"
        "<div class='plan popular'><h2>Pro</h2><p>Here $9</p>"
        "<a href=/buy>Buy it now</a> <p><a href=/a>More</a></div></div></main>"
    ),
    "an item with an unlucky class": f"{TEXT}<ul><li><a href=/a>Ash</a><li class=promo><a href=/b>Here</a></ul>",
    "openings that are called a menu": (
        f"<h1>Jobs</h1><div class=jobs-menu>{'<a href=/j><div>Here cook</div><div>Cork</div></a>' * 3}</div>"
    ),
    "what is popular on a front page": (
        f"<h1>News</h1>{f'<p><a href=/s>{PROSE[:60]}</a>' * 30}<div class=popular><p><a href=/h>{HERE[:60]}</a></div>"
    ),
    "a grid that a script opens": f"<main><h1>Sofas</h1><div style=display:none>{CARDS * 2}</div></main>",
    "a short line in the text": f"<div>{LINKS.replace('Here', 'Blog')}</div><div>{TEXT}<p>Here</p></div>",
    "a short line after a short text": f"<div>{TEXT}</div><div>Here: closed</div>",
    "an introduction just outside main": f"<div><p>{HERE}</p></div><main>{TEXT}</main>",
    "what stands between the headline and main": f"<h1>Terms</h1><div>Here</div><main><p>{PROSE}</main>",
    "a header that holds the headline": f"<header>{LINKS[:20]}<h1>Terms</h1><p>Here</p></header><p>{PROSE}",
    "the line that dates a document": f"{DOCUMENT}<div><b>Here updated:</b> 3 March 2025</div>",
    "that line outside main": f"<main>{TEXT}</main><p>Here, Stand: <time>03.03.2025</time>",
    "facts beside a document": f"{DOCUMENT}<div><div>Here until May</div></div><footer>Acme</footer>",
    "a price beside a document": f"{DOCUMENT}<div><p>Here $90</p><a href=/go>Go</a></div>",
    "an introduction before a table of contents": (
        f"<div><h2>Rules</h2><p>{HERE} <a href=/x>More</a></div><nav>{LINKS}</nav>{DOCUMENT.replace('h1', 'h3')}"
    ),
    "a sequel to a document": f"{DOCUMENT}<div><p>{HERE}</div>",
    "a price in a cart form": f"<main>{TEXT}<form><p>Here 49 euro</p><input></form></main>",
    "a price in a sidebar": f"<main>{TEXT}</main><aside><p>Here <b>€</b>49</p></aside>",
    "a table in a form": f"{TEXT}<form><table><tr><td>Here<td>open</table><input></form>",
    "a page in an aside": f"<div>Radio</div><aside>{TEXT}<p>Here</aside>",
    "a page in a menu that was never closed": f"<nav><a href=/>Home</a>{TEXT}<p>Here",
    "a product beside teaser articles": f"<div><h1>Pan</h1>Here</div><div>{f'<article>{PROSE}</article>' * 3}</div>",
    "a list of links under the headline": f"<div><h1>Trees</h1><p>{PROSE}<ul>{ITEMS}</ul></div>",
    "a list of links that is the whole page": f"<h1>Trees</h1><div class=menu><ul>{ITEMS}</ul></div>",
    "a list without a headline": f"<ul>{ITEMS}</ul>",
    "a wrapper named for its sidebar": f"<h1>Trees</h1><div class=sidebar-wrap><main>{ITEMS}</main></div>",
    "titles of entries after an introduction": f"<div>{TEXT}</div><div>{TITLES}</div>",
    "further reading at the end of main": f"<main>{TEXT}<div><h2>See also</h2><ul>{ITEMS}</ul></div></main>",
    "the title in a card's header": f"{TEXT}<div><header><a href=/p>Here</a></header>{PROSE}</div>",
    "the price in a card's footer": "<main><h1>Plans</h1><div>Pro<div class=card-footer>Here $9</div></div></main>",
    "the plan that is called popular": f"{TEXT}<div class='plan popular'><p>Here $9</p><a href=/buy>Go</a></div>",
    "a restaurant's menu": f"{TEXT}<ul class=menu><li>Here soup 4 €<li>Bread 2 €</ul>",
    "a clause whose id repeats its heading": f"{TEXT}<div id=sharing-data><h2>Sharing data</h2><p>{HERE}</div>",
    "a clause with an unlucky class": f"{TEXT}<div class=newsletter><p>{HERE}</div><p>{PROSE}",
    "a class that tells of a state": f"{TEXT}<div class='has-sidebar tag-social'>{LINKS}<p>{PROSE}</div>",
    "a generated class": f"<main>{TEXT}<div id=d039-4ad9 class=xAdQ>{LINKS}</div></main>",
    "posts that all have an unlucky class": f"<h1>Wall</h1>{f'<div class=social-post>{HERE}</div>' * 4}",
    "posts that each ask to sign in": "<h1>Topic</h1>" + "<div><a href=/login>Vote</a><p>Here, yes</p></div>" * 6,
    "reviews that each ask to sign in": TEXT + "<div><p>Here, fine</p><a href=/signin>Report</a></div>" * 3,
    "a buy link that asks to sign in": f"<h1>Coin</h1><div><a href=/signin>Here, buy it</a></div>{TEXT[14:]}",
    "a price among the links of a form": f"{TEXT}<form><p>Here £12</p>{TITLES}</form>",
    "a class that ends in a hash": f"{TEXT}<div class=list_root__adKqa>{LINKS}</div><p>{PROSE}",
    "a term whose id names it": f"{TEXT}<dl><dt id=get_login_url><a href=/source>Here</a><dd>{PROSE}</dl>",
    "a shop's list with an unlucky class": f"<h1>Sofas</h1><div class=sidebar-open>{CARDS}</div>{f'<p>{PROSE}' * 20}",
    "a portfolio that is called related": f"<h1>Work</h1><ul class=related>{ITEMS * 5}</ul>{f'<p>{PROSE}' * 9}",
    "an introduction to a document without a heading": f"<div>{LINKS[:20]}</div><div>Here, for all users</div>{PLAIN}",
    "a headline that is no heading": f"<title>Rules of Here</title><div><p>Rules of Here</p>{LINKS[:20]}</div>{PLAIN}",
    "a card's header above a late headline": f"{f'<p>{PROSE}' * 9}<div class=header><p>{LINKS}<p>{LINKS}</div>{TEXT}",
    "the last section of a page that sells": (
        f"<div class=care><h1>Care</h1>{f'<div><h3>What we do for you and yours</h3><p>{PROSE}</div>' * 30}</div>"
        "<div><p>Here we open at nine, each day.</p><a href=/map>Map</a></div>"
    ),
    "annexes after a document": f"{DOCUMENT}<div><a href=/a.pdf>Here</a> <a href=/b.pdf>Annex</a></div><footer>Acme",
    "files that are called related": f"<main>{TEXT}<div class=related><a href=/a.xlsx>Here</a></div></main>",
    "an address after a document": f"{DOCUMENT}<div><p>Here <a href=mailto:a@b.example>Ann</a></div><footer>Acme",
    "a deadline in a sidebar": f"<main>{TEXT}<div class=sidebar><p>Here 3 May<p><a href=/go>Apply now</a></div></main>",
    "the places left in a sign-up box": f"<main>{TEXT}<div class=signup>Here 3 places left</div></main>",
    "facts in an aside": f"<main>{TEXT}<aside><dl><dt>Place<dd>Here</dl></aside></main>",
    "files in an aside": f"<main>{TEXT}<aside><a href=/a.pdf>Here</a></aside></main>",
    "prices to choose from": f"{TEXT}<form><select><option>100 g, $5<option>Here, $9</select></form>",
    "a price that is a link": f"<main>{TEXT}<div class=product-footer><a href=/buy>Here $9</a></div></main>",
    "a box named for the page's subject": f"<h1>Newsletter archive</h1>{TEXT[14:]}<ul class=newsletter>{ITEMS}</ul>",
    "a step in a list that reads like a placeholder": f"{TEXT}<ol><li>Loading Here…</ol>",
    "a paragraph in Chinese outside main": f"<p>Here{'您可以随时终止本协议，' * 3}</p><main>{TEXT}</main>",
}


@pytest.mark.parametrize("markup", **table(SCRAPS))
def test_what_is_certainly_surroundings_is_a_unit_but_not_printed(markup):
    assert "Here" not in page(markup)["text"]
    assert unit_with("Here", markup)["printed"] is False


def test_a_menu_is_furniture_though_it_describes_its_items():
    assert zone_of("Here", f"<nav><p>{HERE}</p></nav>{DOCUMENT}") == "furniture"


@pytest.mark.parametrize("markup", **table(MARGIN))
def test_what_is_probably_surroundings_is_margin(markup):
    assert zone_of("Here", markup) == "margin"


@pytest.mark.parametrize("markup", **table(CONTENT))
def test_doubt_moves_text_inward(markup):
    assert zone_of("Here", markup) == "content"


@pytest.mark.parametrize("markup", **table(MARGIN))
def test_what_select_names_has_no_margin(markup):
    assert [unit for unit in page(markup, select="body")["units"] if "zone" in unit] == []


@pytest.mark.parametrize("opening", ["<aside>", "<nav>", "<div aria-hidden=true>", "<div class=related>"])
def test_a_page_within_many_boxes_of_one_kind_stays_content(opening):
    assert zone_of("Here", f"{opening * 300}{TEXT}<p>Here") == "content"
