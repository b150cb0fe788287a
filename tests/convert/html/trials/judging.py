"""Running a trial on a page in which its places are marked."""

from tests.convert.html.trials import FIRST, SECOND, consent, links, markup, times
from tests.support.pages import URL
from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.system.errors import Failure

TEXT, END = "<!--text-->", "<!--end-->"
RULES = {
    "consent banners": consent.TRIALS,
    "parameters": links.PARAMETERS,
    "protected e-mail": links.MAIL,
    "lazy images": links.IMAGES,
    "relative times": times.RELATIVE,
    "the present": times.PRESENT,
    "markup": markup.TRIALS,
}


def editions(trial, page):
    if trial.place == "page":
        return trial.before, trial.after
    mark = END if trial.place == "end" else TEXT
    return page.replace(mark, trial.before), page.replace(mark, trial.after)


def read(markup, time=FIRST):
    """None where the last version would be kept."""
    try:
        page = formats.convert(Body(markup.encode(), URL, "text/html; charset=utf-8", Rules(), time), "url").pages[0]
    except Failure:
        return None
    return {"title": page["title"], "text": page["text"]}


def is_right(trial, page):
    before, after = editions(trial, page)
    old, new = read(before), read(after, SECOND)
    return old is not None and new is not None and (old != new) == trial.alerts
