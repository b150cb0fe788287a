import json
import re

import pytest

from tests.support.addresses import terms
from tests.support.site import Answer, html


def test_mail_keeps_tracked_text_as_text(project, site, mailbox):
    url = site.serve("/terms", html("Plain"))
    project.configure({"url": url}, notify=[mailbox.to, mailbox.to + "&format=text"])
    project.turbo("once")
    site.serve("/terms", html("Café &lt;img src=x&gt;", title="Hi&#13;&#10;Bcc: x@example.com <b>"))
    project.turbo("once")
    assert [(mail["Subject"], mail["Bcc"]) for mail in mailbox] == [("turbo: 1 change in t", None)] * 2
    plain, rich = sorted(mailbox, key=lambda mail: mail.is_multipart())
    assert "Café <img src=x>" in plain.get_content()
    markup = rich.get_body(["html"]).get_content()
    assert "&lt;img" in markup and "<img" not in markup and "<b>" not in markup


def test_a_refused_recipient_makes_nobody_get_a_message_twice_and_catches_up(project, site, mailbox):
    project.configure({"url": terms(site, 30)}, notify=[mailbox.to + ",gone@example.com"])
    project.turbo("once")
    mailbox.refused = ["gone@example.com"]
    for days in (14, 7):
        terms(site, days)
        assert "the mail server refused a recipient" in project.turbo("once", status=1).stderr
        project.turbo("notify", status=1)
    assert mailbox.subjects("reader") == ["turbo: 1 change in t"] * 2
    (place,) = (project.state / "notify").iterdir()
    assert json.loads(place.read_text())["revision"] == 1 and "example" not in place.read_text()
    mailbox.refused = ["reader@example.com"]
    terms(site, 3)
    project.turbo("once", status=1)
    assert json.loads(place.read_text())["revision"] == 3
    mailbox.refused = []
    project.turbo("notify")
    assert mailbox.subjects("reader") == ["turbo: 1 change in t"] * 3
    assert mailbox.subjects("gone") == ["turbo: 3 changes in t"] and not json.loads(place.read_text())["ahead"]


def test_a_refused_copy_repeats_no_mail(project, site, mailbox):
    project.configure({"url": terms(site, 30)}, notify=[mailbox.to + "&cc=gone@example.com"])
    project.turbo("once")
    mailbox.refused = ["gone@example.com"]
    terms(site, 7)
    assert "refused a recipient" in project.turbo("once").stderr
    assert not project.turbo("notify").stdout and len(mailbox) == 1


def test_mail_has_the_coloured_edit_beside_the_text(project, site, mailbox):
    url = terms(site, 30)
    project.configure({"url": url}, notify=[mailbox.to])
    project.turbo("once")
    terms(site, "7\u202e")
    said = project.turbo("once").stdout
    (mail,), line = mailbox, project.journal()[-1]
    plain, rich = (mail.get_body([kind]).get_content() for kind in ("plain", "html"))
    edit = ["- Give notice 30 days ahead.", "+ Give notice 7 days ahead."]
    assert plain.splitlines() == ["t.md: Terms", line["note"], line["detail"].replace("\u202e", ""), url, *edit]
    assert re.findall(r'<(del|ins) style="background-color[^>]*>(.*?)<', rich) == [("del", "30"), ("ins", "7")]
    assert f'<a href="{url}">' in rich and "\u202e" not in said + rich


def edit_many_pages(project, site, address, word):
    tracks = [{"name": f"t{n}", "url": site.serve(f"/{n}", html(f"{word * 9} {n} old"))} for n in range(60)]
    project.configure(*tracks, notify=[address])
    project.turbo("once")
    for n in range(60):
        site.serve(f"/{n}", html(f"{word * 9} {n} {word}{n}", title=word * 20))
    project.turbo("once")


@pytest.mark.parametrize("word", ["word ", "слово ", "言葉 "])
def test_ntfy_gets_a_message_within_its_bytes(project, site, other_site, word):
    other_site.serve("/")
    edit_many_pages(project, site, f"ntfy://{other_site.host}/topic?mode=private", word)
    (request,) = other_site.requests
    text = json.loads(request.body)["message"]
    assert 2500 < len(text.encode()) <= 4096 and "more changes" in text


def test_a_refused_message_is_sent_shorter(project, site, hook):
    hook.site.answers[hook.path] = lambda handler: Answer(status=413 if len(handler.asked.body) > 2000 else 200)
    edit_many_pages(project, site, hook.to, "word ")
    (message,) = hook.got()
    assert message["title"].startswith("turbo: 60 changes") and "more changes" in message["message"]
