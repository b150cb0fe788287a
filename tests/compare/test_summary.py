from turbo.compare.summary import dated

TIME = "2026-10-24T17:05:09Z"


def test_the_note_is_in_the_users_time_zone():
    note = dated("Changed", "1 block added", TIME, "America/Sao_Paulo")
    assert note == "Changed on 2026-10-24 14:05 -03: 1 block added."


def test_a_note_that_would_repeat_gains_seconds_and_then_a_counter():
    series = [""]
    for time in (TIME, TIME, TIME, TIME, "2026-10-24T17:05:10Z", "2026-10-24T17:06:00Z"):
        series.append(dated("Changed", "a (b)", time, "UTC", series[-1]))
    assert [note.removeprefix("Changed on 2026-10-24 ") for note in series[1:]] == [
        "17:05 UTC: a (b).",
        "17:05:09 UTC: a (b).",
        "17:05:09 UTC (2): a (b).",
        "17:05:09 UTC (3): a (b).",
        "17:05:10 UTC: a (b).",
        "17:06 UTC: a (b).",
    ]
