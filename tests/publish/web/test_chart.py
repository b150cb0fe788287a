from turbo.publish.web import chart


def line(revision, day, added, removed):
    return {"revision": revision, "time": f"2026-01-{day:02}T00:00:00Z", "lines_added": added, "lines_removed": removed}


def test_bars_stand_at_their_times_and_share_a_slot():
    first, second, last = chart.bars([line(4, 21, 0, 0), line(3, 6, 20, 0), line(2, 6, 5, 25), line(1, 1, 100, 0)])
    assert [round(bar.middle) for bar in (first, second, last)] == [1, 26, 99]
    assert [(bar.up, bar.down) for bar in (first, second, last)] == [(44, 0), (22, 22), (0, 0)]


def test_a_single_version_stands_in_the_middle():
    assert [round(bar.middle) for bar in chart.bars([line(1, 1, 0, 0)])] == [51]
