"""Markup that changes under the same words, and words in markup that is easily overlooked."""

from tests.convert.html.trials import pairs

CHURN = [
    '<p [[class="a" id="x1"|id="x2" class="css-9f" nonce="k"]]>Fees are due.</p>',
    "[[<p>Fees are due.</p>|<div><section><p><span>Fees</span> are due.</p></section></div>]]",
    "[[<p>Fees are due.</p>|<div>Fees are due.</div>]]",
    "<p>Fees[[ |\n\t ]]are[[ |&nbsp;]]due.[[| ]]</p>",
    "<p>[[&amp; &eacute; &quot; &rsquo;|&#38; é &#x22; ’]]</p>",
    "<p>Fees[[|<!-- -->]] are d[[|<!-- 7 -->]]ue.</p>",
    "<p>[[<b>Fees</b> <i>are</i>|<strong>Fees </strong><em>are</em>]] due.</p>",
    "<p>[[<s>49</s>|<del>49</del>]] 39</p>",
    "<p>Fees[[<br>|<br />\n]]are due.[[|<br>]]</p>[[|<p>&nbsp;</p>]]",
    "<ul><li>[[Fees|<p>Fees</p>]]</li><li>[[Dues|<div>Dues</div>]]</li></ul>",
    "<table>[[|<tbody>]]<tr><td>[[Fees|<p>Fees</p>]]</td><td>9</td></tr><tr><td>Dues</td><td>8</td></tr></table>",
    '<p><img alt="Plan" src="/a.png" srcset="/a-[[1|2]].png 2x" [[|loading="lazy" width="9"]]></p>',
    '[[|<picture><source srcset="/a.webp">]]<img alt="Plan" src="/a.png">[[|</picture>]]',
    '<p><a href="[[/fees|https://example.com/fees]]" [[|rel="noopener" target="_blank"]]>Fees</a></p>',
    '<p><a href="[[/fees|/fees?]]">Fees</a></p>',
    '<p><a href="javascript:go([[1|2]])">Fees</a></p>',
    '<p><a href="#collapse-[[6f3a91|b20c7e]]" data-toggle="collapse">Fees</a></p>',
    '<h2>Fees[[|<a class="headerlink" href="#fees">¶</a>]]</h2>',
    '<p>Fees<img src="/pixel.gif?r=[[1|2]]" width="1" height="1" alt=""></p>',
    "<pre>[[x = 1|<code><span>x</span> = <span>1</span>\n</code>]]</pre>",
    "<p>Terms[[|<wbr>]]andconditions[[|&#8203;]]</p>",
    '<p>Fees</p><p style="[[DISPLAY:NONE|color:red; display : none !important]]">node [[1|2]]</p>',
    '<p>Fees</p><form><label>Leave [[a7f|c21]] empty <input name="x"></label></form>',
]
# Other spellings of one address alert: links are shown as the page writes them.
UNSURE = [
    '<p><a href="[[https://example.org|HTTPS://Example.org:443/]]">Fees</a></p>',
    '<p><a href="[[/café menu|/caf%C3%A9%20menu]]">Fees</a></p>',
    '<p><a href="[[/~ann/a%2fb|/%7Eann/a%2Fb]]">Fees</a></p>',
]
N = "[[30|7]] days"
WORDS = [
    f"<details><summary>Notice</summary>{N}</details>",
    f'<button aria-controls="p1" aria-expanded="false">Notice</button><div id="p1" hidden>{N}</div>',
    f'<button aria-expanded="false">Notice</button><div hidden>{N}</div>',
    f'<button aria-controls="p1" aria-expanded="false">Is it {N}?</button><div id="p1" hidden>Yes</div>',
    f'<button class="accordion">Is it {N}?</button><div class="panel">Yes</div>',
    f'<div role="tabpanel" aria-hidden="true" style="display:none">{N}</div>',
    f'<a href="#p1" data-toggle="tab">Notice</a><div id="p1" style="display:none">{N}</div>',
    f'<button data-bs-target="#p1">Notice</button><div id="p1" style="display:none">{N}</div>',
    f'<h3 class="faq-question">Notice</h3><div class="faq-answer" style="display:none">{N}</div>',
    f'<div class="accordion"><h3>Notice</h3><div class="accordion-content" style="display:none">{N}</div></div>',
    f'<div hidden="until-found">{N}</div>',
    f'<template id="B:0"></template><div hidden id="S:0"><p>{N}</p></div><script>$RC("B:0","S:0")</script>',
    f'<p aria-hidden="false">{N}</p>',
    f'<p style="backface-visibility:hidden">{N}</p>',
    f'<p style="--display:none">{N}</p>',
    f'<p style="display:none;display:block">{N}</p>',
    f'<p class="hidden md:block">{N}</p>',
    f"<figure><figcaption>{N}</figcaption></figure>",
    f"<dl><dt>Notice</dt><dd>{N}</dd></dl>",
    f"<table><caption>{N}</caption><tr><td>a</td></tr></table>",
    f"<header>{N}</header>",
    f"<footer>{N}</footer>",
    f"<address>{N}</address>",
    f'<aside class="footnote" role="doc-footnote">{N}</aside>',
    f'<aside role="note">{N}</aside>',
    f'<aside class="admonition warning">{N}</aside>',
    f"<fee-note>{N}</fee-note>",
    f"<p><label>{N}</label></p>",
    "<p>10<sup>[[2|3]]</sup></p>",
    "<p>[[49|<s>49</s>]]</p>",
    "<p><math><mi>[[x|y]]</mi></math></p>",
    "<p>[[us|US]] only</p>",
    "<p>1[[,|.]]000</p>",
    '<ol start="[[3|4]]"><li>Notice</li></ol>',
    '<p><img src="/a.png" alt="[[Yes|No]]"></p>',
    '<p><a href="/[[a|b]].pdf"><img src="/a.png" alt="Get it"></a></p>',
    '<a href="/[[a|b]]"><h3>Plan</h3><p>Read on</p></a>',
]

TEXT = f"<p>We give notice of {N}.</p>" + "<p>Either side may end the contract by a letter to the other.</p>" * 5
CARD = "<article><h3>Ann</h3><p>Thank you for putting all of this so plainly, it was a great help to us.</p></article>"
LAYOUTS = [
    f"<div><h1>Terms, and their comments</h1>{TEXT}</div>{CARD * 9}",
    f"<div><h2>Terms, and a teaser</h2>{TEXT}</div>{CARD.replace('Ann', 'Ann ' * 9)}",
    f'<main><h1>Streamed</h1><template id="B:1"></template></main><div hidden id="S:1">{TEXT}</div>',
]

TRIALS = [*pairs(CHURN, alerts=False), *pairs(WORDS + UNSURE, alerts=True), *pairs(LAYOUTS, alerts=True, place="page")]
