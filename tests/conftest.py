"""Fixtures and marks for the whole suite."""

import os
import shutil

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*programs): the test runs these system programs")


def pytest_runtest_setup(item):
    search = os.environ["PATH"] + ":/usr/sbin"
    for mark in item.iter_markers("needs"):
        for program in mark.args:
            if not shutil.which(program, path=search):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
