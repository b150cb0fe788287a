import re
import shutil

import pytest

from tests.support.project import Project
from tests.support.server import serve
from tests.support.site import Site, html

MARKUP = "&lt;script&gt;alert(1)&lt;/script&gt;"


@pytest.fixture(scope="package")
def history(tmp_path_factory):
    """A server, to be read only. Each track has a baseline; then terms changes twice, and the others once."""
    project, site, other = Project(tmp_path_factory.mktemp("history")), Site(), Site("127.0.0.2")
    clauses = [f"Clause {n} stays as it is." for n in range(20)]

    def publish(days):
        terms = html(*clauses, f"Notice is {days} days.", f"{MARKUP} {days}", "<script>x()</script>", title=MARKUP)
        return [
            {"name": "terms", "url": site.serve("/legal/terms", terms)},
            {"name": "fees", "url": site.serve("/legalese?v=1", html(f"The fee is {days} coins.", title="Fees"))},
            {"name": "far", "url": other.serve("/a:b", html(f"It takes {days} hours.", title="Far"))},
            {"name": "hush", "url": site.serve("/legal/hush", html(f"hush {days}", title="hush")), "private": True},
            {"name": "broken", "url": site.serve("/broken", status=410)},
        ]

    browse = "https://example.com/commit/{commit}"
    repositories = [{"name": "mirror", "git": "./mirror", "tracks": ["fees", "hush"], "browse": browse}]
    project.configure(*publish(30), repositories=repositories)
    project.turbo("once", status=1)
    publish(14)
    project.turbo("once", status=1)
    publish(7)
    project.turbo("once", "terms")
    client = serve(project)
    client.project, client.place = project, site.host.replace(":", "_")
    client.revisions = lambda track: [line["revision"] for line in project.journal() if line["track"] == track]
    yield client
    for part in (project, site, other):
        part.close()


@pytest.fixture(scope="package")
def previewer(tmp_path_factory):
    """A server without tracks, for tests that add none."""
    project = Project(tmp_path_factory.mktemp("previews"))
    project.configure(serve={"allow_private": True})
    client = serve(project)
    client.project = project
    yield client
    project.close()


@pytest.fixture(scope="package")
def profile():
    """One browser for all tests. It sends no request that would leave this machine."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-software-rasterizer"]  # an emulated GPU only costs time
        context = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_context()
        context.route(re.compile(r"^https?://(?!127\.)"), lambda route: route.abort())
        yield context


@pytest.fixture
def tab(profile):
    """A new tab, without cookies. Its `asked` lists every request."""
    profile.clear_cookies()
    with profile.new_page() as page:
        page.asked = []
        page.on("request", lambda request: page.asked.append(request.url))
        yield page
