import pytest

from tests.support.pages import change, table
from turbo.compare.prose import addresses
from turbo.compare.prose.note import ProseComparison


def link(address):
    return f'<p>Get the <a href="{address}">list</a>.'


TOKENS = ("AT1jmqe4t03qsxJPfAKc", "AT0XRkO0KQmpqm1qL7nj")
MINOR = {
    "quotes and dashes": ('<p>The "Service" - it\'s ours...', "<p>The “Service” – it’s ours…"),
    "letter case": ("<p>NO WARRANTY", "<p>No warranty"),
    "white space": ("<p>Fees :due<br>now", "<p>Fees: due now"),
    "a typed bullet": ("<p>- Keep it safe<p>• Tell us", "<ul><li>Keep it safe<li>Tell us</ul>"),
    "typed numbers that a list now counts": ("<p>1. Pay<p>2. Leave", "<ol><li>Pay<li>Leave</ol>"),
    "a block's type": ("<p>Support", "<h2>Support</h2>"),
    "a split paragraph": ("<p>Pay now. Leave later.", "<p>Pay now.<p>Leave later."),
    "a table that becomes paragraphs": ("<table><tr><td>Pro<td>Free</table>", "<p>Pro<p>Free"),
    "a heading's link to itself": ("<h2>Fees</h2>", "<h2><a href=#fees>Fees</a></h2>"),
    "a heading in capitals": ("<h2>Section 5 of the Act</h2>", "<h2>SECTION 5 OF THE ACT</h2>"),
    "a space before a unit": ("<p>Up to 5mW", "<p>Up to 5 mW"),
    "the style of an inch mark": ('<p>A 6" pipe', "<p>A 6″ pipe"),
    "words that become code": ("<p>Run git pull", "<p>Run <code>git pull</code>"),
    "a space among ideographs": ("<p>利用 規約", "<p>利用規約"),
    "a mail address that becomes a link": ("<p>Ask a@b.example.", "<p>Ask <a href=mailto:a@b.example>a@b.example</a>."),
    "a web address that becomes a link": ("<p>(b.example/x)", "<p>(<a href=https://b.example/x/>b.example/x</a>)"),
    "a link that takes in the full stop": (link("/list"), link("/list").replace("</a>.", ".</a>")),
    "a spacer": ("<p>Pay<p>Leave", "<p>Pay<p>&zwj;<p>Leave"),
}
SAME_TARGET = {
    "scheme, host and fragment": (link("http://a.co.uk/p.pdf#x"), link("https://cdn.a.co.uk/p.pdf#y")),
    "a language folder": (link("/en-us/terms"), link("/de/terms/")),
    "a token in the query": tuple(link(f"/p.pdf?h={token}") for token in TOKENS),
    "a token among the folders": tuple(link(f"/{token}/p.pdf") for token in TOKENS),
    "several tokens alike": tuple("".join(link(f"/{page}?h={token}") for page in "abc") for token in TOKENS),
    "several fingerprints": tuple(
        "".join(f"<p><img alt=Map src=/map{name}.{mark}.png>" for name in "abc") for mark in ("3f9a8c1d", "77b0e2aa")
    ),
    "an image's first time stamp": ("<img alt=Map src=/map.png>", "<img alt=Map src=/map.png?v=1700000000>"),
    "several images' versions": tuple("".join(f"<p><img alt=Map src=/{x}.png?v={n}>" for x in "abc") for n in (1, 2)),
    "a mail address masked anew": (link("mailto:&amp;#97;@b.example"), link("mailto:&amp;#x61;@b.example")),
}
NEWS = {
    "a unit": ("<p>Up to 5 mW", "<p>Up to 5 MW"),
    "a unit of one letter": ("<p>Use 5 m of it", "<p>Use 5 M of it"),
    "a unit in a column's name": ("<p>Size (Mb)", "<p>Size (MB)"),
    "an abbreviation": ("<p>Made for US", "<p>Made for us"),
    "an option": ("<p>Run git branch -d old", "<p>Run git branch -D old"),
    "the case of code": ("<p>Set <code>debug</code>", "<p>Set <code>Debug</code>"),
    "a space in code": ("<p><code>rm /tmp</code>", "<p><code>rm / tmp</code>"),
    "a path": ("<p>Open /Admin now", "<p>Open /admin now"),
    "a password with digits": ("<p>Use Tiger42Lake", "<p>Use tiger42lake"),
    "a password that is a word": ("<p>The password is Sunshine.", "<p>The password is sunshine."),
    "feet and inches": ("<p>Keep 6' clear", '<p>Keep 6" clear'),
    "a space within a word": ("<p>It is now here", "<p>It is nowhere"),
    "a space within a figure": ("<p>Rooms 1, 500", "<p>Rooms 1,500"),
    "another site": (link("https://a.co.uk/pay"), link("https://b.co.uk/pay")),
    "another tenant of a host": (link("https://a.github.io/x.pdf"), link("https://b.github.io/x.pdf")),
    "another numeric host": (link("http://192.0.2.1/x"), link("http://198.51.2.1/x")),
    "another account": tuple(link(f"/donate.php?to={token}") for token in TOKENS),
    "another account in several places": tuple(link(f"/donate?to={token}") * 3 for token in TOKENS),
    "a folder that only starts like a language": (link("/it-jobs/list"), link("/hr-jobs/list")),
    "the case of a short link": tuple(f"<p><a href=https://b.example/{x}>b.example/ab</a>" for x in ("ab", "aB")),
    "one image's first version": ("<img alt=Map src=/map.png>", "<img alt=Map src=/map.png?v=2>"),
    "one image's time stamp": tuple(f"<img alt=Map src=/map.png?v={n}>" for n in (1700000000, 1700086400)),
    "one image's version": ("<img alt=Map src=/map.png?v=1>", "<img alt=Map src=/map.png?v=2>"),
    "one image's fingerprint": ("<img alt=Map src=/map.3f9a8c1d.png>", "<img alt=Map src=/map.77b0e2aa.png>"),
    "a sign": ("<p>Credit: 5", "<p>Credit: -5"),
    "a sign that looks like a bullet": ("<p>5 degrees", "<p>- 5 degrees"),
    "a currency": ("<p>$5", "<p>€5"),
    "a decimal mark": ("<p>1,500", "<p>1.500"),
    "a space between digits": ("<p>Rooms 1 5", "<p>Rooms 15"),
    "a power": ("<p>10² germs", "<p>102 germs"),
    "word order": ("<p>We pay you", "<p>You pay we"),
    "the order of blocks": ("<p>Stop<p>Go", "<p>Go<p>Stop"),
    "a typed number": ("<p>3. Pay", "<p>4. Pay"),
    "a struck price": ("<p>120 euro", "<p><s>120 euro</s>"),
    "a tick in another column": ("<table><tr><td>A<td>x<td><td>z</table>", "<table><tr><td>A<td><td>x<td>z</table>"),
    "the indentation of code": ("<pre>if a:\n  b\n  c</pre>", "<pre>if a:\n  b\nc</pre>"),
    "another file": (link("/prices-2025.pdf"), link("/prices-2026.pdf")),
    "another folder": (link("/2025/prices.pdf"), link("/2026/prices.pdf")),
    "a file that only a token names": tuple(link(f"/d/{token}/view") for token in TOKENS),
    "a file that an id names": tuple(link(f"/open?id={token}") for token in TOKENS),
    "a readable parameter": (link("/get?name=price-list-spring-2025"), link("/get?name=price-list-autumn-2025")),
    "another route of an application": (link("/#/terms"), link("/#/privacy")),
    "a link that leads elsewhere than it says": ("<p>b.example/x", "<p><a href=https://b.example/y>b.example/x</a>"),
    "a lone mark": ("<p>Done", "<p>Done<p>✓"),
    "another mail address": (link("mailto:a@b.example"), link("mailto:a@c.example")),
    "another image": tuple(f"<img alt=Map src=/{token}.png>" for token in TOKENS),
}


@pytest.mark.parametrize("old, new", **table(MINOR))
def test_form_without_meaning_is_minor(old, new):
    assert change(f"<main>{old}", f"<main>{new}").minor == "only the form changed"


@pytest.mark.parametrize("old, new", **table(NEWS))
def test_a_small_difference_with_meaning_is_news(old, new):
    summary = change(f"<main>{old}", f"<main>{new}")
    assert summary.note
    assert not summary.minor


@pytest.mark.parametrize("old, new", **table(SAME_TARGET))
def test_another_address_of_the_same_thing_is_minor(old, new):
    assert change(f"<main>{old}", f"<main>{new}").minor == "only the address changed"


def test_the_detail_shows_where_a_link_now_leads():
    assert "https://b.example/pay" in change(link("https://a.example/pay"), link("https://b.example/pay")).detail


def test_a_link_that_only_gains_https_does_not_hide_one_that_leads_elsewhere():
    both = "<p>Read <a href={}://a.example/>this</a> with great care, and then <a href=https://{}.example/>pay</a>."
    assert "c.example" in change(both.format("http", "b"), both.format("https", "c")).detail


def test_a_token_that_changed_on_the_last_read_too_is_minor():
    first, second, third = (
        [{"kind": "paragraph", "text": "Pay", "links": [[0, 3, f"/pay?h={TOKENS[0]}{n}"]]}] for n in range(3)
    )
    assert not ProseComparison(second, third).summary().minor
    assert ProseComparison(second, third, addresses.rotated(first, second)).summary().minor


@pytest.mark.parametrize("new", ["Allow all", "allow  all", "allow\nall"])
def test_plain_text_has_no_form(new):
    summary = ProseComparison(*([{"kind": "text", "text": text}] for text in ("allow all", new))).summary()
    assert (summary.note, summary.minor) == ("1 block changed", "")
