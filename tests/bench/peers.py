"""turbo beside urlwatch, on 300 generated pages of about 150 KB on ten hosts."""

import random
import shutil

import yaml

from tests.bench.measuring import at_least, at_most, cost, folder, hosts

GOALS = {"first run": 5, "all 304": 2.5, "same bytes": 30, "markup churn": 15, "tenth edited": 12}
PAGES = 300
WORDS = "the a service account data we may you terms plan notice of and to with any time fee our use".split()  # noqa: SIM905


def page(number, nonce, edited):
    """In the proportions of a news site's page: mostly scripts, menus and wrappers."""
    chance = random.Random(number)

    def words(count):
        return " ".join(chance.choices(WORDS, k=count))

    def links(count):
        item = '<li class="menu-item"><a class="link" data-id="{0}" href="/section/{0}"><span>{1}</span></a></li>'
        return "<ul>" + "".join(item.format(chance.randrange(9999), words(3)) for _ in range(count)) + "</ul>"

    story = "".join(
        f'<div class="row"><p>{words(40)} <a href="/s/{n}">{words(3)}</a> {words(20)}.</p></div>' for n in range(50)
    )
    return (
        f"<!doctype html><title>Page {number}</title><script>{words(18_000)}</script><body><nav>{links(250)}</nav>"
        f"<main><h1>Page {number} is {'void' if edited else 'valid'}</h1>{story}</main><aside>{links(60)}</aside>"
        f"<footer>{links(100)}</footer><script>nonce={nonce}</script></body>"
    )


def publish(sites, scenario):
    nonce = {"markup churn": 1, "tenth edited": 2}.get(scenario, 0)
    tag = {"ETag": '"1"'} if scenario in ("first run", "all 304") else {}
    edited = range(0, PAGES, 10) if scenario == "tenth edited" else ()
    return [sites[n // 3 % 10].serve(f"/p{n}", page(n, nonce, n in edited), **tag) for n in range(PAGES)]


def main() -> bool:
    if not shutil.which("urlwatch"):
        print("urlwatch is not on PATH (pip install urlwatch html2text, in an environment of its own)")
        return False
    held = []
    with folder() as project, hosts(10) as sites:
        project.env["HOME"] = str(project.root)
        urls = publish(sites, "first run")
        project.configure(*({"name": f"p{n}", "url": url} for n, url in enumerate(urls)))
        jobs = ({"url": url, "filter": [{"html2text": {"method": "pyhtml2text", "body_width": 0}}]} for url in urls)
        (project.root / "jobs.yaml").write_text(yaml.safe_dump_all(jobs))
        for scenario, goal in GOALS.items():
            publish(sites, scenario)
            ours = cost(project, "turbo", "once")
            theirs = cost(
                project, "urlwatch", "--urls", "jobs.yaml", "--config", "config.yaml", "--cache", "./cache.db"
            )
            assert ours.output.count("Changed on") == (PAGES // 10 if scenario == "tenth edited" else 0)
            held.append(
                at_least(
                    f"{scenario}: {theirs.seconds:.2f} s over {ours.seconds:.2f} s", theirs.seconds / ours.seconds, goal
                )
            )
            held.append(at_most(f"{scenario}: our memory over urlwatch's", ours.kilobytes / theirs.kilobytes, 1.5))
    return all(held)
