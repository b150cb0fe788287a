"""Formulas as one line of text, such as `∑_(i=1)^n (a+b)/2`: Word's own markup, and the MathML of ODT and the web."""

import re

from lxml import etree

from turbo.syntax.xmltree import local_name

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

_LOWER_HALF = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_\uf8e5αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_UPPER_HALF = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…\uf8e6\uf8e7↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
SYMBOL_FONT = dict(enumerate(_LOWER_HALF, 32)) | dict(enumerate(_UPPER_HALF, 161))  # the sign that it has at each code

_ONE_TERM = re.compile(r"[\d.,]+|.?|\([^()]*\)")
_UNSEEN = ("del", "moveFrom", "annotation", "annotation-xml")
# The sign before each argument that is set off from its base.
_WORD_ARGUMENTS = {"num": "", "den": "/", "sub": "_", "sup": "^"}
_MATHML_ARGUMENTS = {
    "mfrac": "/",
    "msub": "_",
    "munder": "_",
    "msup": "^",
    "mover": "^",
    "msubsup": "_^",
    "munderover": "_^",
}


def from_word(element: etree._Element) -> str:
    """Return the text of a formula, or of a part of one. Its operators and brackets are properties, with defaults."""
    name = local_name(element)
    if name == "t":
        return element.text or ""
    parts = [from_word(child) for child in element if _is_content(child)]
    text = "".join(parts)

    def sign(setting: str, default: str) -> str:
        found = element.find(f"{MATH}{name}Pr/{MATH}{setting}")
        return default if found is None else found.get(MATH + "val", "")

    match name:
        case "num" | "den" | "sub" | "sup" if text:
            return _WORD_ARGUMENTS[name] + _grouped(text)
        case "f" if sign("type", "") == "noBar":
            return "¦".join(part.removeprefix("/") for part in parts)
        case "nary":
            return f"{sign('chr', '∫')}{''.join(parts[:-1])} {''.join(parts[-1:])}"
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(parts) + sign("endChr", ")")
        case "rad":
            return _root("".join(parts[:-1]), "".join(parts[-1:]))
        case "acc":
            return _grouped(text) + sign("chr", "\u0302")
        case "bar":
            return _grouped(text) + ("\u0305" if sign("pos", "bot") == "top" else "\u0332")
        case "groupChr":
            return sign("chr", "⏟") + _grouped(text)
        case "limLow" | "limUpp":
            return ("_" if name == "limLow" else "^").join(parts[:1] + [_grouped(part) for part in parts[1:]])
        case "sSub" | "sSup" | "sSubSup" if parts:
            return (parts[0] if parts[0].isalpha() else _grouped(parts[0])) + "".join(parts[1:])
    return {"func": " ", "mr": ", ", "m": "; ", "eqArr": "; ", "oMathPara": "; "}.get(name, "").join(parts)


def from_mathml(element: etree._Element) -> str:
    name = local_name(element)
    parts = [from_mathml(child) for child in element if _is_content(child)]
    if not parts or name == "mtext":  # on a web page, that may hold HTML
        return "".join(map(str, element.itertext())).strip()
    if name in _MATHML_ARGUMENTS:
        signs = ["", *_MATHML_ARGUMENTS[name]]
        return "".join(sign + _grouped(part) for sign, part in zip(signs, parts, strict=False))
    match name:
        case "msqrt":
            return _root("", "".join(parts))
        case "mroot":
            return _root("".join(parts[1:]), parts[0])
        case "mfenced":
            return element.get("open", "(") + element.get("separators", ",")[:1].join(parts) + element.get("close", ")")
    return {"mtr": ", ", "mtable": "; "}.get(name, "").join(parts)


def _is_content(element: etree._Element) -> bool:
    return local_name(element) not in _UNSEEN and not local_name(element).endswith("Pr")


def _grouped(text: str) -> str:
    """Put brackets round more than one term, so that `(a+b)/2` differs from `a+b/2`."""
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _root(degree: str, radicand: str) -> str:
    return f"√[{degree}]{_grouped(radicand)}" if degree else f"√{_grouped(radicand)}"
