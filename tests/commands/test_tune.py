import json
from itertools import count

import yaml

from tests.support.site import Answer, html

TERMS = "You may cancel within {} days of paying, and we will refund all that you paid for the time that is left."


def moving(site, path, make, content_type="text/html"):
    reads = count(100)
    site.answers[path] = lambda _: Answer(make(next(reads)).encode(), 200, {"Content-Type": content_type})
    return site.url + path


def track(project):
    return yaml.safe_load((project.root / "turbo.yaml").read_text())["tracks"][0]


def snapshot(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file() and "hosts" not in path.parts}


def test_a_counter_is_silenced_and_the_history_shown(project, site):
    days = [30]
    url = moving(site, "/", lambda n: html(TERMS.format(*days), f"<p>Seen <b id='hits'>{n}</b> times</p>"))
    text = f"host_gap: 0s\ndefaults:\n  ignore: [.ad]\ntracks:\n  - name: t # mine\n    url: {url}\n# the end\n"
    (project.root / "turbo.yaml").write_text(text)
    for days[0] in (30, 30, 7):
        project.turbo("once")
    before = snapshot(project)
    silenced, kept = project.turbo("tune", "t").stdout.split("They would have kept")
    assert 'ignore: "#hits"' in silenced and "r2 t.md: Changed on" in silenced and "r3" not in silenced
    assert "r3 t.md" in kept
    assert snapshot(project) == before

    project.turbo("tune", "t", "--write")
    assert (project.root / "turbo.yaml").read_text() == text.replace("# the", '    ignore: [".ad", "#hits"]\n# the')
    assert "Nothing moves" in project.turbo("tune", "t").stdout
    for days[0] in (7, 7, 14):
        project.turbo("once")
    assert [line["cause"] for line in project.journal()[3:]] == ["rules", "source"]


def test_a_sitemap_is_sampled(project, site):
    urls = [moving(site, f"/{at}", lambda n, at=at: html(TERMS.format(at), f"Visitors: {n}")) for at in range(9)]
    listing = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    project.configure({"sitemap": site.serve("/map.xml", f"<urlset>{listing}</urlset>")})
    project.turbo("tune", "t", "--write", "--reads", "3")
    assert track(project)["ignore_text"] == [r"(?<=^Visitors: )\d[\d,.]*$"]
    assert site.paths() == ["/map.xml", *["/0", "/3", "/6"] * 3]
    assert not project.state.exists()


def test_a_feed(project, site):
    def feed(n):
        items = [{"id": name, "content_html": f"<p>About {name}.</p><p class='views'>{n}</p>"} for name in "ab"]
        return json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items})

    project.configure({"feed": moving(site, "/feed", feed, "application/json")})
    project.turbo("once")
    project.turbo("once")
    assert "silenced 2 revisions" in project.turbo("tune", "t", "--write").stdout
    assert track(project)["ignore"] == ["p.views"]


def test_data(project, site):
    def plans(n):
        return json.dumps({"generated_at": n, "plans": [{"id": "pro", "price": 5, "etag": f"e{n}"}]})

    project.configure({"data": moving(site, "/a.json", plans, "application/json")})
    project.turbo("tune", "t", "--write")
    project.turbo("once")
    assert project.page()["text"] == "- plans[pro].price: 5\n"


def test_a_dead_select_is_replaced(project, site):
    project.configure({"url": site.serve("/", html(f"<div id='old'>{TERMS}</div>", "Other words")), "select": "#old"})
    project.turbo("once")
    site.serve("/", html("Other words", f"<section class='legal'>{TERMS}</section>"))
    project.turbo("tune", "t", "--write")
    assert track(project)["select"] == "section.legal"
    project.turbo("once")
    assert len(project.journal()) == 1


def test_what_cannot_be_tuned_is_named(project, site):
    page = site.serve("/", html(TERMS))
    project.configure(
        {"url": site.url + "/gone"}, {"name": "d", "doc": "a.pdf"}, {"name": "s", "url": page, "select": "#x"}
    )
    assert "t: HTTP 404" in project.turbo("tune", "t", status=1).stderr
    assert "d is a doc track" in project.turbo("tune", "d", status=2).stderr
    assert "no text is stored" in project.turbo("tune", "s", status=1).stderr
    assert "at least 3 reads" in project.turbo("tune", "s", "--reads", "2", status=2).stderr
