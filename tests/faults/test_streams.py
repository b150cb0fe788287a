"""A script may put anything into a record. Every later stage takes it or refuses it, and the state stays usable."""

import json
import random
import shutil
from contextlib import suppress

import pytest

from tests.support import faults, mutants
from tests.support.fetching import no_proxies  # noqa: F401
from tests.support.project import Project, records
from tests.support.site import Site
from turbo.fetch import sources
from turbo.fetch.hosts import Hosts
from turbo.fetch.web import Web
from turbo.model.places import Places
from turbo.model.record_faults import faults as faults_of
from turbo.model.records import failed
from turbo.pipeline import pool, removals
from turbo.pipeline.annotate import annotate
from turbo.store import Store
from turbo.store.writer import Writer
from turbo.system.errors import Failure, Fatal

SPARED = ("address", "folder")  # so that nothing is read but the test's own site and files


def fetch(stream, _):
    for record in stream:
        if record.get("type") == "track":
            record["settings"] = record.get("settings", {}) | {"host_gap": 0}
            yield from [] if record["kind"] in ("sitemap", "go") else [sources.opening(record)]
            yield from filter(None, sources.steps(record, Web(Hosts(None))))


def convert(stream, _):
    """Without a worker, which would turn a traceback into an error."""
    for record in stream:
        try:
            is_read = record.get("type") == "source" and record["outcome"] == "read"
            yield pool.with_pages(record) if is_read and "pages" not in record else record
        except Failure as failure:
            yield failed(record, failure)


def write(stream, store):
    writer = Writer(store, lambda *about: removals.Removals(*about).explained)
    try:
        for record in stream:
            writer.take(record)
    finally:
        list(writer.flush())
        for name in writer.open_tracks():
            store.locks.release(name)
    return []


STAGES = {"turbo-fetch -": fetch, "turbo-convert": convert, "turbo-diff-note": annotate, "turbo-write": write}


def piped(stream):
    for record in json.loads(json.dumps(list(stream))):
        if not isinstance(record, dict) or next(faults_of(record), None):
            raise Fatal("refused")
        yield record


def run(stream, stages, folder):
    with suppress(Fatal, Failure):
        for stage in stages:
            stream = list(stage(piped(stream), Store(Places(folder / ".turbo", folder / "out"))))
        return True
    return False


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A folder with news to come, and what each stage will be sent."""
    project, site = Project(tmp_path_factory.mktemp("streams")), Site()
    faults.edited(project, site)
    texts = [project.turbo("tracks").stdout]
    for command in list(STAGES)[:-1]:
        texts.append(project.run(*command.split(), input=texts[-1], status=None).stdout)
    yield project, [records(text) for text in texts]
    site.close()


def attempt(chance, recorded, first, folder):
    project, streams = recorded
    stages, name = list(STAGES.values()), chance.choice(streams[0])["track"]
    stream = [record for record in streams[first] if record["track"] == name]
    for _ in range(chance.choice((1, 1, 2))):
        at = chance.randrange(len(stream))
        stream[at] = mutants.of_value(chance, stream[at], SPARED)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(project.state, folder / ".turbo")
    taken = run(stream, stages[first:], folder)
    state = Store(Places(folder / ".turbo", folder / "out")).load(name)
    [track] = (one for one in streams[0] if one["track"] == name)
    assert run([track | {"known": state.known(), "generation": state.generation}], stages, folder), "the next run"
    return taken


@pytest.mark.parametrize("first", range(len(STAGES)), ids=list(STAGES))
def test_a_damaged_record_is_taken_or_refused(recorded, first, tmp_path):
    taken = [attempt(random.Random(seed), recorded, first, tmp_path / "copy") for seed in range(25 * faults.SOAK)]
    assert set(taken) == {True, False}


def test_a_whole_stream_gives_all_the_news(recorded, tmp_path):
    project, streams = recorded
    shutil.copytree(project.state, tmp_path / ".turbo")
    assert run(streams[0], STAGES.values(), tmp_path)
    assert faults.news(Project(tmp_path)) == faults.NEWS


@pytest.mark.parametrize(
    "edit", [{"settings": {"timeout": 1e308}}, {"settings": {"host_gap": -1}}, {"known": {"a": {"read": "x"}}}]
)
def test_a_setting_or_memory_that_cannot_be_used_is_refused(recorded, edit):
    assert next(faults_of(recorded[1][0][0] | edit), None)


def test_an_address_that_is_no_unicode_converts(recorded):
    source = next(one for one in recorded[1][1] if one["track"] == "terms" and one["type"] == "source")
    [converted] = convert([source | {"url": "\udcff.html"}], None)
    assert converted["pages"]
