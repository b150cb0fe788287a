import pytest

from tests.support.pages import markdown, table

QUESTIONS = ["How much is it?", "Can I leave?", "Who sees my data?"]
FOLDED = {
    "a style": ('<div><div>{}</div><div style="visibility:hidden">An answer.</div></div>', "{}\n\nAn answer."),
    "terms and their values": ("<dl><dt>{} <i>+</i></dt><dd hidden>An answer.</dd></dl>", "{} +\n\nAn answer."),
    "a button": ('<div><button>{}</button><p style="display:none">An answer.</p></div>', "{}\n\nAn answer."),
}


@pytest.mark.parametrize("item, expected", **table(FOLDED))
def test_the_answers_in_a_list_of_questions_are_read(item, expected):
    assert markdown("".join(map(item.format, QUESTIONS))) == "\n\n".join(map(expected.format, QUESTIONS))


HIDDEN = {
    "after one question": ("<p>Was this helpful?</p><p hidden>Thank you</p>", 1),
    "after statements": ("<p>It is free.</p><p hidden>Thank you</p>", 3),
    "after a bare question mark": ("<p>Tax <b>?</b><i hidden>Thank you</i></p>", 3),
    "after hidden questions": ("<p>a</p><p hidden>Sure?</p><p hidden>Thank you</p>", 3),
    "a form": ("<p>Lost your password?</p><div hidden>Thank you<input></div>", 3),
    "a pop-up": ("<p>Need help?</p><div role=dialog hidden>Thank you</div>", 3),
}


@pytest.mark.parametrize("item, times", **table(HIDDEN))
def test_other_hidden_text_stays_hidden(item, times):
    assert "Thank you" not in markdown(item * times)
