import pytest

from turbo.store.journal import Journal

LINE = {
    "time": "2026-10-24T14:05:09Z",
    "track": "t",
    "path": "t.md",
    "change": "changed",
    "cause": "source",
    "note": "é\u2028",
}


@pytest.fixture
def journal(tmp_path):
    made = Journal(tmp_path)
    made.append([LINE | {"detail": "x" * (number * 37 % 9000)} for number in range(300)])
    return made


def test_every_revision_is_found_by_its_number(journal):
    assert [journal.find(number)["revision"] for number in range(1, 301)] == list(range(1, 301))
    assert journal.find(301) is None


def test_it_reads_the_same_in_both_directions(journal):
    assert list(journal.newest_first()) == list(journal.lines())[::-1]
    assert len(journal.path.read_text("utf-8").splitlines()) == 300


def test_a_torn_line_is_no_revision(journal):
    journal.path.write_bytes(journal.path.read_bytes()[:-1])
    assert journal.last_revision() == 299
    assert journal.drop_torn_line()
    assert journal.append([LINE])[0]["revision"] == 300
    assert len(list(journal.lines())) == 300


def test_a_damaged_line_hides_no_other_and_keeps_its_number(journal):
    lines = journal.path.read_bytes().splitlines(keepends=True)
    lines[150] = lines[299] = b"\0" * 50 + b"\n"
    journal.path.write_bytes(b"".join(lines))
    assert [number for number in range(1, 301) if not journal.find(number)] == [151, 300]
    assert journal.append([LINE])[0]["revision"] == 301
