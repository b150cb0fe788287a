"""Each rule for operations, parameters, bodies, responses and security, forwards and backwards."""

import pytest

from tests.support.openapi import INTEGER, OK, STRING, api, breaks, content, post, texts, thing

GET = {"get": {"responses": OK}}
LIST = {"type": "array", "items": STRING}


def parameter(name="q", location="query", schema=STRING, **more):
    return {"name": name, "in": location, "schema": schema, **more}


def asking(*parameters):
    return post(parameters=parameters)


def answering(**response):
    return post(responses={"200": {"description": "ok", **response}})


def statuses(*codes):
    return post(responses={code: {"description": "x"} for code in codes})


def header(name="X-Left", schema=STRING, **more):
    return answering(headers={name: {"schema": schema, **more}})


def media(*names):
    return {"content": {name: {"schema": STRING} for name in names}}


def secured(*ways):
    return post(security=ways)


def by_key(**scheme):
    return secured({"key": []}) | {"components": {"securitySchemes": {"key": {"type": "apiKey", **scheme}}}}


def by_oauth(**flows):
    return by_key(type="oauth2", flows=flows) | secured({"key": ["read"]})


def flow(*scopes, url="/token"):
    return {"tokenUrl": url, "scopes": dict.fromkeys(scopes, "words")}


def calling(schema):
    return post(callbacks={"done": {"{$url}": {"post": {"requestBody": content(schema)}}}})


def by_id(name):
    return api({f"/v1.0/pets/{{{name}}}": {"parameters": [parameter(name, "path")], **GET}})


def hook(schema):
    return api({}, webhooks={"born": {"post": {"requestBody": content(schema), "responses": OK}}})


def swagger(*parameters, pet=STRING, response=None, **more):
    operation = {"parameters": parameters, "responses": {"200": {"description": "ok", **(response or {})}}}
    return {"swagger": "2.0", "paths": {"/pets": {"post": operation}}, "definitions": {"Pet": pet}, **more}


PET = {"schema": {"$ref": "#/definitions/Pet"}}
BODY = {"name": "pet", "in": "body", **PET}
FORM = {"name": "age", "in": "formData", "type": "integer"}
JSON, XML = "application/json", "application/xml"
MULTIPART = "multipart/form-data"

# Two documents, whether the way from the first to the second breaks, and whether the way back does.
RULES = {
    "an operation": (api({"/a": GET, "/b": GET}), api({"/a": GET}), True, False),
    "a method": (api({"/a": GET | {"put": {"responses": OK}}}), api({"/a": GET}), True, False),
    "a path that ends like a method": (api({"/a.get": GET, "/b": GET}), api({"/b": GET}), True, False),
    "a deprecated operation": (post(deprecated=True), api({}), True, False),
    "an alpha operation": (post(**{"x-stability-level": "alpha"}), api({}), False, False),
    "an operation becomes alpha": (post(), post(**{"x-stability-level": "alpha"}), True, False),
    "deprecation": (post(), post(deprecated=True), False, False),
    "an operation's id": (post(operationId="a"), post(operationId="b"), False, False),
    "a path parameter's name": (by_id("id"), by_id("petId"), False, False),
    "an optional parameter": (asking(), asking(parameter()), False, True),
    "a required parameter": (asking(), asking(parameter(required=True)), True, True),
    "a parameter becomes required": (asking(parameter()), asking(parameter(required=True)), True, False),
    "a parameter's location": (asking(parameter()), asking(parameter(location="cookie")), True, True),
    "a header's letter case": (asking(parameter("X-A", "header")), asking(parameter("x-a", "header")), False, False),
    "a parameter moves to its path": (
        asking(parameter()),
        api({"/pets": {"parameters": [parameter()], "post": {"responses": OK}}}),
        False,
        False,
    ),
    "a parameter of the path": (
        api({"/a": {"parameters": [parameter()], **GET}}),
        api({"/a": {"parameters": [parameter(required=True)], **GET}}),
        True,
        False,
    ),
    "a number in a query is text": (asking(parameter()), asking(parameter(schema=INTEGER)), True, False),
    "but not within an object": (
        asking(parameter(schema=thing(a=STRING))),
        asking(parameter(schema=thing(a=INTEGER))),
        True,
        True,
    ),
    "a value becomes a list": (asking(parameter(schema=INTEGER)), asking(parameter(schema=LIST)), False, True),
    "a list's style": (asking(parameter(schema=LIST)), asking(parameter(schema=LIST, explode=False)), True, True),
    "a string's style": (asking(parameter()), asking(parameter(explode=False)), False, False),
    "reserved characters": (asking(parameter(allowReserved=True)), asking(parameter()), True, False),
    "an optional body": (post(), post(requestBody=media(JSON)), False, True),
    "a required body": (post(), post(requestBody=media(JSON) | {"required": True}), True, True),
    "a body becomes required": (
        post(requestBody=media(JSON)),
        post(requestBody=media(JSON) | {"required": True}),
        True,
        False,
    ),
    "a request's media type": (post(requestBody=media(JSON, XML)), post(requestBody=media(JSON)), True, False),
    "a range of them": (post(requestBody=media("image/*")), post(requestBody=media("image/png")), True, False),
    "a response's media type": (answering(**media(JSON, "application/vnd.a.b")), answering(**media(JSON)), True, False),
    "a kind of JSON": (answering(**media("application/problem+json")), answering(**media(JSON)), True, False),
    "a charset": (answering(**media("text/csv; charset=utf-8")), answering(**media("text/csv")), True, False),
    "a number in XML is text": (answering(**content(INTEGER, XML)), answering(**content(STRING, XML)), True, False),
    "a success": (statuses("200", "201"), statuses("200"), True, False),
    "an error": (statuses("200", "404", "default"), statuses("200"), False, False),
    "an optional header": (header(), answering(), False, False),
    "a required header": (header(required=True), answering(), True, False),
    "a header becomes optional": (header(required=True), header(), True, False),
    "a header's type": (header(schema=INTEGER), header("x-left"), True, False),
    "credentials": (post(), secured({"key": []}), True, False),
    "credentials for all": (post(), post() | {"security": [{"key": []}]}, True, False),
    "but not for this one": (secured(), secured() | {"security": [{"key": []}]}, False, False),
    "optional credentials": (post(), secured({}, {"key": []}), False, False),
    "another way in": (secured({"a": []}, {"b.c": []}), secured({"b.c": []}), True, False),
    "a second scheme": (secured({"a": []}), secured({"a": [], "b": []}), True, False),
    "a scope": (secured({"a": ["read"]}), secured({"a": ["read", "write"]}), True, False),
    "a key's name": (by_key(name="a"), by_key(name="b"), True, True),
    "a query key's letter case": (by_key(name="a", **{"in": "query"}), by_key(name="A", **{"in": "query"}), True, True),
    "a header key's": (by_key(name="a", **{"in": "header"}), by_key(name="A", **{"in": "header"}), False, False),
    "a flow": (by_oauth(password=flow(), implicit=flow()), by_oauth(password=flow()), True, False),
    "a flow's address": (by_oauth(password=flow()), by_oauth(password=flow(url="/t")), True, True),
    "a scope that is needed": (by_oauth(password=flow("read")), by_oauth(password=flow()), True, False),
    "a scope that is not": (by_oauth(password=flow("write")), by_oauth(password=flow()), False, False),
    "2: a flow": (by_key(flow="implicit"), by_key(flow="password"), True, True),
    "a flow from 2 to 3": (by_key(flow="application"), by_key(flows={"clientCredentials": {}}), False, False),
    "an empty value": (asking(parameter(allowEmptyValue=True)), asking(parameter()), True, False),
    "an enum in a query is text": (
        asking(parameter(schema={"enum": [1]})),
        asking(parameter(schema={"enum": ["1"]})),
        False,
        False,
    ),
    "a parameter as JSON": (asking(parameter()), asking({"name": "q", "in": "query", **media(JSON)}), True, True),
    "a parameter in another file": (asking(), asking({"$ref": "a.yaml"}), True, True),
    "a body in another file": (post(), post(requestBody={"$ref": "a.yaml"}), True, True),
    "a response in another file": (answering(), answering(**{"$ref": "a.yaml"}), True, True),
    "a path in another file": (api({"/a": {"$ref": "a.yaml"}, "/b": GET}), api({"/b": GET}), True, False),
    "a new callback": (post(), calling(STRING), False, True),
    "within a callback": (calling(STRING), calling(INTEGER), True, True),
    "an encoding": (
        post(requestBody={"content": {MULTIPART: {"encoding": {"a": {"contentType": JSON}}}}}),
        post(requestBody={"content": {MULTIPART: {"encoding": {"a": {"contentType": XML}}}}}),
        True,
        True,
    ),
    "2: consumes for a form": (swagger(FORM), swagger(FORM, consumes=[MULTIPART]), True, True),
    "a webhook's request is received": (hook(thing("a", a=STRING)), hook(thing(a=STRING)), True, False),
    "2: a body": (swagger(BODY, pet=thing(a=STRING)), swagger(BODY, pet=thing("a", a=STRING)), True, False),
    "2: a response": (swagger(response=PET, pet=INTEGER), swagger(response=PET, pet={"type": "number"}), True, False),
    "2: a form": (swagger(FORM), swagger(FORM | {"maximum": 9}), True, False),
    "2: consumes": (swagger(BODY, consumes=[JSON, XML]), swagger(BODY, consumes=[XML]), True, False),
    "2: produces": (swagger(response=PET, produces=[JSON, XML]), swagger(response=PET), True, False),
    "from 2 to 3": (swagger(BODY, {"name": "q", "in": "query", **STRING}), asking(parameter()), True, False),
    "from 2 to 3 faithfully": (swagger(BODY), post(requestBody=media(JSON)), False, False),
}


@pytest.mark.parametrize("one, other, forwards, backwards", RULES.values(), ids=RULES)
def test_rule(one, other, forwards, backwards):
    assert (breaks(one, other), breaks(other, one)) == (forwards, backwards)


SHARED = {"components": {"parameters": {"Page": parameter("page")}}}
WORDS = {
    "a parameter": (asking(parameter("a"), parameter()), asking(parameter()), "no longer takes query parameter a"),
    "one by reference, which shifts the others": (
        asking(parameter("a"), parameter()) | SHARED,
        asking({"$ref": "#/components/parameters/Page"}, parameter("a"), parameter()) | SHARED,
        "now takes query parameter page",
    ),
    "stability": (post(), post(**{"x-stability-level": "draft"}), "is now draft"),
    "a status": (statuses("200", "201"), statuses("200"), "no longer returns status 201"),
    "a header": (header(required=True), header(), "may now omit header X-Left"),
    "a media type": (post(requestBody=media(JSON, XML)), post(requestBody=media(JSON)), f"no longer takes {XML}"),
    "security": (post(), secured({"oauth": ["read"]}), "changed security none → oauth (read)"),
}


@pytest.mark.parametrize("old, new, words", WORDS.values(), ids=WORDS)
def test_a_change_is_one_item(old, new, words):
    assert texts(old, new) == [f"POST /pets {words}"]


def test_a_renamed_path_parameter_is_not_told_field_by_field():
    assert texts(by_id("id"), by_id("petId")) == [
        "GET /v1.0/pets/{petId} was GET /v1.0/pets/{id}",
        "GET /v1.0/pets/{petId} now has path parameter petId in place of id",
    ]
