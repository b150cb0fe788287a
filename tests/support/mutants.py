"""Seeded damage to a good file. Most of it keeps the syntax whole, so that it reaches the code behind the parser."""

import copy
import io
import json
import re
import zipfile

from lxml import etree
from pypdf import PdfReader, PdfWriter, generic

WORDS = [
    "",
    " ",
    "0",
    "-1",
    "1.5",
    "1e999",
    "nan",
    "9" * 12,
    "9" * 5000,
    "²",
    "٣",
    "x" * 300,
    "a\nb",
    "../a",
    "[",
    "(",
    "*",
]
VALUES = [*WORDS, "\0", "\ud800", None, True, 0, -1, 1.5, 10**30, 1e308, float("nan"), [], [None], [[]], [""], [{}], {}]
VALUES += [{"a": None}, {"a": {}}, {"a": []}, {"": ""}]
SIGNS = [
    *"\0\n\r\t \"'\\,;:=#&<>[]{}()*!%@`|-./\u2028\ufeff",
    "\\ud800",
    "\\x00",
    "&#0;",
    "<!--",
    "]]>",
    "//",
    "/*",
    "---\n",
]
_TOKEN = re.compile(rb'"[^"\n]*"|\w+|\s+|.', re.S)


def of_bytes(chance, data):
    at, mutant = chance.randrange(len(data) + 1), bytearray(data)
    mutant[at : at + chance.choice((0, 1, 1, 2, 4, 30, len(data)))] = chance.choice(
        (b"", chance.randbytes(1), chance.randbytes(2), b"\xff" * 4, bytes(4))
    )
    return bytes(mutant)


def of_tokens(chance, data):
    tokens = _TOKEN.findall(data) or [b""]
    at, other = chance.randrange(len(tokens)), chance.randrange(len(tokens))
    alike = [one for one in tokens if one[:1].isalnum() == tokens[at][:1].isalnum() and not one.isspace()] or tokens
    word = chance.choice(WORDS + SIGNS).encode()
    odd = chance.choice(VALUES)
    new = chance.choice(([], [word], [word, tokens[at]], [json.dumps(odd).encode()], tokens[other : other + 8]))
    tokens[at : at + chance.choice((1, 1, 1, 3))] = chance.choice((new, [chance.choice(alike)]))
    return b"".join(tokens)


def of_value(chance, value, spared=()):
    """Of lists and dicts. The `spared` keys keep their values."""
    root = [copy.deepcopy(value)]
    places = list(_places(root, spared))
    (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
    if holder is not root and chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(other[other_key] if chance.random() < 0.2 else chance.choice(VALUES))
    return root[0]


def of_xml(chance, data):
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    elements = list(root.iter(etree.Element))
    one, other = chance.choice(elements), chance.choice(elements)
    labelled = chance.choice([element for element in elements if element.attrib] or [root])
    name = chance.choice([*labelled.attrib] or ["a"])
    match chance.randrange(7):
        case 0 if one is not root:
            one.getparent().remove(one)
        case 1:
            one.insert(0, copy.deepcopy(other))
        case 2:
            one.tag = other.tag
        case 3:
            one.text = chance.choice(WORDS)
        case 4:
            labelled.attrib.pop(name, None)
        case _:
            labelled.set(name, chance.choice([*WORDS, *other.attrib.values()]))
    return etree.tostring(root)


def of_zip(chance, data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    main = [name for name in parts if re.search(r"(document|content|sheet\d)\.xml$", name)]
    name = chance.choice(main if main and chance.random() < 0.5 else list(parts))
    parts[name] = None if chance.random() < 0.05 else of_file(chance, parts[name])
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            if part is not None:
                archive.writestr(zipfile.ZipInfo(name), part)
    return packed.getvalue()


def of_pdf(chance, data):
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(data)))
    objects = [one for one in writer._objects if one is not None]
    streams = [one for one in objects if isinstance(one, generic.StreamObject)]
    if streams and chance.random() < 0.5:
        stream = chance.choice(streams)
        stream.set_data(of_tokens(chance, stream.get_data()))
    else:
        holder, key = chance.choice(list(_places(objects))[len(objects) :])
        odd = chance.choice([b"null", b"0", b"-1", b"9999999999", b"0.5", b"[]", b"[0 0 0 0]", b"<<>>", b"/A", b"(a)"])
        linked = chance.choice(objects).indirect_reference
        holder[key] = linked if chance.random() < 0.3 else generic.read_object(io.BytesIO(odd + b" ]"), None)
    writer.write(packed := io.BytesIO())
    return packed.getvalue()


def of_file(chance, data):
    """One edit, at the level of the file's format where it still has one."""
    level = chance.random()
    try:
        if level < 0.9 and data.startswith((b"PK", b"%PDF")):
            return (of_zip if data.startswith(b"PK") else of_pdf)(chance, data)
        if level < 0.7 and data.startswith(b"<"):
            return of_xml(chance, data)
        if level < 0.7 and data.startswith((b"{", b"[")):
            return json.dumps(of_value(chance, json.loads(data))).encode()
    except Exception:  # an earlier edit broke it
        pass
    return (of_tokens if level < 0.9 else of_bytes)(chance, data)


def mutant(chance, data):
    for _ in range(chance.choice((1, 1, 2, 3))):
        data = of_file(chance, data)
    return data


def _places(holder, spared=()):
    keys = [key for key in holder if key not in spared] if isinstance(holder, dict) else range(len(holder))
    yield from ((holder, key) for key in keys)
    for key in keys:
        inner = dict.get(holder, key) if isinstance(holder, dict) else holder[key]  # pypdf's own would follow links
        if isinstance(inner, dict | list):
            yield from _places(inner, spared)
