import pytest

from turbo.syntax import secrets
from turbo.system.errors import Failure

SPELLINGS = {
    "as it is": 'Ab/c+d= é&"',
    "in a query": "Ab%2Fc%2Bd%3D%20%C3%A9%26%22",
    "in a form": "Ab%2Fc%2Bd%3D+%C3%A9%26%22",
    "as requests sends it": "Ab/c+d=%20%C3%A9&%22",
    "in JSON": 'Ab/c+d= \\u00e9&\\"',
    "in PHP's JSON": 'Ab\\/c+d= \\u00e9&\\"',
    "in HTML": "Ab/c+d= é&amp;&quot;",
    "in lower case": 'ab/c+d= é&"',
}


@pytest.mark.parametrize("spelling", SPELLINGS.values(), ids=SPELLINGS)
def test_a_value_is_masked_however_it_is_spelled(monkeypatch, spelling):
    monkeypatch.setenv("KEY", SPELLINGS["as it is"])
    assert secrets.mask(f"<{spelling}>", ["KEY"]) == "<${KEY}>"


def test_a_value_that_holds_another_is_masked_whole(monkeypatch):
    monkeypatch.setenv("USER_ID", "account")
    monkeypatch.setenv("KEY", "account-s3cret")
    assert secrets.mask("account account-s3cret", ["USER_ID", "KEY"]) == "${USER_ID} ${KEY}"


def test_a_short_value_does_not_garble_text(monkeypatch):
    monkeypatch.setenv("PAGE", "1")
    assert secrets.mask("10 of 21", ["PAGE"]) == "10 of 21"


def test_only_braced_names_are_expanded_and_only_once(monkeypatch):
    monkeypatch.setenv("A", r"${B}\1")
    assert secrets.names_in(["${A} $B ${1}"]) == ["A"]
    assert secrets.expand("${A} $B ${1}") == r"${B}\1 $B ${1}"


def test_an_empty_variable_is_a_failure_with_its_name(monkeypatch):
    monkeypatch.setenv("KEY", "")
    with pytest.raises(Failure, match="KEY is not set"):
        secrets.expand("${KEY}")


def test_a_value_is_quoted_in_a_login_only(monkeypatch):
    monkeypatch.setenv("KEY", "a/b#c")
    assert secrets.expand_address("http://me:${KEY}@example.com/${KEY}") == "http://me:a%2Fb%23c@example.com/a/b#c"
