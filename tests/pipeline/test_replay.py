import pytest

from tests.support.site import html


@pytest.mark.parametrize("paging", [{}, {"next": True}], ids=["one part", "parts"])
def test_a_release_that_masks_more_is_no_news(project, site, tmp_path, paging):
    url = site.serve("/", html("Your key is open&#43;sesame today."))
    project.configure({"url": url, "headers": {"X-Key": "${KEY}"}, **paging})
    (tmp_path / "sitecustomize.py").write_text(
        "from turbo.model import digests\nfrom turbo.syntax import secrets\n"
        "digests.CONVERTER_VERSION -= 1\nsecrets.mask = lambda text, *_: text\n"
    )
    project.env = {"KEY": "open+sesame", "PYTHONPATH": str(tmp_path)}
    project.turbo("once")
    assert "sesame" in project.page()["text"]
    del project.env["PYTHONPATH"]
    assert "sesame" not in project.turbo("once").stdout
    assert project.page()["text"] == "Your key is ${KEY} today.\n"
    assert [line["cause"] for line in project.journal()[1:]] == ["rules"]
    assert "sesame" not in str(project.journal()[1:])
