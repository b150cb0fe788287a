import pytest

from tests.support.pages import table
from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.syntax import multipart
from turbo.system.errors import Failure

FRAME = "<!doctype html><title>Jobs {number}</title><nav><a href='/'>Home</a></nav><main><h1>Jobs</h1>{list}</main>"
LAYOUTS = {  # what holds the entries, and one entry
    "a list": ("<ul>{}</ul>", "<li>{0}</li>"),
    "a table": ("<table><tr><th>Job</th><th>Time</th></tr>{}</table>", "<tr><td>{0}</td><td>full</td></tr>"),
    "cards": ("<div><p>Open now:</p>{}<p>Write to us.</p></div>", "<div class=job><h2>{0}</h2><p>Full time</p></div>"),
    "headings in a row": ("{}", "<h2>{0}</h2><p>Full time</p>"),
    "definitions": ("<dl>{}</dl>", "<dt>{0}</dt><dd>Full time</dd>"),
    "lines": ("<div>{}</div>", "{0}<br>"),
    "links alone": ("<ol>{}</ol>", "<li><a href='/job/{0}'>Apply</a></li>"),
    "a table for layout": ("<table><tr><td>Menu</td><td><ul>{}</ul></td></tr></table>", "<li>{0}</li>"),
}
DATA = {
    "a JSON list": ("json", ['[{"id": 1, "v": 1.10}]', '[{"id": 2}]', "[]"], '[{"id": 1, "v": 1.10}, {"id": 2}]'),
    "an envelope": (
        "json",
        [
            '{"page": 1, "columns": ["a"], "data": {"rows": ["x"]}}',
            '{"page": 2, "columns": ["a"], "data": {"rows": ["y"]}}',
        ],
        '{"page": 1, "columns": ["a"], "data": {"rows": ["x", "y"]}}',
    ),
    "a link to the next": ("json", ['{"a": [1], "to": "/p2/"}', '{"a": [2], "to": null}'], '{"a": [1, 2], "to": null}'),
    "entries under their ids": ("json", ['{"a": {"v": 1}}', '{"b": {"v": 2}}'], '{"a": {"v": 1}, "b": {"v": 2}}'),
    "a last entry without its list": (
        "json",
        ['{"job": [{"id": 1}, {"id": 2}]}', '{"job": {"id": 3}}'],
        '{"job": [{"id": 1}, {"id": 2}, {"id": 3}]}',
    ),
    "a line separator within a cell": ("csv", ["id,v\n1,a\u2028b", "id,v\n2,c"], "id,v\n1,a\u2028b\n2,c\n"),
    "JSON Lines": ("x-ndjson", ['{"id": 1}\n{"id": 2}', '{"id": 3}'], '{"id": 1}\n{"id": 2}\n{"id": 3}'),
    "YAML": ("yaml", ["rows:\n- id: a\n  v: 1\n", "rows:\n- id: b\n  v: é\n"], "rows: [{id: a, v: 1}, {id: b, v: é}]"),
    "CSV": ("csv", ["id,v\n1,a\n2,b", "id,v\r\n3,c\r\n"], "id,v\n1,a\n2,b\n3,c\n"),
    "XML": (
        "xml",
        ["<l><n>2</n><j id='1'><v>a</v></j><j id='2'><v>a</v></j></l>", "<l><n>2</n><j id='3'><v>a</v></j></l>"],
        "<l><n>2</n><j id='1'><v>a</v></j><j id='2'><v>a</v></j><j id='3'><v>a</v></j></l>",
    ),
}


def page_of(text, content_type="text/html", kind="url"):
    return formats.convert(Body(text.encode(), "https://example.com/p1/", content_type), kind).pages[0]


def page_of_parts(texts, content_type="text/html", kind="url", **rules):
    parts = [
        multipart.Part(text.encode(), f"https://example.com/p{n}/", content_type) for n, text in enumerate(texts, 1)
    ]
    return formats.convert(
        Body(multipart.packed(parts), parts[0].url, multipart.CONTENT_TYPE, Rules(**rules)), kind
    ).pages[0]


def part(number, inner):
    return FRAME.format(number=number, list=inner)


@pytest.mark.parametrize("holder, entry", **table(LAYOUTS))
@pytest.mark.parametrize("shares", [("Ann Bo", "Cy Di", "Ed"), ("Ann Bo Cy", "Di Ed")], ids=["three", "two"])
def test_the_parts_give_the_page_that_the_whole_list_would(holder, entry, shares):
    def listed(names):
        return holder.format("".join(map(entry.format, names.split())))

    links = [f"<a href='/p{number + 1}/'>Next</a>" for number in range(1, len(shares))] + ["<a href='/p1/'>First</a>"]
    texts = [part(number, listed(names) + links[number - 1]) for number, names in enumerate(shares, 1)]
    assert page_of_parts(texts) == page_of(part(1, listed(" ".join(shares))))


@pytest.mark.parametrize("form, texts, whole", **table(DATA))
def test_the_parts_of_data_give_the_page_that_the_whole_would(form, texts, whole):
    assert page_of_parts(texts, f"application/{form}", "data") == page_of(whole, f"application/{form}", "data")


def test_two_entries_that_read_the_same_both_stay():
    texts = [part(1, "<ul><li>Ann</li><li>Bo</li></ul>"), part(2, "<ul><li>Bo</li><li>Cy</li></ul>")]
    assert page_of_parts(texts, select=("li",))["text"].count("Bo") == 2


def test_a_link_is_relative_to_its_own_part():
    texts = [part(number, "<p><a href='more'>More</a></p>") for number in (1, 2)]
    assert "https://example.com/p2/more" in page_of_parts(texts)["text"]


def test_an_empty_last_part_is_no_failure_but_an_error_page_is():
    first = part(1, "<ul><li>Ann</li></ul>")
    assert page_of_parts([first, part(2, "<p>No more.</p>")], select=("li",))["text"].strip("- \n") == "Ann"
    with pytest.raises(Failure, match=r"^part 2: "):
        page_of_parts([first, "<title>Oops</title><p>The list cannot be had.</p>"], select=("li",))


@pytest.mark.parametrize("second", ['{"rows": [2', '{"message": "slow down"}', "[2]", "<html><p>Down.</p>"])
def test_a_part_of_data_that_is_something_else_fails_the_whole(second):
    with pytest.raises(Failure, match=r"^part 2"):
        page_of_parts(['{"rows": [1]}', second], "application/json", "data")


def test_a_part_may_hold_any_bytes():
    parts = [multipart.Part(b"\r\n--turbo-part--\r\n\xff", "https://example.com/", ""), multipart.Part(b"", "b", "c")]
    data = multipart.packed(parts)
    assert multipart.unpacked(data) == parts
    with pytest.raises(Failure, match="damaged"):
        multipart.unpacked(data[:-20])
