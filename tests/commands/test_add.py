import gzip
import io

import docx
import pytest
import yaml

from tests.support.site import html

PAGE = html("You may cancel within thirty days.", "<p id='fee'>It costs nothing.</p>")
RSS = "<rss version='2.0'><channel><item><guid>1</guid><description>First post</description></item></channel></rss>"
SITEMAP = "<?xml version='1.0'?><urlset><url><loc>{}/page</loc></url></urlset>"


def document():
    written, file = docx.Document(), io.BytesIO()
    written.add_paragraph("The handbook")
    written.save(file)
    return file.getvalue()


def tracks(project, path="turbo.yaml"):
    return yaml.safe_load((project.root / path).read_text())["tracks"]


KINDS = {
    "a page named like data": ("/a.json", lambda _: PAGE, "text/html", "url", "thirty days"),
    "plain text": ("/a", lambda _: "Just words", "text/plain", "url", "Just words"),
    "a mislabelled feed": ("/a", lambda _: RSS, "text/html", "feed", "First post"),
    "a sitemap": ("/a", SITEMAP.format, "text/xml", "sitemap", "thirty days"),
    "a packed sitemap": (
        "/a.gz",
        lambda url: gzip.compress(SITEMAP.format(url).encode()),
        "",
        "sitemap",
        "thirty days",
    ),
    "a text sitemap": ("/a", "{}/page\n".format, "text/plain", "sitemap", "thirty days"),
    "mislabelled JSON": ("/a", lambda _: '{"price": 5}', "text/html", "data", "price: 5"),
    "a document": ("/a", lambda _: document(), "application/octet-stream", "doc", "The handbook"),
    "Markdown": ("/a.md", lambda _: "The *handbook*", "text/plain", "doc", "The handbook"),
    "a manifest": ("/package.json", lambda _: '{"dependencies": {"left": "1.0"}}', "text/plain", "deps", "left"),
}


@pytest.mark.parametrize("path, body, content_type, kind, words", KINDS.values(), ids=KINDS)
def test_the_kind_is_found(project, site, path, body, content_type, kind, words):
    project.configure()
    site.serve("/page", PAGE)
    url = site.serve(path, body(site.url), content_type=content_type)
    assert words in project.turbo("add", url, "--name", "n").stdout
    assert tracks(project) == [{"name": "n", kind: url}]


def test_announced_feeds_and_sitemaps_are_mentioned(project, site):
    project.configure()
    site.serve("/robots.txt", f"Sitemap: {site.url}/map.xml", content_type="text/plain")
    url = site.serve("/", PAGE.replace("<title>", "<link rel=alternate type=application/rss+xml href=rss><title>"))
    told = project.turbo("add", url).stdout
    assert f"a feed, which `turbo add` can track too: {site.url}/rss" in told and f"{site.url}/map.xml" in told


def test_a_duplicate_is_refused_but_another_part_is_not(project, site):
    url = site.serve("/terms", PAGE)
    (project.root / "turbo.yaml").write_text("host_gap: 0s  # ours\n")
    project.turbo("add", url)
    assert "already" in project.turbo("add", url + "#top", status=1).stderr
    assert "thirty" not in project.turbo("add", url, "-select", "#fee", "-every", "1h").stdout
    assert tracks(project)[1] == {"name": "127-0-0-1-terms-2", "url": url, "select": "#fee", "every": "1h"}
    assert "# ours" in (project.root / "turbo.yaml").read_text()


def test_local_paths_start_at_a_new_configuration(project):
    (project.root / "prices.csv").write_text("plan,price\npro,5\n")
    (project.root / "lib").mkdir()
    (project.root / "etc").mkdir()
    (project.root / "lib/go.mod").write_text("module example.com/lib\n")
    (project.root / "lib/a.go").write_text("package lib\n\nfunc Open() {}\n")
    for path in ("prices.csv", "lib"):
        project.turbo("add", path, "--config", "etc/turbo.yaml")
    expected = [{"name": "prices-csv", "data": "../prices.csv"}, {"name": "lib", "go": "../lib"}]
    assert tracks(project, "etc/turbo.yaml") == expected
    project.turbo("once", "--config", "etc/turbo.yaml")


@pytest.mark.parametrize("path, kind", [("docs", "files"), ("docs/a.html", "files"), ("docs/b.md", "doc")])
def test_a_local_folder_page_or_markdown_file_is_added(project, path, kind):
    (project.root / "docs").mkdir()
    (project.root / "docs/a.html").write_text(PAGE)
    (project.root / "docs/b.md").write_text("You may cancel within thirty days.")
    assert "thirty days" in project.turbo("add", path, "--name", "n").stdout
    assert tracks(project) == [{"name": "n", kind: f"./{path}"}]


REFUSED = {
    "a missing page": (["{}/gone"], 1, "HTTP 404"),
    "a dead select": (["{}/", "--select", "#none"], 1, "matches nothing"),
    "a folder with nothing but turbo.yaml": (["."], 1, "holds no files"),
    "a missing file": (["b.csv"], 2, "is no file"),
    "a bad interval": (["{}/", "--every", "soon"], 2, 'turbo-add: every: "soon" is no duration'),
    "a bad name": (["{}/", "--name", "../x"], 2, "cannot name a file"),
    "a dry run": (["{}/", "--dry-run"], 0, "Would add"),
}


@pytest.mark.parametrize("words, status, message", REFUSED.values(), ids=REFUSED)
def test_nothing_is_added(project, site, words, status, message):
    project.configure()
    site.serve("/", PAGE)
    result = project.turbo("add", *(word.format(site.url) for word in words), status=status)
    assert message in result.stderr + result.stdout
    assert tracks(project) == [] and not project.state.exists()


def test_an_address_without_its_scheme_is_shown_with_one(project):
    assert "as in https://localhost:1/terms" in project.turbo("add", "localhost:1/terms", status=2).stderr


def test_a_long_first_crawl_is_announced(project, site):
    project.configure(host_gap="50ms", defaults={"max_pages": 3600})
    site.serve("/0", PAGE)
    url = site.serve("/map", "".join(f"{site.url}/{number}\n" for number in range(4800)), content_type="text/plain")
    assert "takes about 3 minutes" in project.turbo("add", url).stdout


def test_a_large_page_is_added_only_if_a_run_would_take_it(project, site):
    project.configure()
    large = (PAGE + f"<!-- {'x' * (3 << 20)} -->").encode()
    refusal = project.turbo("add", site.serve("/", large), status=1).stderr
    assert "over the limit of 2 MB; nothing was added. The key max_size" in refusal
    project.turbo("add", site.serve("/", gzip.compress(large), Content_Encoding="gzip"))
    assert len(tracks(project)) == 1
