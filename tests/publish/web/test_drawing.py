import pytest

from turbo.publish.web import drawing

DETAILS = {
    "quoted": ('End: "30 days" → "7 days"', "End: <del>30 days</del> → <ins>7 days</ins>"),
    "fields": (
        "a: 1 → 2; b: x → y and 3 more",
        "a: <del>1</del> → <ins>2</ins>; b: <del>x</del> → <ins>y</ins> and 3 more",
    ),
    "after another quote": ('added "a"; "b" → "c"', "added &#34;a&#34;; <del>b</del> → <ins>c</ins>"),
    "markup": ('<i>: "<b>" → "&"', "&lt;i&gt;: <del>&lt;b&gt;</del> → <ins>&amp;</ins>"),
}


@pytest.mark.parametrize("detail, drawn", DETAILS.values(), ids=DETAILS)
def test_a_detail_marks_its_edit(detail, drawn):
    assert drawing.detail(detail) == drawn
