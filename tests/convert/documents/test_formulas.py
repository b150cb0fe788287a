import re

import pytest
from lxml import etree

from turbo.convert.documents.formulas import MATH, from_mathml, from_word

WORD = {
    "sum": ('<nary><naryPr><chr m:val="∑"/></naryPr><sub>i=1</sub><sup>n</sup><e>x</e></nary>', "∑_(i=1)^n x"),
    "integral by default": ("<nary><sub/><sup/><e>x</e></nary>", "∫ x"),
    "brackets": ('<d><dPr><begChr m:val="⌊"/><endChr m:val=""/></dPr><e>a</e><e>b</e></d><d><e>c</e></d>', "⌊a|b(c)"),
    "fraction": ("<f><num>a+b</num><den>12</den></f>", "(a+b)/12"),
    "binomial": ('<f><fPr><type m:val="noBar"/></fPr><num>n</num><den>k</den></f>', "n¦k"),
    "roots": ("<rad><deg>3</deg><e>x+1</e></rad><rad><deg/><e>2</e></rad>", "√[3](x+1)√2"),
    "power": ("<sSup><e>x</e><sup>n+1</sup></sSup>", "x^(n+1)"),
    "accent": ('<acc><accPr><chr m:val="\u20d7"/></accPr><e>v</e></acc>', "v\u20d7"),
    "limit": ("<func><fName><limLow><e>lim</e><lim>n→0</lim></limLow></fName><e>x</e></func>", "lim_(n→0) x"),
    "matrix": ("<m><mr><e>1</e><e>2</e></mr><mr><e>3</e><e>4</e></mr></m>", "1, 2; 3, 4"),
    "deleted": ("<del>a</del><ins>b</ins>", "b"),
}
MATHML = {
    "fraction": ("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a+b)/2"),
    "sum": ("<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover>", "∑_i^n"),
    "roots": ("<mroot><mi>x</mi><mn>3</mn></mroot><msqrt><mn>2</mn></msqrt>", "√[3]x√2"),
    "source left out": ("<semantics><mfenced><mi>a</mi></mfenced><annotation>(a)</annotation></semantics>", "(a)"),
}


@pytest.mark.parametrize("markup, text", WORD.values(), ids=WORD)
def test_word(markup, text):
    runs = re.sub(r">([^<]+)<", r"><r><t>\1</t></r><", markup)
    assert from_word(etree.fromstring(f'<oMath xmlns="{MATH[1:-1]}" xmlns:m="{MATH[1:-1]}">{runs}</oMath>')) == text


@pytest.mark.parametrize("markup, text", MATHML.values(), ids=MATHML)
def test_mathml(markup, text):
    assert from_mathml(etree.fromstring(f"<math>{markup}</math>")) == text
