"""Fixtures and marks for the whole suite."""

import compileall
import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.faults import SOAK
from tests.support.project import ROOT, Project
from tests.support.site import Site

SLOW_PLACES = {"faults", "web", "test_packaging.py"}
QUICK_RUNS = {"test_format_1.py"}  # whole runs that the quick tests keep

# The same examples on every run, however busy the machine.
settings.register_profile(
    "turbo", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("turbo")

Project.cold = bool(os.environ.get("TURBO_COLD"))


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*programs): the test runs these system programs")
    config.addinivalue_line("markers", "slow: `make test-quick` leaves the test out")


def pytest_sessionstart():
    """Where PYTHONDONTWRITEBYTECODE is set, each of thousands of commands would compile every edited module anew."""
    for folder in ("turbo", "tests/faults/tripwire", "tests/support/resolver", "tests/support/warm"):
        compileall.compile_dir(ROOT / folder, quiet=2)
    sys.dont_write_bytecode = False  # so that pytest keeps the test modules that it has rewritten


def pytest_itemcollected(item):
    runs_commands = "project" in item.fixturenames and item.path.name not in QUICK_RUNS
    if runs_commands or item.get_closest_marker("needs") or not SLOW_PLACES.isdisjoint(item.path.parts):
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    """A test's own `max_examples` beats any profile, so TURBO_SOAK is applied here. tests/faults applies it itself."""
    for test in {item.function for item in items if item.path.parent.name != "faults"}:
        if own := getattr(test, "_hypothesis_internal_use_settings", None):
            test._hypothesis_internal_use_settings = settings(own, max_examples=own.max_examples * SOAK)


def pytest_runtest_setup(item):
    search = os.environ["PATH"] + ":/usr/sbin"
    for mark in item.iter_markers("needs"):
        for program in mark.args:
            if not shutil.which(program, path=search):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


@pytest.fixture
def site():
    server = Site()
    yield server
    server.close()


@pytest.fixture
def other_site():
    """On another host."""
    server = Site("127.0.0.2")
    yield server
    server.close()


@pytest.fixture
def project(tmp_path):
    folder = Project(tmp_path / "project")
    yield folder
    folder.close()
