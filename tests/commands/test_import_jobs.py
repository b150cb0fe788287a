from tests.support.site import html


def test_jobs_are_imported_once_and_run(project, site):
    url = site.serve("/terms", html("<div id='terms'>Cancel any time.<i class='ad'>Buy!</i></div>", "Footer"))
    (project.root / "urls.yaml").write_text(
        f"name: Terms\nurl: {url}\nheaders: {{X-Key: hunter22}}\n"
        "filter: [{css: {selector: '#terms', exclude: .ad}}, html2text]\n---\ncommand: touch ran\n"
    )
    (project.root / "urlwatch.yaml").write_text("job_defaults: {url: {headers: {Accept-Language: pt}}}")
    printed = project.turbo("import", "urls.yaml")
    assert "job 2: not imported: it runs a command" in printed.stderr
    assert "hunter22" not in printed.stdout + printed.stderr and not (project.root / "turbo.yaml").exists()

    assert "Added 1 track" in project.turbo("import", "urls.yaml", "--write").stdout
    assert "Added 0 tracks" in project.turbo("import", "urls.yaml", "--write").stdout
    assert (project.root / "turbo.yaml").read_text() == printed.stdout

    (project.root / "turbo.yaml").write_text("host_gap: 0s\n" + printed.stdout)
    project.env["TURBO_SECRET_TERMS_X_KEY"] = "hunter22"
    project.turbo("once")
    assert project.page("terms.md")["text"] == "Cancel any time.\n"
    assert {"x-key": "hunter22", "accept-language": "pt"}.items() <= site.requests[-1].headers.items()
    assert not (project.root / "ran").exists()


def test_standard_input_and_bad_files(project):
    assert "url: https://example.com/a" in project.turbo("import", "-", input="https://example.com/a\n").stdout
    assert "holds no jobs" in project.turbo("import", "-", input="Dear diary", status=2).stderr
    assert "No such file" in project.turbo("import", "none.yaml", status=2).stderr
