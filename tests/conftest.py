"""Fixtures and marks for the whole suite."""

import os
import shutil

import pytest

from tests.support.project import Project
from tests.support.site import Site


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*programs): the test runs these system programs")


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
