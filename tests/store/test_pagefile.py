import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from turbo.store import pagefile

LINE = {
    "path": "t.md",
    "source": "https://example.com/terms",
    "revision": 1,
    "note": "Changed on 2026-10-24 14:05 -03: 1 block changed.",
}


def test_the_front_matter():
    page = pagefile.render(
        LINE | {"title": "Terms of service", "detail": 'Termination: "30 days" → "7 days"'}, "Text\n"
    )
    assert page.decode().split("\n") == [
        "---",
        "title: Terms of service",
        "source: https://example.com/terms",
        'revision: "Changed on 2026-10-24 14:05 -03: 1 block changed."',
        'detail: \'Termination: "30 days" → "7 days"\'',
        "---",
        "",
        "Text",
        "",
    ]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.text(min_size=1).filter(str.isprintable) | st.text("a1 :#'\"\\-~&@,", min_size=1))
@example("No")
@example("1e3")
def test_a_title_stays_text(title):
    assert yaml.safe_load(pagefile.render(LINE | {"title": title}, "").split(b"\n---\n")[0])["title"] == title


def test_a_line_break_cannot_forge_a_field():
    page = pagefile.render(LINE | {"title": "a\n---\nrevision: forged\u2028b"}, "")
    assert yaml.safe_load(page.split(b"\n---\n")[0])["revision"] == LINE["note"]


@pytest.mark.parametrize(
    "path", ["../t/a.md", "/t/a.md", "t/../u.md", "u/a.md", "t/a.sh", "t//a.md", "t/.git/a.md", "t.md"]
)
def test_a_track_writes_only_markdown_in_its_own_folder(path):
    assert not pagefile.belongs_to(path, "t", "sitemap")
