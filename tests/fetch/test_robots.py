import pytest

from turbo.fetch import robots

AGENT = "patchwork-turbo/1.0 (+https://example.com/contact)"
ALL = "User-agent: *\n"
CASES = {  # the file, a path, whether it may be read
    "empty": ("", "/p", True),
    "forbidden": (ALL + "Disallow: /p", "/page", False),
    "another path": (ALL + "Disallow: /p", "/q", True),
    "empty Disallow": (ALL + "Disallow:", "/p", True),
    "our group beats *": (ALL + "Disallow: /\nUser-agent: Patchwork-Turbo\nDisallow: /q", "/p", True),
    "our name with a version": ("User-agent: patchwork-turbo/1.0\nDisallow: /", "/p", False),
    "a word of the contact address": ("User-agent: example\nDisallow: /", "/p", True),
    "a prefix of our name": (ALL + "Disallow: /\nUser-agent: patchwork\nAllow: /", "/p", False),
    "the end of our name": ("User-agent: turbo\nDisallow: /", "/p", True),
    "several names for a group": ("User-agent: a\nUser-agent: patchwork-turbo\nDisallow: /", "/p", False),
    "groups are merged": (ALL + "Disallow: /a\nUser-agent: b\nDisallow: /\n" + ALL + "Disallow: /p", "/p", False),
    "byte order mark": ("\ufeff" + ALL + "Disallow: /", "/p", False),
    "bare carriage returns": ("User-agent: *\rDisallow: /p\r", "/p", False),
    "blank lines and unknown fields": (ALL + "\nColour: red\n\nDisallow: /p # note", "/p", False),
    "rules before any group": ("Disallow: /\n" + ALL + "Disallow: /q", "/p", True),
    "the longest rule wins": (ALL + "Allow: /p\nDisallow: /p/x", "/p/x", False),
    "Allow wins a tie": (ALL + "Disallow: /p\nAllow: /p", "/p", True),
    "letter case counts": (ALL + "Disallow: /P", "/p", True),
    "wildcard and anchor": (ALL + "Disallow: /*.pdf$", "/a/b.pdf", False),
    "past the anchor": (ALL + "Disallow: /*.pdf$", "/b.pdf?x", True),
    "query": (ALL + "Disallow: /*?sort=", "/p?sort=up", False),
    "non-ASCII": (ALL + "Disallow: /é", "/%C3%A9", False),
    "escaped letter": (ALL + "Disallow: /%62", "/b", False),
    "escaped slash": (ALL + "Disallow: /a%2Fb", "/a/b", True),
    "thirty wildcards": (ALL + "Disallow: /" + "*a" * 30 + "b", "/" + "a" * 500, True),
    "an allowed index.html opens its folder": (ALL + "Disallow: /\nAllow: /d/index.html", "/d/", True),
    "a web page": ("<html><body>Not found</body></html>", "/p", True),
}
DELAYS = {"2": 2, "0.5": 0.5, "86400": 60, "inf": 0, "-1": 0, "nan": 0, "soon": 0}


@pytest.mark.parametrize("text, path, allowed", CASES.values(), ids=CASES)
def test_rules_are_read_as_the_rfc_reads_them(text, path, allowed):
    assert robots.verdict(text, AGENT, f"https://example.com{path}").allowed == allowed


@pytest.mark.parametrize("written, delay", DELAYS.items())
def test_crawl_delay_is_capped(written, delay):
    assert robots.verdict(f"{ALL}Crawl-delay: {written}", AGENT, "https://example.com/").delay == delay


def test_a_long_file_is_cut_between_lines():
    start = f"{ALL}Disallow: /\n#".ljust(robots.MAX_SIZE - len("\nAllow: /"), "#")
    text = robots.text_of(f"{start}\nAllow: /public\n".encode())
    assert not robots.verdict(text, AGENT, "https://example.com/private").allowed


def test_a_name_behind_mozilla_is_still_ours():
    text = "User-agent: patchwork-turbo\nDisallow: /"
    assert robots.verdict(text, "Mozilla/5.0 (compatible; patchwork-turbo)", "http://a/b") == (False, 0)
