"""Every rule against noise, in a made-up page: the noise must be silent, and its near misses must alert."""

import pytest

from tests.convert.html.trials.judging import END, RULES, TEXT, is_right


@pytest.mark.parametrize("box", ["main", "div"])
@pytest.mark.parametrize("rule", RULES)
def test_noise_is_silent_and_its_near_miss_alerts(rule, box):
    page = (
        f"<title>Terms</title><body><{box}><h1>Terms</h1><p>Read them well.</p>{TEXT}<p>That is all.</p></{box}>{END}"
    )
    assert [trial.name for trial in RULES[rule] if not is_right(trial, page)] == []
