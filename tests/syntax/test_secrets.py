import html
import json
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    "in numbered references": "&#65;b&#47;c&#x2B;d&#X3d;&#032;&#233;&#38;&#34;",
    "in named references": "Ab&sol;c&plus;d&equals; &eacute;&amp;&quot;",
    "in .NET's JSON": r"Ab/c\u002Bd= \u00E9\u0026\u0022",
    "in a script": r"Ab\x2fc\u{2b}d\x3D \xe9\&\"",
    "in small hex digits": "Ab%2fc%2bd%3d%20%c3%a9%26%22",
    "in Latin-1": 'Ab/c+d= \udce9&"',
    "in a query in Latin-1": "Ab%2Fc%2Bd%3D+%E9%26%22",
    "misread as Latin-1": r"Ab/c+d= \u00c3\u00a9&\"",
    "with its plus read as a space": 'Ab/c d= é&"',
    "in CSV": 'Ab/c+d= é&""',
    "in Base64": "QWIvYytkPSDDqSYi",
}
ESCAPERS = [
    quote,
    quote_plus,
    html.escape,
    lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    lambda text: "".join(f"&#{ord(character)};" for character in text),
]
CREDENTIALS = {
    "a bearer token": ("Bearer opensesame", "opensesame"),
    "another scheme": ("SSWS 00a1b2c3d4", "00a1b2c3d4"),
    "a cookie": ("lang=english; sid=a1b2c3d4e5==", "a1b2c3d4e5=="),
    "a login": ("me:a1b2c3d4e5", "a1b2c3d4e5"),
    "a key in an address": ("https://example.com/?key=a1b2c3d4e5&page=2", "a1b2c3d4e5"),
    "the password of a Basic header": ("Basic bWU6b3BlbnNlc2FtZQ==", "opensesame"),
    "a value with a line end": ("opensesame\n", "opensesame"),
}


@pytest.mark.parametrize("spelling", SPELLINGS.values(), ids=SPELLINGS)
def test_a_value_is_masked_however_it_is_spelled(monkeypatch, spelling):
    monkeypatch.setenv("KEY", SPELLINGS["as it is"])
    assert secrets.mask(f"<{spelling}>", ["KEY"]) == "<${KEY}>"


@given(st.text("aZ4/+ &%;#\\\"'<é€😀", min_size=6, max_size=12), st.lists(st.sampled_from(ESCAPERS), max_size=4))
def test_a_value_is_masked_under_layers_of_escapes(value, escapers):
    echo = value = f"k{value}k"
    for escape in escapers:
        echo = escape(echo)
    text = f"&amp;%20 ({echo}) \\u00e9 ({echo})"
    assert secrets.mask(text, [], {value: "KEY"}) == "&amp;%20 (${KEY}) \\u00e9 (${KEY})"


@given(st.lists(st.sampled_from([*"%&#;\\uUx{}0d8é\udce9\ud800", "d83d", "amp;", "\\u", "&#"])).map("".join))
def test_a_text_without_a_secret_stays_as_it_is(text):
    assert secrets.mask(text, [], {"opensesame": "KEY"}) == text


@pytest.mark.parametrize("value, echo", CREDENTIALS.values(), ids=CREDENTIALS)
def test_a_credential_inside_a_value_is_masked_alone(value, echo):
    assert secrets.mask(f"<{echo}>", [], {value: "KEY"}) == "<${KEY}>"


@pytest.mark.parametrize("value", ["lang=english; sid=a1b2c3d4e5", "plain english", "https://www2.example.com:8080/v1"])
def test_the_ordinary_words_of_a_value_stay(value):
    text = "Read it in english at http://www2.example.com:8080/v1/terms."
    assert secrets.mask(text, [], {value: "KEY"}) == text


@pytest.mark.parametrize("encode", [b64encode, urlsafe_b64encode])
@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_value_is_masked_at_any_offset_in_base64(encode, user):
    echo = encode(f"{user}:open???sesame>>>".encode()).decode()
    before, after = secrets.mask(echo, [], {"open???sesame>>>": "KEY"}).split("${KEY}")
    assert len(before) <= len(user) + 3 and len(after.rstrip("=")) <= 1


def test_a_value_of_backslashes_does_not_make_the_search_explode():
    text = "\\" * 200_000
    assert secrets.mask(text, [], {"\\" * 60 + "secret": "KEY"}) == text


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
