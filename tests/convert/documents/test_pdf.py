import io
import random
import re
import subprocess
import textwrap
import zlib

import pytest
from pypdf import PdfWriter

from turbo.convert.body import Body
from turbo.convert.documents import convert
from turbo.system.errors import Failure

WORDS = "tenant shall return keys before leaving and pays for any third-party damage within thirty days of notice"
FONTS = (
    b"<</Font <</R <</Subtype/Type1/BaseFont/Courier/Encoding <</Differences [1 /fi /twosuperior]>> >> "
    b"/B <</Subtype/Type1/BaseFont/Courier-Bold/Encoding/WinAnsiEncoding>> "
    b"/H <</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> "
    b"/S <</Subtype/Type1/BaseFont/Symbol>> /Z <</Subtype/Type1/BaseFont/ZapfDingbats>> "
    b"/W <</Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>> >> >>"
)


def pdf(*pages, pack=zlib.compress, annotations="", catalog=b""):
    """A file whose pages have these content streams."""
    kids = b" ".join(b"%d 0 R" % (3 + 2 * at) for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog, b"<</Type/Pages/Count %d/Kids [%s]>>" % (len(pages), kids)]
    for content in pages:
        packed, page = pack(content.encode("cp1252")), b"<</Type/Page/Parent 2 0 R/MediaBox [0 0 500 800]"
        page += b"/Annots [%s]" % annotations.encode("cp1252")
        objects.append(page + b"/Resources %s/Contents %d 0 R>>" % (FONTS, len(objects) + 2))
        objects.append(b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(packed), packed))
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, written in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, written)
    return data + table + b"trailer <</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(data))


def line(text, top, left=70, size=10, font="W"):
    return f"BT /{font} {size} Tf {left} {800 - top} Td ({text}) Tj ET\n"


def lines(*texts, top=100, **style):
    return "".join(line(text, top + 12 * at, **style) for at, text in enumerate(texts) if text)


def blocks(data):
    return [unit["text"] for unit in convert(Body(data))["units"]]


def prose(count):
    chance = random.Random(1)

    def sentence():
        return " ".join(chance.choices(WORDS.split(), k=chance.randint(8, 20))).capitalize() + "."

    return [" ".join(sentence() for _ in range(chance.randint(1, 4))) for _ in range(count)]


def typeset(paragraphs):
    """Pages with a running header and footer, and paragraphs marked by their indent alone."""
    rows = [row for text in paragraphs for row in textwrap.wrap(text, 60, initial_indent="   ")]
    pages = []
    for number, start in enumerate(range(0, len(rows), 45), 1):
        body = (line(r.strip(), 100 + 12 * at, 88 if r[0] == " " else 70) for at, r in enumerate(rows[start:][:45]))
        pages.append(line("Terms of lease", 40) + "".join(body) + line(f"Acme Ltd, page {number}", 770))
    return pdf(*pages)


@pytest.mark.parametrize("added", range(0, 60, 6))
def test_words_added_early_change_no_later_paragraph(added):
    paragraphs = prose(40)
    paragraphs[1] = "New " * added + paragraphs[1]
    assert blocks(typeset(paragraphs)) == [*paragraphs, "Acme Ltd, page #", "Terms of lease"]


def printed(markup, folder):
    (folder / "a.html").write_text(markup)
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
    command = ["chromium", "--headless", "--no-sandbox", "--user-data-dir=profile", "--print-to-pdf=a.pdf", "a.html"]
    subprocess.run(command + offline, cwd=folder, check=True, capture_output=True, timeout=120)
    return convert(Body((folder / "a.pdf").read_bytes()))


@pytest.mark.needs("chromium")
def test_links_shadows_and_ticks_that_chromium_printed(tmp_path):
    first, linked, last = prose(3)
    markup = f"""<!doctype html><title>Plans</title><h1 style="text-shadow: 1px 1px red">All plans</h1>
    <p>{first} <a href="https://example.com/a">{linked}</a> {last}
    <table style="width: 30em; table-layout: fixed; text-align: center"><tr><td>Cover<td>Basic<td>Plus
    <tr><td>Fire<td>X<td><tr><td>Flood<td><td>X<tr><td>Theft of a bicycle from a locked shed<td><td>X</table>"""
    text = printed(markup, tmp_path)["text"]
    assert text.startswith(
        f"# All plans\n\n{first} [{linked}](https://example.com/a) {last}\n\n| Cover | Basic | Plus |"
    )
    assert text.endswith("| Fire | X |\n| Flood |  | X |\n| Theft of a bicycle from a locked shed |  | X |\n")


LAYOUTS = {
    "ragged": "",
    "justified columns": "body { columns: 2 } p { text-align: justify; margin: 0; text-indent: 2em }",
}


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("style", LAYOUTS.values(), ids=LAYOUTS)
def test_a_page_that_chromium_printed_gives_its_paragraphs_back(style, tmp_path):
    paragraphs = prose(70)
    markup = f"<!doctype html><title>Lease</title><style>{style}</style><h1>Terms</h1><p>" + "<p>".join(paragraphs)
    page = printed(markup, tmp_path)
    assert page["title"] == "Lease"
    assert page["text"] == "\n\n".join(["# Terms", *paragraphs]) + "\n"


FULL = "The tenant shall return all of the keys before the day of"
HEAD, ROW = line("Plan", 100) + line("Price", 100, 300), "BT /W 10 Tf 70 688 Td [({}) -9000 ({})] TJ ET\n"


def table(*rows, lefts=(70, 200, 300)):
    cells = ((cell, 100 + 20 * at, left) for at, row in enumerate(rows) for cell, left in zip(row, lefts, strict=False))
    return "".join(line(*cell) for cell in cells if cell[0])


def grid(head, *rows):
    return "\n".join(f"| {row} |" for row in (head, " | ".join(["---"] * (head.count("|") + 1)), *rows))


def kerned(pieces, font="W"):
    return f"BT /{font} 10 Tf 70 700 Td [{pieces}] TJ ET "


TEXTS = {
    "skipped column": (
        [table(["Cover", "Basic", "Plus"], ["Fire", "X"], ["Ice", "", "X"])],
        grid("Cover | Basic | Plus", "Fire | X", "Ice |  | X"),
    ),
    "stretched lines are no table": (
        [f"15 Tw {lines('the tenant pays for all')} 22 Tw {line('of a far longer day', 112)}"],
        "the tenant pays for all of a far longer day",
    ),
    "gaps that keep to no columns": (
        [table(["Call", "first", "then", "stop and", "wait"], lefts=(70, 120, 165, 230, 300))
         + line("for a far longer day", 112) + line("or so", 112, 300)],
        "Call first then stop and wait\n\nfor a far longer day or so",
    ),
    "no full row": (
        [table(["", "Basic", "Plus"], ["Fire", "", "X"], ["Flood", "X"])],
        grid(" | Basic | Plus", "Fire |  | X", "Flood | X"),
    ),
    "a table goes on over the page": (
        [table(["Cover", "Basic", "Plus"], ["Fire", "X", "X"]), table(["Flood", "", "X"])],
        grid("Cover | Basic | Plus", "Fire | X | X", "Flood |  | X"),
    ),
    "a line that the quote operator starts": (['BT /W 10 Tf 12 TL 70 700 Td (Tea) Tj 0 0 (Cake) " ET'], "Tea\n\nCake"),
    "needless backslashes": ([line(r"\[Tea\] \$5", 100)], "[Tea] $5"),
    "symbols": ([r"BT /S 10 Tf 70 700 Td (\243 5 m) Tj /W 10 Tf (g ) Tj /Z 10 Tf (4) Tj ET"], "≤ 5 μg ✔"),
    "trade marks": ([r"BT /W 10 Tf 70 700 Td (Acme) Tj /S 10 Tf (\322) Tj ET"], "Acme®"),
    "spaced letters": (["2 Tc " + kerned("(Te) (a for) -600 (two)")], "Tea for two"),
    "overprinted line": ([line("All well", 100) + line("All well", 100.3, 70.3)], "All well"),
    "overprinted later": ([lines("Tea", "Cake") + lines("Tea", left=70.4)], "Tea\n\nCake"),
    "overprinted letters": ([kerned("(a) 580 (a) 20 (l) 580 (l) 20 (l) 580 (l)")], "all"),
    "narrow twins": ([kerned("(a) (l) 40 (l)", "H")], "all"),
    "drawn accents": ([kerned("(caf´) 444 (e, gar¸) 416 (con, ) -222 (¨) 555 (Ol)", "H")], "café, garçon, Öl"),
    "accent after its letter": ([kerned("(the) 600 (´ vert)")], "thé vert"),
    "glyphs that the file spells out": (
        ["BT /W 10 Tf 70 700 Td (Pay ) Tj /Span <</ActualText <FEFF00340039>>> BDC (#) Tj (#) Tj EMC (0 now) Tj ET"],
        "Pay 490 now",
    ),
    "accents of their own": ([lines("it´s x^y")], "it´s x^y"),
    "ligature, but no other sign": ([line(r"\001ne x\002", 100, font="R")], "fine x²"),
    "headings and bullets": (
        [line("Terms", 70, size=18) + line("Keys", 85, font="B") + lines("• One thing", "• Another thing")],
        "# Terms\n\n#### Keys\n\n- One thing\n- Another thing",
    ),
    "short lines stay apart": ([lines("Acme Ltd", "Main Street", "Leeds")], "Acme Ltd\n\nMain Street\n\nLeeds"),
    "divided word": ([lines(f"{FULL} termi-", "nation.")], f"{FULL} termination."),
    "compound": ([lines(f"{FULL} out-", "put, or out-put.")], f"{FULL} out-put, or out-put."),
    "suspended hyphen": ([lines(f"{FULL} pre-", "and post-war.")], f"{FULL} pre- and post-war."),
    "page numbers": (
        [lines(FULL) + line("- 1 -", 770), lines("leaving.") + line("- 2 -", 770)],
        f"{FULL} leaving.",
    ),
    "number of the only page": ([lines("Tea", "Page 1 of 1")], "Tea"),
    "figures": ([lines("Tea") + line("49", 770), lines("Cake") + line("12", 770)], "Tea\n\n49\n\nCake\n\n12"),
    "numbered headings": (
        [line(f"Article {n}", 60, size=18) + lines(text) for n, text in enumerate(["Green tea.", "Lemon cake."], 1)],
        "# Article 1\n\nGreen tea.\n\n# Article 2\n\nLemon cake.",
    ),
    "numbered lines": (
        [lines(f"Question {n}", "", text) for n, text in enumerate(["Tea?", "Cake?"], 1)],
        "Question 1\n\nTea?\n\nQuestion 2\n\nCake?",
    ),
    "a header that differs": (
        [line("Alice", 40) + lines("Tea"), line("Bob", 40) + lines("Cake")],
        "Alice\n\nTea\n\nBob\n\nCake",
    ),
    "pages that are alike": ([lines("Tea"), lines("Tea")], "Tea\n\nTea"),
    "tagged header": ([f"/Artifact <</Type/Pagination>> BDC {line('Draft', 40)} EMC {lines('Tea')}"], "Tea"),
    "footnote": (
        [lines(FULL) + line("1 Or later.", 740, size=8), lines("leaving.")],
        f"{FULL} leaving.\n\n1 Or later.",
    ),
    "table head on each page": (
        [HEAD + ROW.format("Basic", 9), HEAD + ROW.format("Large", 49)],
        grid("Plan | Price", "Basic | 9", "Large | 49"),
    ),
    "columns": ([lines(FULL[:30], "the keys before leaving and so") + lines("forth.", left=270)],
                f"{FULL[:30]} the keys before leaving and so forth."),
    "turned page": (["0 1 -1 0 800 0 cm " + lines(FULL, "leaving.", "", "Tea", top=400)], f"{FULL} leaving.\n\nTea"),
}  # fmt: skip


@pytest.mark.parametrize("pages, text", TEXTS.values(), ids=TEXTS)
def test_lines_become_markdown(pages, text):
    assert convert(Body(pdf(*pages)))["text"] == text + "\n"


FEES = [["Service", "Terms of it", "Fee"]]
FEES += [[f"Permit {at} " + "for a boat " * (at % 3), text[:90], f"{at}.50"] for at, text in enumerate(prose(40))]
FEES = [[cell.strip() for cell in row] for row in FEES]


def ruled(rows, width, by_line, padding):
    """Pages of an untagged table whose cells wrap, with its head on each."""
    pages, top = [line("Fees", 70, size=18)], 100
    for row in rows:
        for shown in [rows[0], row] if top > 650 else [row]:
            if top > 650:
                pages, top = [*pages, ""], 60
            wrapped = [textwrap.wrap(cell, most) for cell, most in zip(shown, (width // 2, width, 9), strict=True)]
            pieces = [
                (at, left, text)
                for left, cell in zip((30, 170, 440), wrapped, strict=True)
                for at, text in enumerate(cell)
            ]
            for at, left, text in sorted(pieces) if by_line else pieces:
                pages[-1] += line(text, top + 12 * at, left)
            top += 12 * max(map(len, wrapped)) + padding
    return pdf(*pages)


@pytest.mark.parametrize("width", [20, 30, 40])
@pytest.mark.parametrize("by_line, padding", [(False, 0), (False, 6), (True, 6)])
def test_rows_are_the_same_wherever_cells_wrap_and_pages_break(width, by_line, padding):
    text = convert(Body(ruled(FEES, width, by_line, padding)))["text"]
    assert text == f"# Fees\n\n{grid(*map(' | '.join, FEES))}\n"


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("width", [22, 40])
def test_a_table_that_chromium_printed_gives_its_rows_back(width, tmp_path):
    head, *rows = ("<tr><td>" + "<td>".join(row) for row in FEES)
    markup = f"<!doctype html><h1>Fees</h1><table border style='width: {width}em'>"
    markup += f"<thead>{head}<tbody>{''.join(rows)}</table><p>Tea"
    assert printed(markup, tmp_path)["text"] == f"# Fees\n\n{grid(*map(' | '.join, FEES))}\n\nTea\n"


@pytest.mark.needs("chromium")
def test_right_to_left_text_is_read_as_it_was_typed(tmp_path):
    paragraphs = [
        "השכירות היא 480 שקל (כולל 17% מס) עבור Acme Ltd בלבד.",
        "لا يجوز دفع 12.5 دينار (أو 50%) إلى المالك قبل 2026-05-02، شكراً.",
        " ".join(["يعيد المستأجر المفاتيح إلى المالك خلال 7 أيام"] * 9) + ".",
    ]
    english = "The words שלום עולם are a greeting."
    markup = "<!doctype html><meta charset=utf-8>" + "".join(f"<p dir=rtl>{text}" for text in paragraphs)
    markup += f"<p>{english}<table dir=rtl width=100%><tr><th>שם<th>מחיר<tr><td>תה<td>12</table>"
    expected = [*paragraphs, english, grid("שם | מחיר", "תה | 12")]
    assert printed(markup, tmp_path)["text"] == "\n\n".join(expected) + "\n"


def test_a_watermark_does_not_part_a_paragraph():
    mark = "q .7 .7 -.7 .7 300 -200 cm " + line("DRAFT", 400, size=60) + "Q "
    pages = lines(*[FULL.lower()] * 4) + mark, lines(*["and " + FULL[4:]] * 4) + mark
    assert blocks(pdf(*pages)) == [" ".join([FULL.lower()] * 4 + ["and " + FULL[4:]] * 4), "DRAFT"]


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_footer_is_one_unit_however_many_pages_there_are(count):
    head, foot = line("Printed 2026-05-02 10:15", 40), "Version 2 of the lease, page {} of {}"
    pages = (head + lines(f"Clause {'abcde'[at]}.") + line(foot.format(at + 1, count), 770) for at in range(count))
    running = [unit for unit in convert(Body(pdf(*pages)))["units"] if not unit.get("printed", True)]
    assert [(unit["text"], unit.get("zone")) for unit in running] == [
        ("Printed 2026-05-02 10:15", "margin"),
        ("Version 2 of the lease, page #", None),
    ]


def locked(password):
    writer, saved = PdfWriter(clone_from=io.BytesIO(pdf(lines("Tea")))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(saved)
    return saved.getvalue()


READABLE = {
    "locked against editing only": locked(""),
    "junk after the end": pdf(lines("Tea")) + b"<html></html>",
    "no checksum": pdf(lines("Tea"), pack=lambda data: zlib.compress(data)[:-4]),
    "wrong offsets": pdf(lines("Tea")).replace(b"%PDF-1.4\n", b"%PDF-1.4\n% shifted\n"),
    "one wrong offset": pdf(lines("Tea")).replace(b"0000000009 00000 n", b"0000000030 00000 n"),
    "wrong length": re.sub(rb"Length \d\d", b"Length 10", pdf(lines("Tea"))),
    "a blank page": pdf("", lines("Tea")),
}


@pytest.mark.parametrize("data", READABLE.values(), ids=READABLE)
def test_an_odd_but_whole_file_is_read_quietly(data, capfd):
    assert blocks(data) == ["Tea"]
    assert capfd.readouterr() == ("", "")


TWO = lines("Tea"), lines(*prose(3))
REFUSED = {
    "XFA form": (pdf(lines("Please wait"), catalog=b"/NeedsRendering true"), "XFA form"),
    "portfolio": (pdf(lines("Get a reader"), catalog=b"/Collection <<>>"), "portfolio"),
    "scan": (pdf("0 0 10 10 re f"), "no text"),
    "scan with page numbers": (pdf(line("1", 770), line("2", 770)), "no text"),
    "password": (locked("secret"), "needs a password"),
    "cut": (pdf(*TWO)[:-20], "cut short"),
    "cut inside an update": (pdf(*TWO) + b"7 0 obj\n<<", "cut short"),
    "corrupt stream": (pdf(*TWO, pack=lambda data: b"x\x9c\xff" + data), "damaged"),
    "stream that stops early": (pdf(*TWO, pack=lambda data: zlib.compress(data + bytes(99), 0)[:-50]), "incomplete"),
    "changed stream": (pdf(*TWO, pack=lambda data: zlib.compress(data, 0).replace(b"Tea", b"Sea")), "incomplete"),
    "lost content": (pdf(*TWO).replace(b"6 0 obj", b"       "), "damaged"),
    "lost start of a stream": (pdf(*TWO).replace(b"\nstream", b"\nst 1 2", 1), "object 4 is incomplete"),
    "lost page": (pdf(*TWO).replace(b"5 0 obj", b"       "), "damaged"),
    "lost fonts": (pdf(*TWO).replace(b"/Resources", b"/Rxxxxxxxx", 1), "fonts of page 1"),
}


@pytest.mark.parametrize("data, cause", REFUSED.values(), ids=REFUSED)
def test_a_file_that_cannot_be_read_whole_is_refused(data, cause):
    with pytest.raises(Failure, match=cause):
        convert(Body(data))


def test_a_stream_bomb_is_refused():
    with pytest.raises(Failure, match="too large"):
        convert(Body(pdf(" " * 1_000_000, pack=lambda data: zlib.compress(data * 80, 1))))


def link(area, url="https://example.com/a?utm_source=x"):
    return f"<</Subtype/Link{area}/A <</S/URI/URI ({url})>> >>"


LINKS = {
    "on words": (link("/Rect [93 697 142 710]"), f"The [tenant s](https://example.com/a){FULL[12:]} leaving it."),
    "over two lines": (
        link("/Rect [70 685 420 710]/QuadPoints [399 710 420 710 399 697 420 697 70 697 116 697 70 685 116 685]"),
        f"{FULL[:-2]}[of leaving](https://example.com/a) it.",
    ),
    "on no words": (link("/Rect [0 0 9 9]"), f"{FULL} leaving it.\n\n# Links\n\n- <https://example.com/a>"),
    "script": (link("/Rect [93 697 142 710]", "javascript:x") + " null", f"{FULL} leaving it."),
}


@pytest.mark.parametrize("annotations, text", LINKS.values(), ids=LINKS)
def test_link(annotations, text):
    assert convert(Body(pdf(lines(FULL, "leaving it."), annotations=annotations)))["text"] == text + "\n"


FIELDS = {
    "text": ("/FT/Tx/T (fee)/V (480)", ["fee: 480"]),
    "inherited": ("/Parent <</FT/Tx/T (t1)/TU (Yearly fee:)/V <FEFF20AC0035>>>", ["Yearly fee: €5"]),
    "ticked": ("/FT/Btn/T (heat)/V/Yes", ["heat: ☒"]),
    "not ticked": ("/FT/Btn/T (heat)/AS/Off", ["heat: ☐"]),
    "radio": ("/AS/Off/Parent <</FT/Btn/Ff 32768/T (plan)/V/1/Opt [(Basic) (Plus)]>>", ["plan: Plus"]),
    "radio without a value": ("/Parent <</FT/Btn/T (plan)/Kids [<</AS/Off>> <</AS/Plus>>]>>", ["plan: Plus"]),
    "list": ("/FT/Ch/T (days)/V [(m) (Friday)]/Opt [[(m) (Monday)] (Friday)]", ["days: Monday, Friday"]),
    "empty": ("/FT/Tx/T (fee)", []),
    "hidden": ("/F 2/FT/Tx/T (id)/V (7)", []),
    "password": ("/FT/Tx/Ff 8192/T (pin)/V (7)", []),
}


@pytest.mark.parametrize("field, entries", FIELDS.values(), ids=FIELDS)
def test_form_field(field, entries):
    text = convert(Body(pdf(lines("Tea"), annotations=f"<</Subtype/Widget{field}>>")))["text"]
    assert [row[2:] for row in text.splitlines() if row.startswith("- ")] == entries


def test_text_typed_on_a_page_is_read_and_a_comment_is_not():
    annotations = "<</Subtype/FreeText/Contents (Closed)>> <</Subtype/Text/Contents (Why?)>>"
    assert convert(Body(pdf(lines("Tea"), annotations=annotations)))["text"] == "Tea\n\n# Form entries\n\n- Closed\n"
