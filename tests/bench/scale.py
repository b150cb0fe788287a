"""Whether ten times the tracks, or the pages of a sitemap, cost ten times the time and little more memory."""

from tests.bench.measuring import at_most, cost, folder, hosts
from tests.support.site import html


def page(site, number):
    return site.serve(
        f"/docs/{number // 100}/page-{number}", html(f"Page {number}", "Nothing is promised."), ETag='"1"'
    )


def tracks(sites, count):
    return [{"name": f"t{number}", "url": page(sites[number % len(sites)], number)} for number in range(count)]


def sitemap(sites, count):
    listed = "".join(f"<url><loc>{page(sites[0], n)}</loc><lastmod>2026-01-01</lastmod></url>" for n in range(count))
    return [{"sitemap": sites[0].serve("/sitemap.xml", f"<urlset>{listed}</urlset>"), "max_pages": count}]


def runs(make, count):
    with folder() as project, hosts(10) as sites:
        project.configure(*make(sites, count))
        first, second = cost(project, "turbo", "once"), cost(project, "turbo", "once")
        assert (first.output.count("First seen"), second.output) == (count, "")
        return first, second


def main() -> bool:
    held = []
    for make, count in ((tracks, 1000), (sitemap, 5000)):
        for run, small, large in zip(("first", "second"), runs(make, count), runs(make, 10 * count), strict=True):
            what = f"{make.__name__}, {run} run, {10 * count:,} against {count:,}"
            held.append(
                at_most(f"{what}: {large.seconds:.1f} s over {small.seconds:.1f} s", large.seconds / small.seconds, 12)
            )
            held.append(at_most(f"{what}: KB for each one added", (large.kilobytes - small.kilobytes) / (9 * count), 5))
    return all(held)
