import pytest

from tests.support.pages import table
from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.system.errors import Wall

ERRORS = {
    "a bare error": ("d.json", '{"error": "rate limit exceeded"}'),
    "in Finnish": ("d.json", '{"error": "liikaa pyyntöjä", "retry_after": 30, "data": []}'),
    "GitHub": ("d.json", '{"message": "API rate limit exceeded for 192.0.2.1.", "documentation_url": "/rest"}'),
    "Stripe": ("d.json", '{"error": {"type": "invalid_request_error", "message": "No such price."}}'),
    "RFC 9457": ("d.json", '{"type": "about:blank", "title": "Out of credit", "status": 403, "instance": "/a"}'),
    "GraphQL": ("d.json", '{"data": {"plans": null}, "errors": [{"message": "Denied", "path": ["plans"]}]}'),
    "JSON-RPC": ("d.json", '{"jsonrpc": "2.0", "id": 1, "error": {"code": -32601, "message": "No method"}}'),
    "Slack": ("d.json", '{"ok": false, "error": "ratelimited"}'),
    "OAuth": ("d.json", '{"error": "invalid_token", "error_description": "Expired"}'),
    "JSend": ("d.json", '{"status": "error", "code": "keyMissing", "message": "Kein Schlüssel"}'),
    "a flag": ("d.json", '{"error": true, "reason": "Kein Schlüssel"}'),
    "with an advert": ("d.json", '{"error": "Rate limit reached", "upgrade": "/plans"}'),
    "Google": ("d.json", '{"status": "REQUEST_DENIED", "error_message": "Not allowed", "results": []}'),
    "Django": ("d.json", '{"detail": "Not found."}'),
    "wrapped": ("d.json", '{"meta": {"code": 429, "message": "Slow down"}}'),
    "S3": ("d.xml", "<?xml version='1.0'?><Error><Code>SlowDown</Code><Message>Less.</Message></Error>"),
    "SOAP": ("d.xml", '<s:Envelope xmlns:s="urn:s"><s:Body><s:Fault>'
        '<faultstring>Busy</faultstring></s:Fault></s:Body></s:Envelope>'),
    "an XML response": ("d.xml", '<response status="error"><message>Kein Schlüssel</message></response>'),
    "YAML": ("d.yaml", "error: rate limit exceeded\nretry_after: 30\n"),
    "a line for YAML": ("d.yaml", "Dienst nicht verfügbar"),
    "a line for CSV": ("d.csv", "Service temporarily unavailable\n"),
    "a line with a comma": ("d.csv", "Palvelu ei ole käytössä, yritä myöhemmin."),
    "an object for CSV": ("d.csv", '{"error": "quota"}'),
    "Envoy": ("d.txt", "no healthy upstream"),
    "Envoy's reset": ("d.txt", "upstream connect error or disconnect/reset before headers. reset reason: overflow"),
    "HAProxy": ("d.txt", "503 Service Unavailable\nNo server is available to handle this request."),
    "Cloudflare": ("d.txt", "error code: 1015"),
    "for a PDF": ("d.pdf", "Error: the file is being rebuilt"),
}  # fmt: skip
DATA = {
    "an empty error": ("d.json", '{"error": null, "message": "Welcome"}'),
    "an error beside data": ("d.json", '{"job": "backup", "error": "Connection refused"}'),
    "a margin of error": ("d.json", '{"error": 0.02}'),
    "a count": ("d.xml", "<result><errors>3</errors></result>"),
    "a state": ("d.json", '{"status": "degraded", "error": "slow disk"}'),
    "a build": ("d.json", '{"id": 7, "status": "failed", "message": "3 tests are red"}'),
    "a state alone": ("d.json", '{"status": "error"}'),
    "a message": ("d.json", '{"message": "Closed on Mondays", "code": 200}'),
    "a numbered note": ("d.json", '{"id": 404, "title": "Rye"}'),
    "partial GraphQL": ("d.json", '{"data": {"price": 4}, "errors": [{"message": "Denied"}]}'),
    "a report": ("d.json", '{"errors": [{"file": "a.py", "message": "Unused name"}]}'),
    "a catalogue": ("d.json", '{"errors": [' + ",".join(['{"code": 1, "message": "Bad"}'] * 9) + "]}"),
    "a log": ("d.json", '[{"error": "disk full"}]'),
    "translations": ("d.yaml", "error: Fehler\nsave: Speichern\n"),
    "a column of errors": ("d.csv", "error,count\nNot found,3\n"),
    "a table of errors": ("d.csv", "404 Not Found,3\n410 Gone,1\n"),
    "a header alone": ("d.csv", "product name,unit price\n"),
    "a short text": ("d.txt", "The shop is closed today."),
    "a value": ("d.txt", "Unavailable"),
    "a number": ("d.txt", "404"),
    "a text log": ("d.txt", "Error: disk full\nError: disk still full\n"),
    "a health check": ("health", '{"status": "error", "message": "The database is down"}'),
}


def units(name, text, home="https://example.com/", **fields):
    kind = "data" if name.endswith((".json", ".xml", ".yaml", ".csv")) else "url"
    return formats.convert(Body(text.encode(), home + name, "text/plain", **fields), kind).pages[0]["units"]


@pytest.mark.parametrize("name, text", **table(ERRORS))
def test_an_error_in_place_of_data_fails(name, text):
    with pytest.raises(Wall, match="sent an error"):
        units(name, text)


@pytest.mark.parametrize("name, text", **table(DATA))
def test_data_that_speaks_of_errors_is_read(name, text):
    assert units(name, text)


def test_the_message_quotes_the_error():
    with pytest.raises(Wall, match="No such price"):
        units(*ERRORS["Stripe"])


@pytest.mark.parametrize(
    "wish", [{"accepted": True}, {"rules": Rules(quiet=False)}, {"rules": Rules(select=("error",))}, {"home": "/srv/"}]
)
def test_an_error_is_read_if_the_user_wants_it(wish):
    assert units(*ERRORS["a bare error"], **wish)
