import json

import pytest

from tests.support.imports import zipped
from tests.support.site import html
from turbo.model.journal_lines import is_news


def write_import(project, name, data):
    (project.root / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    (project.root / "turbo.yaml").write_text("host_gap: 0s\n")
    return project.turbo("import", name, "--write")


def news(project):
    return sorted(line["track"] for line in project.journal() if is_news(line))


def test_jobs_are_imported_once_and_run(project, site):
    url = site.serve("/terms", html("<div id='terms'>Cancel any time.<i class='ad'>Buy!</i></div>", "Footer"))
    (project.root / "urls.yaml").write_text(
        f"name: Terms\nurl: {url}\nheaders: {{X-Key: hunter22}}\n"
        "filter: [{css: {selector: '#terms', exclude: .ad}}, html2text]\n---\ncommand: touch ran\n"
    )
    (project.root / "urlwatch.yaml").write_text("job_defaults: {url: {timeout: 9}}")
    printed = project.turbo("import", "urls.yaml")
    assert "job 2 (command): it runs a command, so it is paused" in printed.stderr and "timeout: 9s" in printed.stdout
    assert "hunter22" not in printed.stdout + printed.stderr and not (project.root / "turbo.yaml").exists()

    assert "Added 2 tracks" in project.turbo("import", "urls.yaml", "--write").stdout
    assert "Added 0 tracks" in project.turbo("import", "urls.yaml", "--write").stdout
    assert (project.root / "turbo.yaml").read_text() == printed.stdout

    (project.root / "turbo.yaml").write_text("host_gap: 0s\n" + printed.stdout)
    project.env["TURBO_SECRET_TERMS_X_KEY"] = "hunter22"
    project.turbo("once")
    assert project.page("terms.md")["text"] == "Cancel any time.\n"
    assert site.requests[-1].headers["x-key"] == "hunter22"
    assert not (project.root / "ran").exists()


@pytest.mark.needs("curl")
def test_each_sort_of_urlwatch_job_runs(project, site):
    def publish(version, visitors):
        site.serve(
            "/home", html(f"{visitors} people came.", f"<footer>Current <b>stable</b> version: {version}</footer>")
        )
        site.serve("/a.json", json.dumps({"v": version, "n": visitors}), content_type="application/json")
        site.serve("/a.xml", f"<a><b>{version}</b><n>{visitors}</n></a>", content_type="text/xml")

    item = "<item><title>Tea</title><guid>tea</guid><description>Is here.</description></item>"
    jobs = {
        "grep": f"url: {site.url}/home\nfilter: [html2text, grep: Current.*version, strip]",
        "jq": f"url: {site.url}/a.json\nfilter: [jq: .v]",
        "xml": f"url: {site.url}/a.xml\nfilter: [xpath: {{path: //a/b/text(), method: xml}}]",
        "rss": f"url: {site.serve('/n', f'<rss><channel>{item}</channel></rss>')}\nfilter: [xpath: //item/title]",
        "form": f"url: {site.serve('/search', html('Found.'))}\ndata: q=green+tea&token=hunter22",
        "purge": f"url: {site.serve('/cache', html('Purged.'))}\nmethod: PURGE",
        "shell": "command: echo tea | tr a-z A-Z",
        "secret": "command: echo token",
    }
    write_import(project, "urls.yaml", "\n---\n".join(f"name: {name}\n{job}" for name, job in jobs.items()))
    (path := project.root / "turbo.yaml").write_text(path.read_text().replace("paused: true", "paused: false"))
    project.env |= {"TURBO_SECRET_FORM_TOKEN": "a&b", "TURBO_SECRET_SECRET_COMMAND": "echo 'a  b'"}
    for version, visitors, told in (("2.1", "Few", []), ("2.1", "Many", []), ("2.2", "Many", ["grep", "jq", "xml"])):
        publish(version, visitors)
        project.turbo("once")
        assert news(project) == told
    asked = {(request.method, request.path, request.body) for request in site.requests}
    assert {("POST", "/search", b"q=green+tea&token=a%26b"), ("PURGE", "/cache", b"")} <= asked
    assert "TEA" in project.page("shell.md")["text"] and "a  b" in project.page("secret.md")["text"]
    assert project.page("rss/tea.md")["text"] == "Is here.\n"


def test_watches_tell_their_addresses_what_they_waited_for(project, site):
    def publish(price, stock):
        offer = {"@type": "Product", "name": "Tea", "offers": {"price": price, "availability": stock}}
        data = f'<script type="application/ld+json">{json.dumps(offer)}</script>'
        site.serve("/tea", html("<h1>Tea</h1>", data, f"<p class='price'>${price}</p>", f"We say: {stock}."))

    under = {"field": "extracted_number", "operator": "<", "value": "100"}
    watches = {
        "restock": {"processor": "restock_diff", "follow_price_changes": False},
        "trigger": {"trigger_text": ["instock"], "headers": {"Accept": "text/html"}},
        "cheap": {"include_filters": [".price"], "conditions": [under]},
    }
    files = {f"{name}/watch.json": {"title": name, "url": f"{site.url}/tea"} | one for name, one in watches.items()}
    files["changedetection.json"] = {"settings": {"application": {"notification_urls": ["json://example.com"]}}}
    assert "and 1 under notify" in write_import(project, "backup.zip", zipped(files)).stdout
    project.env["TURBO_SECRET_NOTIFY_URL"] = site.serve("/hook").replace("http", "json")
    for price, stock in ((120, "OutOfStock"), (110, "SoldOut"), (110, "InStock"), (90, "InStock")):
        publish(price, stock)
        project.turbo("once")
    titles = [json.loads(request.body)["title"] for request in site.requests if request.path == "/hook"]
    assert [[name for name in watches if name in title] for title in titles] == [["restock", "trigger"], ["cheap"]]


def test_a_folder_of_declarations_runs(project, site):
    url = site.serve("/terms", html("Menu", "<h1>Terms</h1>", "Be kind.", "<p class='ad'>Buy!</p>", "<hr>", "Footer"))
    terms = {"fetch": url, "select": {"startBefore": "h1", "endBefore": "hr"}, "remove": ".ad"}
    (project.root / "Tea.json").write_text(json.dumps({"name": "Tea", "terms": {"Terms of Service": terms}}))
    project.turbo("import", ".", "--write")
    (path := project.root / "turbo.yaml").write_text("host_gap: 0s\n" + path.read_text())
    project.turbo("once")
    assert project.page("tea-terms-of-service.md")["text"] == "# Terms\n\nBe kind.\n"


def test_standard_input_and_bad_files(project):
    assert "url: https://example.com/a" in project.turbo("import", "-", input="https://example.com/a\n").stdout
    assert "holds no jobs" in project.turbo("import", "-", input="Dear diary", status=2).stderr
    assert "No such file" in project.turbo("import", "none.yaml", status=2).stderr
