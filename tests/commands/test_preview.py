from tests.support.site import html

WITH_MENU = (
    "<!doctype html><title>Acme</title><div><a href=/>Home</a> <a href=/blog>Blog</a></div>"
    f"<div><h1>Terms</h1><p>{'You may cancel. ' * 12}<p>Notice is 30 days.</div>"
)


def test_check_says_what_it_found_and_writes_nothing(project, site):
    project.configure(
        {"name": "full", "url": site.serve("/full", html("word " * 30))},
        {"name": "thin", "url": site.serve("/thin", html("word " * 29))},
        {"name": "gone", "url": f"{site.url}/gone"},
    )
    done = project.turbo("check", status=1)
    assert done.stdout.splitlines() == [
        'full: 1 page, 30 words: "Terms"',
        'thin: 1 page, 29 words: "Terms"',
        "gone: 0 pages, 0 words, 1 failed",
    ]
    thin, gone = done.stderr.splitlines()
    assert ("thin: warning: only 29 words" in thin, "gone: HTTP 404" in gone) == (True, True)
    assert [path.name for path in project.root.iterdir()] == ["turbo.yaml"]


def test_check_reads_afresh_and_leaves_the_change_for_once(project, site):
    project.configure({"url": site.serve("/", html("Tea"), ETag='"1"')})
    project.turbo("once")
    assert "1 page" in project.turbo("check").stdout
    site.serve("/", html("Cake"))
    project.turbo("check", "t")
    assert "1 block changed" in project.turbo("once").stdout


def test_check_hints_at_a_key_and_at_fields_to_ignore(project):
    (project.root / "d.csv").write_text("town,service,day,etag\nEly,glass,Mon,1\nEly,paper,Mon,2\n")
    project.configure({"data": "./d.csv"})
    key, noise = project.turbo("check").stderr.splitlines()
    assert key.endswith("hint: rows share their town; try key: [town, service]")
    assert noise.endswith('try ignore: ["[*].etag"]')
    project.configure({"data": "./d.csv", "key": ["town", "service"], "ignore": ["[*].etag"]})
    assert project.turbo("check").stderr == ""


def test_check_shows_the_content_of_a_page_with_a_margin(project, site):
    url = site.serve("/", WITH_MENU)
    project.configure({"name": "a", "url": url}, {"name": "b", "url": url, "quiet": False})
    assert project.turbo("check", "a").stdout.splitlines()[1:] == [
        '  Content, where an edit is news: 3 blocks, "Terms" to "Notice is 30 days."',
        '  Margin, where it is minor: 1 block, such as "Home Blog"',
        "  To overrule that, name the content with select, or make every edit news with quiet: false.",
    ]
    assert len(project.turbo("check", "b").stdout.splitlines()) == 1


def test_add_shows_the_content_and_not_the_menu(project, site):
    lines = project.turbo("add", site.serve("/", WITH_MENU)).stdout.splitlines()
    assert lines[1:3] == ["  | Acme", "  | Terms"]
    assert 'Margin, where it is minor: 1 block, such as "Home Blog"' in lines


def test_check_suspects_no_script_behind_a_short_file(project, site):
    project.configure({"url": site.serve("/v.txt", "Version 2 is out.", content_type="text/plain")})
    assert project.turbo("check").stderr == ""
