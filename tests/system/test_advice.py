from typing import get_args

import pytest

from tests.support.project import records
from tests.support.site import html
from turbo.system import advice


def test_every_code_has_advice():
    assert set(advice.ADVICE) == set(get_args(advice.Code))


@pytest.mark.parametrize("code", [None, "", "made-up"])
def test_a_failure_without_a_known_code_gets_no_advice(code):
    assert advice.remedy(code, for_owner=True) == ""


def test_a_code_reaches_the_terminal_and_goes_with_its_failure(project, site):
    statuses = {"refused": 403, "not-found": 404, "server-error": 500}
    tracks = [{"name": code, "url": site.serve(f"/{code}", status=status)} for code, status in statuses.items()]
    project.configure(*tracks, {"name": "no-file", "data": "absent.csv"})
    project.turbo("once", status=1)
    assert [one["code"] for one in records(project.turbo("status", "--json").stdout)] == [*statuses, "no-file"]
    assert "refused: The site lets turbo in no further." in project.turbo("status").stdout
    site.serve("/refused", html("Tea"))
    project.turbo("once", "refused")
    assert records(project.turbo("status", "--json", "refused").stdout)[0]["code"] is None
    assert len(project.turbo("status", "refused").stdout.splitlines()) == 2
