"""Each page is a function of the read's number, so that rules can be tried on values that tuning never saw."""

import json

import pytest

from turbo.convert.body import Body, Rules
from turbo.features import tune
from turbo.features.tune.evidence import IS_MONEY, MAY_BE_REAL, applied
from turbo.features.tune.versions import lines_of, pages_of

TERMS = (
    "<h1>Terms</h1><p>You may cancel within 30 days, and the <a href='/plans?id=4'>plan</a> costs $49 a month.</p>"
    "<ul><li>Support is included.</li><li>Backups are kept for 14 days.</li></ul><p>Last updated on 2024-03-01.</p>"
)
WORDS = ["harbour", "winter", "garden", "council", "bridge", "music", "river", "market", "school", "island", "storm"]


def page(extra, terms=TERMS):
    return Body(f"<html><body><main>{terms}{extra}</main></body></html>".encode(), "https://example.com/", "text/html")


def data(value):
    return Body(json.dumps(value).encode(), "https://example.com/a.json", "application/json")


def teasers(entry, read, count=3, pool=11):
    words = (WORDS[(read + at) % pool] for at in range(count))
    return "".join(entry.format(f"News of the {word}", f"/news/{word}") for word in words)


def propose(live, stored=(), kind="url"):
    return tune.propose([tune.Series(stored, live)], kind, Rules())


def lines(body, proposals, kind="url"):
    return lines_of(pages_of(body, kind, applied(Rules(), proposals)))


def verdicts(proposals):
    return [(one.rule, one.doubt) for one in proposals]


LINKED = "<li><a href='{1}'>{0}</a></li>"
NOISE = {
    "a named counter": (lambda n: f"<p>Seen by <b id='hits'>{n}</b> readers</p>", "#hits"),
    "a counter in a sentence": (
        lambda n: f"<p>It was read {n:,} times so far.</p>",
        r"(?<=was read )\d[\d,.]*(?= times so)",
    ),
    "a counter with one word": (lambda n: f"<p>Visitors: {n}</p>", r"(?<=^Visitors: )\d[\d,.]*$"),
    "a generated class": (lambda n: f"<p><i class='css-1q2w3e'>{n}</i> views</p>", r"^\d[\d,.]*(?= views$)"),
    "a class with a lasting stem": (lambda n: f"<p class='Hits_count__a8X2k'>{n}</p>", 'p[class*="Hits_count__"]'),
    "a bare number": (lambda n: f"<p>{n}</p>", "translate(normalize-space()"),
    "a token in a link": (lambda n: f"<p><a href='/get?id=7&t=x{n}'>Download</a></p>", "(?<=[?&]t=)[^&#]+"),
    "a named list": (lambda n: f"<ul class='related'>{teasers(LINKED, n)}</ul>", "ul.related"),
    "a list that is only reordered": (lambda n: f"<ol id='more'>{teasers(LINKED, n, pool=3)}</ol>", "#more"),
    "a list that varies in length": (lambda n: f"<ol id='more'>{teasers(LINKED, n, 2 + n % 3)}</ol>", "#more"),
    "a list under a heading": (
        lambda n: f"<h2>More</h2><ul>{teasers(LINKED, n)}</ul>",
        '//h2[normalize-space()="More"]',
    ),
    "a bare list": (lambda n: f"<ul>{teasers(LINKED, n)}</ul>", 'starts-with(@href, "/news/")'),
    "links in a line": (lambda n: "<p>See: " + teasers("<a href='{1}'>{0}</a> ", n) + "</p>", '"See:")]/a'),
    "cards": (
        lambda n: teasers("<div class='card'><h3>{0}</h3><a href='{1}'>Read on</a></div>", n),
        "div.card",
    ),
}
EDITS = [("30 days", "7 days"), ("$49", "$59"), ("14 days", "15 days"), ("03-01", "04-01"), ("id=4", "id=5")]


@pytest.mark.parametrize("noise, rule", NOISE.values(), ids=NOISE)
def test_noise_is_silenced_and_edits_are_not(noise, rule):
    proposals = propose([page(noise(n)) for n in range(996, 1002)])
    assert len(proposals) == 1 and rule in proposals[0].rule
    quiet = lines(page(noise(1000)), proposals)
    assert lines(page(noise(1234567)), proposals) == quiet
    for edit in EDITS:
        assert lines(page(noise(1000), TERMS.replace(*edit)), proposals) != quiet


def test_the_sentence_around_a_counter_is_still_watched():
    proposals = propose([page(f"<p>This free guide was read {n} times.</p>") for n in range(6)])
    assert "This paid guide was read times." in lines(page("<p>This paid guide was read 9 times.</p>"), proposals)


def test_a_paragraph_in_the_place_of_a_bare_number_is_seen():
    assert lines(page("<p>We close in May.</p>"), propose([page(f"<p>{n}</p>") for n in range(6)]))[-1].endswith("May.")


def test_a_pattern_grows_until_it_spares_what_an_old_version_said():
    counter = "<p>So far this page was read {} times.</p>"
    old = page("<p>The bill was read 3 times.</p>" + counter.format(1))
    proposals = propose([page(counter.format(n)) for n in range(6)], [old])
    assert lines(old, proposals)[-2:] == ["The bill was read 3 times.", "So far this page was read times."]


def test_an_edit_between_two_reads_is_no_noise():
    live = [page(f"<p>Visitors: {n}</p>", TERMS.replace("30", "30" if n < 3 else "7")) for n in range(6)]
    assert [one.rule for one in propose(live)] == [r"(?<=^Visitors: )\d[\d,.]*$"]


@pytest.mark.parametrize("markup", ["<p>Gold is at ${} an ounce.</p>", "<p>Gold: <b class='spotPrice'>{}</b></p>"])
def test_a_moving_price_is_only_mentioned(markup):
    assert [one.doubt for one in propose([page(markup.format(n)) for n in range(6)])] == [IS_MONEY]


PAST = {
    "a count of seats": (lambda n: f"<p>There are {n} seats left.</p>", MAY_BE_REAL),
    "a quota": (lambda n: f"<p>The plan includes {n + 1},000 views a month.</p>", MAY_BE_REAL),
    "a version": (lambda n: f"<p>The latest release is 1.{n}.0 now.</p>", MAY_BE_REAL),
    "a list of news": (lambda n: f"<ul class='news'>{teasers(LINKED, n)}</ul>", MAY_BE_REAL),
    "a visit counter": (lambda n: f"<p>Visitors: {n}</p>", ""),
    "related stories": (lambda n: f"<ul class='related'>{teasers(LINKED, n)}</ul>", ""),
}


@pytest.mark.parametrize("part, doubt", PAST.values(), ids=PAST)
def test_changing_in_every_revision_is_not_enough(part, doubt):
    assert [one.doubt for one in propose([page(part(5))] * 3, [page(part(n)) for n in range(6)])] == [doubt]


def test_a_shuffled_list_that_was_edited_is_only_mentioned():
    live = [page(f"<ul id='team'>{teasers('<li>{0}</li>', n, pool=3)}</ul>") for n in range(6)]
    old = live[0]._replace(data=live[0].data.replace(b"winter", b"summer"))
    assert verdicts(propose(live, [old])) == [("#team > li", "its entries were also edited in the past")]


def test_a_class_that_once_held_a_notice_is_passed_over():
    def box(n):
        return f"<div class='box'><ul>{teasers(LINKED, n)}</ul></div>"

    old = page("<div class='box'><p>We close in May.</p></div>" + box(0))
    proposals = propose([page(box(n)) for n in range(6)], [old])
    assert lines(old, proposals)[-1] == "We close in May."


AROUND = {
    "in a list item": "<ul><li><p>Dogs are welcome.</p><p><b>{n}</b> views</p><ul>{list}</ul></li></ul>",
    "a price in the same box": "<div class='box'><p>Dogs: $5</p><ul>{list}</ul></div>",
    "a paragraph with a link": "<div class='box'><p>Dogs: <a href='/d'>yes</a></p><p>See: {links}</p></div>",
    "a second list of links": "<ul><li><a href='/news/dogs'>Dogs</a></li></ul><hr><ul>{list}</ul>",
}


@pytest.mark.parametrize("markup", AROUND.values(), ids=AROUND)
def test_what_stands_beside_a_list_is_kept(markup):
    link = "<a href='{1}'>{0}</a> "
    live = [page(markup.format(n=n, list=teasers(LINKED, n), links=teasers(link, n))) for n in range(7)]
    proposals = propose(live[:6])
    assert lines(live[6], proposals) == lines(live[0], proposals)
    assert "Dogs" in "".join(lines(live[6], proposals))


CARD = "<div class='card'><h3>{0}</h3><a href='{1}'>Read on</a></div>"
PLAN = "<div class='plan'><h3><a href='/{0}'>Plan {0}</a></h3><p>${0} FACT</p><p>The {1} is a very fine thing</p></div>"
ENTRY = "<li>Plan {0} is FACT for all new customers of the shop, says the {1}</li>"


def plans(entry, read):
    return "".join(entry.format(at, WORDS[(read + at) % 11]) for at in (1, 2, 3))


AMID_NOISE = {
    "a card that stands": lambda n: CARD.format("The shop is FACT until 5", "/shop") + teasers(CARD, 3 * n),
    "prices in cards": lambda n: plans(PLAN, n),
    "entries with one word that rotates": lambda n: f"<ul class='plans'>{plans(ENTRY, n)}</ul>",
    "a short line with a price": lambda n: f"<p class='fee'>It is $5 FACT, dear {WORDS[n]}</p>",
    "a picture beside a counter": lambda n: f"<p>Left: <b class='stock'>{n + 11} <img src='/i.png' alt='FACT'></b></p>",
}


@pytest.mark.parametrize("markup", AMID_NOISE.values(), ids=AMID_NOISE)
def test_what_stands_amid_noise_is_still_watched(markup):
    proposals = propose([page(markup(n)) for n in range(6)])
    assert "FACT" in "".join(lines(page(markup(6)), proposals))


def test_a_paragraph_in_the_place_of_a_rotating_one_is_seen():
    proposals = propose([page(f"<p>{WORDS[n]}</p><p>{WORDS[-n]} song</p>") for n in range(6)])
    assert "We close in May." in lines(page("<hr><p>storm</p><p>We close in May.</p>"), proposals)


def test_a_sentence_is_not_taken_for_one_word_that_rotates():
    sentence = "<p class='note'>Every order of over ten items is sent free of charge to the {}.</p>"
    assert propose([page(sentence.format(word)) for word in WORDS[:6]]) == []


def test_a_notice_that_comes_once_does_not_go_with_a_list():
    def box(n):
        return f"<div class='box'>{'<p>We close in May.</p>' * (n > 2)}{teasers(LINKED, n)}</div>"

    assert "We close in May." in lines(page(box(9)), propose([page(box(n)) for n in range(6)]))


def test_content_that_stays_off_the_markdown_is_tuned_too():
    live = [page(f"<button>Join {n} other readers</button>") for n in range(7)]
    proposals = propose(live[:6])
    assert lines(live[0], []) != lines(live[6], [])
    assert lines(live[0], proposals) == lines(live[6], proposals)


def test_a_list_is_found_beside_links_that_were_edited_once():
    def cards(n):
        mail = f"<div><a href='/{'new' if n > 2 else 'old'}'>Write to us</a></div>"
        return mail + teasers("<div class='card'><a href='{1}'>{0}</a></div>", n)

    assert [one.rule for one in propose([page(cards(n)) for n in range(6)])] == ["div.card"]


def test_a_sidebar_needs_no_rule():
    assert propose([page(f"</main><aside><ul id='more'>{teasers(LINKED, n)}</ul></aside>") for n in range(6)]) == []


def test_a_page_that_is_all_rotation_is_left_alone():
    live = [page(f"<ul id='all'>{teasers(LINKED, n)}</ul>", "") for n in range(6)]
    assert [one.doubt for one in propose(live)] == ["it is most of the page"]


FIELDS = {
    "a stamp": (lambda n: {"generated_at": f"12:0{n}", "seats": 3}, [("generated_at", "")]),
    "every element's": (
        lambda n: {"plans": [{"id": name, "seats": 3, "etag": f"{name}{n}"} for name in "ab"]},
        [("plans[*].etag", "")],
    ),
    "one element's": (
        lambda n: [{"id": "hits", "value": n}, {"id": "a", "value": 1}, {"id": "b", "value": 2}],
        [("[hits].value", "")],
    ),
    "a key": (
        lambda n: {"plans": [{"id": f"{name}{n}", "name": name, "seats": 3} for name in "ab"]},
        [("plans[*].id", "")],
    ),
    "a price": (lambda n: {"price": n, "seats": 3}, [("price", IS_MONEY)]),
    "in a sentence": (
        lambda n: {"about": f"This list was read {n} times"},
        [(r"(?<=was read )\d[\d,.]*(?= times)", "")],
    ),
    "nothing": (lambda n: {"seats": 3 if n < 2 else 4}, []),
}


@pytest.mark.parametrize("value, expected", FIELDS.values(), ids=FIELDS)
def test_fields(value, expected):
    assert verdicts(propose([data(value(n)) for n in range(6)], kind="data")) == expected


def test_shuffled_elements_need_a_key_not_a_rule():
    (proposal,) = propose([data([{"seats": (n + at) % 3} for at in range(3)]) for n in range(6)], kind="data")
    assert "`key`" in proposal.doubt


def test_a_key_is_proposed_in_place_of_rules_where_it_stills_a_shuffled_list():
    rows = [{"sku": f"K{at}", "seats": at} for at in range(3)]
    found = propose([data(rows[n % 3 :] + rows[: n % 3]) for n in range(6)], kind="data")
    assert [(one.key, one.rule, one.doubt) for one in found] == [("key", "sku", "")]
    (unproved,) = propose([data(rows)] * 6, kind="data")
    assert (unproved.rule, unproved.doubt) == ("sku", "no version so far has needed it")


def test_plain_text():
    def text(n):
        return Body(f"Rules of the house\nHits: {n}\nRooms: 4\n".encode(), "https://example.com/a", "text/plain")

    assert lines(text(77), propose([text(n) for n in range(6)]))[2:4] == ["Hits:", "Rooms: 4"]
