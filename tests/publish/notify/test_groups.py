from tests.support.site import html


def test_pages_that_are_told_together_share_all_that_is_said(project, site, hook):
    pages = {
        "a": ("Refunds", "Call {} today."),
        "b": ("Delivery", "Call {} today."),
        "c": ("Notice", "It takes {} days."),
        "d": ("Notice", "It takes {} days."),
        "e": ("Notice", "It takes {} weeks."),
    }
    project.configure(*({"name": name, "url": f"{site.url}/{name}"} for name in pages), notify=[hook.to])
    for number in (30, 7):
        for name, (heading, text) in pages.items():
            site.serve(f"/{name}", html(f"<h2>{heading}</h2>", text.format(number)))
        project.turbo("once")
    paragraphs = [part.splitlines() for part in hook.got()[0]["message"].split("\n\n")]
    assert {lines[2]: lines[0].partition(": ")[0] for lines in paragraphs} == {
        '"30 today" → "7 today"': "2 pages",
        'Notice: "30 days" → "7 days"': "2 pages",
        'Notice: "30 weeks" → "7 weeks"': "e.md",
    }


def test_mail_names_the_page_whose_words_stand_around_a_shared_edit(project, site, mailbox):
    pages = {"a": "For refunds, call {} today.", "b": "For delivery, call {} today."}
    project.configure(*({"name": name, "url": f"{site.url}/{name}"} for name in pages), notify=[mailbox.to])
    for number in (30, 7):
        for name, text in pages.items():
            site.serve(f"/{name}", html(text.format(number)))
        project.turbo("once")
    (mail,) = mailbox
    head, *_, label, old, new = mail.get_body(["plain"]).get_content().splitlines()
    assert head.startswith("2 pages: ")
    assert [label, old, new] in [
        [f"In {name}.md:", f"- {text.format(30)}", f"+ {text.format(7)}"] for name, text in pages.items()
    ]
