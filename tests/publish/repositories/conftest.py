"""A repository of each kind, and a history to commit."""

import pytest

from tests.support.repositories import History, Repository


@pytest.fixture(params=[pytest.param(kind, marks=pytest.mark.needs(kind)) for kind in ("svn", "git")])
def repository(request, project):
    made = Repository(request.param, project.root / "my archive")
    project.configure({"url": "https://example.com/terms"}, repositories=[made.entry])
    return made


@pytest.fixture
def history(project):
    return History(project.root)
