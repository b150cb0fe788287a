import pytest

from tests.support.imports import URL, imported, said
from turbo.syntax import secrets

SECRETS = {
    "a header": f"url: {URL}\nheaders: {{X-Whatever: hunter22}}",
    "a cookie": f"url: {URL}\ncookies: {{id: hunter22}}",
    "a password": "url: https://me:hunter22@example.com/",
    "a token as the user": "url: https://hunter22@example.com/",
    "a parameter": f"url: {URL}?page=2&apiKey=hunter22",
    "params": f"url: {URL}\nparams: {{access_token: hunter22}}",
    "an address as the name": f"name: {URL}?key=hunter22\nurl: {URL}?key=hunter22",
    "a referer": f"url: {URL}\nheaders: {{Referer: '{URL}?token=hunter22'}}",
    "an address in a parameter": f"url: {URL}?next=%2Fb%3Ftoken%3Dhunter22",
    "a browser's login": f"url: {URL}\nhttp_credentials: me:hunter22",
    "a form": f"url: {URL}\ndata: q=tea&password=hunter22",
    "JSON": f"url: {URL}\ndata_as_json: true\ndata: {{q: tea, auth: {{values: [hunter22]}}}}",
    "another body": f"url: {URL}\ndata: <a><password>hunter22</password></a>",
}


@pytest.mark.parametrize("job", SECRETS.values(), ids=SECRETS)
def test_secrets_become_variables(job):
    result = imported(job)
    names = secrets.names_in([repr(result.tracks)])
    assert "hunter22" not in repr(result)
    assert names and [note.split()[1] for _, note in result.notes] == names


@pytest.mark.parametrize("command", ["curl -u me:hunter22 x", "TOKEN=hunter22 ./report", "curl http://a:hunter22@b/"])
def test_a_command_with_a_secret_is_a_variable(command):
    result = imported(f"command: {command}")
    assert "hunter22" not in repr(result) and "set TURBO_SECRET_COMMAND_COMMAND" in said(result)


HOSTILE = [
    "params: {a: '${HOME}'}\nheaders: {Accept: '${HOME}', Secret-Access-Key: x}",
    "data: {a: '${HOME}'}",
    "data: {'${HOME}': a}",
    "data: '{\"${HOME}\": 1}'",
    "data: '[\"\\u0024{HOME}\"]'",
    "data: a ${HOME}\nheaders: {Content-Type: 'text/plain; a=${HOME}'}",
]


@pytest.mark.parametrize("lines", HOSTILE)
def test_a_foreign_file_cannot_name_our_variables(lines):
    (track,) = imported(f"name: aws\nurl: {URL}?a=${{HOME}}\n{lines}").tracks
    assert all(name.startswith("TURBO_SECRET_AWS_") for name in secrets.names_in([repr(track)]))


def test_present_tracks_keep_their_names_and_variables():
    present = f"tracks:\n- name: a\n  url: {URL}?key=${{TURBO_SECRET_A_2_KEY}}\n"
    result = imported(f"url: {URL}?key=x\n---\nname: A\nurl: {URL}b?key=y", present)
    assert result.tracks == [{"name": "a-2", "url": URL + "b?key=${TURBO_SECRET_A_2_KEY_2}"}]


def test_a_fragment_stays_only_as_a_route():
    result = imported(f"url: {URL}#1\n---\nurl: {URL}#2\n---\nnavigate: {URL}#/terms")
    assert [track["url"] for track in result.tracks] == [URL, URL, URL + "#/terms"]
