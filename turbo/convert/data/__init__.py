"""Data files as pages of one line per field."""

from turbo.convert.body import Body
from turbo.convert.data.detect import format_of, recognise, text_of
from turbo.convert.data.flatten import flatten
from turbo.convert.data.json import read_json
from turbo.convert.data.page import FieldPage
from turbo.convert.data.tree import Node, too_deep
from turbo.convert.data.values import LITERAL, YAML_LITERAL
from turbo.model.pages import Page

__all__ = ["FORMATS", "convert", "format_of", "recognise"]

FORMATS = ("json", "yaml", "csv", "xlsx", "toml", "xml")
_LITERALS = {"json": LITERAL, "toml": LITERAL, "yaml": YAML_LITERAL}


def convert(body: Body, format: str) -> Page:
    page = FieldPage(len(body.data))
    try:
        lists = flatten(read(body, format), body.rules, _LITERALS.get(format), page.add)
    except RecursionError:
        raise too_deep() from None
    return page.finish(lists)


def is_json_lines(body: Body) -> bool:
    return body.suffix in (".jsonl", ".ndjson") or "ndjson" in body.media_type


def read(body: Body, format: str) -> Node:
    match format:
        case "json":
            return read_json(text_of(body), lines=is_json_lines(body))
        case "yaml":
            from turbo.convert.data.yaml import read_yaml

            return read_yaml(text_of(body))
        case "csv":
            from turbo.convert.data.csv import read_csv

            return read_csv(text_of(body))
        case "xlsx":
            from turbo.convert.data.xlsx import read_xlsx

            return read_xlsx(body.data)
        case "toml":
            from turbo.convert.data.toml import read_toml

            return read_toml(text_of(body))
        case "xml":
            from turbo.convert.data.xml import read_xml

            return read_xml(text_of(body), body.rules.key)
    raise ValueError(f"{format!r} is not a data format")
