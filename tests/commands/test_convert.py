from tests.support.project import records


def test_files_are_converted_directly_and_each_fails_alone(project):
    (project.root / "a.html").write_text("<p>Tea <time>now</time></p>")
    (project.root / "b.CSV").write_text("sku;price\nA1;10\n")
    (project.root / "c.json").write_text('{"a": ')
    done = project.run("turbo-convert", "a.html", "c.json", "missing.pdf", "b.CSV", "-ignore", "time", status=1)
    assert done.stdout == "Tea\n\n- [A1].price: 10\n"
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == ["c.json", "missing.pdf"]


def test_a_kind_can_be_named_and_records_asked_for(project):
    (project.root / "feed").write_text('<rss version="2.0"><channel><item><title>One</title></item></channel></rss>')
    source = records(project.run("turbo-convert", "--kind", "feed", "--json", "feed").stdout)[1]
    assert [page["title"] for page in source["pages"]] == ["One"]
