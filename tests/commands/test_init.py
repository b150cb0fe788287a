import pytest

from tests.support.site import html


def test_it_writes_a_configuration_and_never_overwrites_one(project):
    project.turbo("init")
    assert project.turbo("tracks", "--names").stdout == "home\n"
    (project.root / "turbo.yaml").write_text("# mine")
    assert "exists already" in project.turbo("init", status=2).stderr
    assert (project.root / "turbo.yaml").read_text() == "# mine"


@pytest.mark.needs("make")
def test_the_makefile_runs_one_track_all_or_the_due(project, site):
    a, b = (
        {"name": "a", "url": site.serve("/a", html("A", "<p id=x>X</p>"))},
        {"name": "b", "url": site.serve("/b", html("B"))},
    )
    project.configure({"name": "bad", "url": f"{site.url}/bad"}, a, b)
    project.turbo("init", "--makefile")
    project.run("make", "track/a")
    assert list(project.files()) == ["a.md"]
    assert "HTTP 404" in project.run("make", "once", status=2).stderr
    assert list(project.files()) == ["a.md", "b.md"]
    site.requests.clear()
    project.configure(a | {"ignore": "#x"}, b)
    assert project.run("make", "-j2", "due").stdout == ""
    assert (site.paths(), project.journal()[-1]["cause"]) == (["/a"], "rules")
