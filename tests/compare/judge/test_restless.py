"""Which places fall silent when they change on every read, and which never do."""

import json
from itertools import pairwise

import pytest

from turbo.compare import compare
from turbo.compare.judge import restless
from turbo.model import unrest
from turbo.model.pages import Version
from turbo.system import clock

NOW = clock.seconds("2027-05-04T12:00:00Z")
CLAUSE = "Clause {} binds both parties for as long as the lease runs, and neither may pass it on without consent."
DOCUMENT = [{"kind": "paragraph", "text": CLAUSE.format(number)} for number in range(10)]
FRUITS = ["apples", "pears", "plums", "figs", "dates", "limes", "quinces", "melons", "grapes", "cherries"]


def line(text, **fields):
    return {"kind": "paragraph", "text": text, **fields}


def link(text):
    return line(text, links=[[0, len(text), f"https://example.com/{text.replace(' ', '-')}"]])


def links(read):
    return [link(f"All about {fruit}") for fruit in FRUITS[read : read + 3]]


def prose(*units):
    return Version(json.dumps(units), units)


def data(**fields):
    units = [{"kind": "field", "path": [name], "value": value} for name, value in fields.items()]
    return Version(json.dumps(fields), units, "fields")


def summaries(versions):
    history, found = {}, []
    for old, new in pairwise(versions):
        summary, stirred = restless.judged(compare(old, new), history, NOW)
        found.append(restless.announced(summary, history, stirred))
        history = unrest.after_read(history, stirred)
    return found


def told(version_of):
    return [not one.minor for one in summaries([version_of(read) for read in range(6)])]


FALLS_SILENT, ALWAYS = [True, True, True, False, False], [True] * 5


@pytest.mark.parametrize(
    "pattern",
    [
        "4.5.2027, 1{}:20 Uhr",
        "Page generated on May 1{}, 2027 at 3:15 PM",
        "2027年5月4日 1{}時20分",
        "Päivitetty 4.5.2027 klo 1{}.20",
        "1{} maja 2027",
        "2027-05-04T1{}:20:00+02:00",
        "Tijd: 1{}:20:33",
    ],
)
def test_a_time_stamp_falls_silent(pattern):
    assert told(lambda read: prose(line(pattern.format(read)), *DOCUMENT)) == FALLS_SILENT


@pytest.mark.parametrize(
    "pattern",
    [
        "Seats left: 1{}",
        "Version 2.1{}.4",
        "Deadline: 1{} May 2027",
        "Next ferry: 1{}:20",
        "The hearing is set for 1{} May 2027 at 10:00.",
        "Updated 4.5.2027 1{0}:20, 3{0} cases",
        "4.5.2027: 1{}.20",
    ],
)
def test_a_figure_or_an_appointment_never_does(pattern):
    assert told(lambda read: prose(line(pattern.format(read)), *DOCUMENT)) == ALWAYS


def test_a_page_that_is_only_a_time_is_watched_for_it():
    assert told(lambda read: prose(line(f"4.5.2027 1{read}:20"))) == ALWAYS


def test_a_notice_falls_silent_but_not_its_figure_nor_a_second_one():
    def offer(read):
        return line(f"Try our {FRUITS[read]} today", notice=True)

    assert told(lambda read: prose(offer(read), *DOCUMENT)) == FALLS_SILENT
    assert told(lambda read: prose(line(f"The river stands at 3.{read} m", notice=True), *DOCUMENT)) == ALWAYS
    recall = [line("Do not eat the figs", notice=True)]
    assert told(lambda read: prose(offer(read), *recall * (read == 5), *DOCUMENT))[3:] == [False, True]


def test_links_fall_silent_only_beside_a_document():
    assert told(lambda read: prose(*DOCUMENT, *links(read))) == FALLS_SILENT
    assert told(lambda read: prose(DOCUMENT[0], *links(read))) == ALWAYS


def test_a_box_that_comes_and_goes_falls_silent():
    heading = {"kind": "heading", "text": "Need help?"}
    assert told(lambda read: prose(*DOCUMENT, *[heading, *links(read)] * (read % 2))) == FALLS_SILENT


@pytest.mark.parametrize("caption, expected", [("{} replies", FALLS_SILENT), ("€{}.50", ALWAYS)])
def test_teasers_take_their_counters_along_but_not_their_prices(caption, expected):
    def teasers(read):
        return [unit for at, one in enumerate(links(0)) for unit in (one, line(caption.format(10 * at + read)))]

    assert told(lambda read: prose(*DOCUMENT, *teasers(read))) == expected


def test_the_lines_around_a_list_and_another_list_stay_watched():
    assert told(lambda read: prose(*DOCUMENT, line(f"Fee {read}"), *links(read))) == ALWAYS
    assert told(lambda read: prose(*DOCUMENT, *links(read), line(f"Fee {read}"))) == ALWAYS
    forms = [link("Form A"), link("Form B"), link("Form C")]
    assert told(lambda read: prose(*forms[: 2 + (read == 5)], *DOCUMENT, *links(read)))[3:] == [False, True]


@pytest.mark.parametrize(
    "name, pattern, expected",
    [
        ("lastUpdated", "2020-01-1{}", FALLS_SILENT),
        ("timestamp", "170000000{}", FALLS_SILENT),
        ("aika", "2027-05-04T11:0{}:00Z", FALLS_SILENT),
        ("launch", "2027-06-1{}T11:00:00Z", ALWAYS),
        ("next_update", "2027-05-04T13:0{}:00Z", ALWAYS),
        ("updated_rows", "1{}", ALWAYS),
    ],
)
def test_a_field_falls_silent_only_if_it_is_a_stamp(name, pattern, expected):
    assert told(lambda read: data(size="7", **{name: pattern.format(read)})) == expected


def test_the_third_alert_says_so_and_later_news_leaves_the_place_out():
    found = summaries([data(size=str(7 + read // 4), updated=f"2020-01-1{read}") for read in range(5)])
    assert ["now falls silent" in one.note for one in found] == [False, False, True, False]
    assert found[3].note == "size 7 → 8"


@pytest.mark.parametrize("step", [1, -1])
def test_teasers_take_their_excerpts_along_on_either_side(step):
    def teasers(read):
        pairs = (
            [one, line(f"{one['text']}, which grow wherever the summers are long and dry…")] for one in links(read)
        )
        return [unit for pair in pairs for unit in pair[::step]]

    assert told(lambda read: prose(*DOCUMENT, *teasers(read))) == FALLS_SILENT


def test_a_lone_figure_between_links_is_no_counter():
    assert told(lambda read: prose(*DOCUMENT, link("Map"), line(f"Seats left: {read}"), link("Book"))) == ALWAYS
