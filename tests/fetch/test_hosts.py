import pytest

from turbo.fetch import hosts
from turbo.fetch.hosts import LONGEST_REST, Hosts
from turbo.system.errors import Failure


class Clock:
    now = 1e9

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(hosts, "time", Clock())
    return hosts.time


def waited(folder, clock, host="a", gap=5):
    """As a process of its own."""
    start = clock.now
    Hosts(folder).wait_turn(host, gap)
    return clock.now - start


def test_each_host_has_its_own_gap(tmp_path, clock):
    assert [waited(tmp_path, clock, host) for host in ("a", "b", "a", "a")] == [0, 0, 5, 5]


def test_the_gap_counts_from_the_answer(tmp_path, clock):
    waited(tmp_path, clock)
    clock.now += 3
    Hosts(tmp_path).answered("a")
    assert waited(tmp_path, clock) == 5


def test_a_request_without_a_gap_still_counts_for_others(tmp_path, clock):
    assert [waited(tmp_path, clock, gap=gap) for gap in (0, 0, 5)] == [0, 0, 5]


def test_a_clock_set_back_costs_one_gap(tmp_path, clock):
    waited(tmp_path, clock)
    clock.now -= 3600
    assert waited(tmp_path, clock) == 5


@pytest.mark.parametrize("asked, kept", [(60, 60), (float("inf"), LONGEST_REST)])
def test_a_resting_host_fails_at_once_until_its_rest_ends(tmp_path, clock, asked, kept):
    Hosts(tmp_path).rest("a", asked, "slow down")
    Hosts(tmp_path).rest("a", 1, "a shorter rest changes nothing")
    clock.now += kept - 1
    with pytest.raises(Failure, match="slow down"):
        waited(tmp_path, clock)
    clock.now += 1
    assert waited(tmp_path, clock) == 0


def test_a_clock_set_back_does_not_stretch_a_rest(tmp_path, clock):
    Hosts(tmp_path).rest("a", 60, "slow down")
    clock.now -= 12 * 3600
    with pytest.raises(Failure):
        waited(tmp_path, clock)
    clock.now += 60
    assert waited(tmp_path, clock) == 0


@pytest.mark.parametrize(
    "content", ['{"asked": 1', "[]", '{"asked": "noon"}', '{"rest": {}}', '{"rest": 3}', "\0" * 99]
)
def test_a_damaged_file_is_forgotten(tmp_path, clock, content):
    (tmp_path / "a.json").write_text(content)
    assert [waited(tmp_path, clock), waited(tmp_path, clock)] == [0, 5]


@pytest.mark.parametrize("host", ["../a", "[::1]:80", "a" * 300, ""])
def test_any_host_gets_a_file_in_the_folder(tmp_path, clock, host):
    waited(tmp_path / "hosts", clock, host)
    assert [path.parent.name for path in tmp_path.rglob("*.json")] == ["hosts"]
