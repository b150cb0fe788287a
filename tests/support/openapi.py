"""Small OpenAPI documents, compared the way a run compares them: as the units of their pages."""

import json
from functools import lru_cache

from turbo.compare.data import compare
from turbo.convert.body import Body, Rules
from turbo.convert.data import convert

OK = {"200": {"description": "ok"}}
STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def units(document, **rules):
    return _converted(json.dumps(document), Rules(**rules))


@lru_cache
def _converted(text, rules):
    return convert(Body(text.encode(), rules=rules), "json")["units"]


def items(old, new, **rules):
    return list(compare(units(old, **rules), units(new, **rules)).changes())


def texts(old, new, **rules):
    return [item.text for item in items(old, new, **rules)]


def summary(old, new, **rules):
    return compare(units(old, **rules), units(new, **rules)).summary()


def breaks(old, new):
    found = items(old, new)
    assert found, "every change is told"
    return any(item.breaking for item in found)


def api(paths, schemas=None, **more):
    components = {"components": {"schemas": schemas}} if schemas else {}
    return {"openapi": "3.1.0", "info": {"title": "Pets", "version": "1"}, "paths": paths, **components, **more}


def post(schemas=None, **operation):
    return api({"/pets": {"post": {"responses": OK, **operation}}}, schemas)


def content(schema, media_type="application/json"):
    return {"content": {media_type: {"schema": schema}}}


def taking(schema, schemas=None):
    return post(schemas, requestBody=content(schema))


def returning(schema, schemas=None):
    return post(schemas, responses={"200": {"description": "ok", **content(schema)}})


def thing(*required, **properties):
    return {"type": "object", "properties": properties, **({"required": required} if required else {})}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}
