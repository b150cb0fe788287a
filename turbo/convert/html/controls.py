"""Form controls. Most are dropped, but some say what the page says: a buy button, a check box, a question, a price."""

import re

from lxml import etree

from turbo.convert.html import substance
from turbo.convert.html.parser import empty, writable
from turbo.syntax import money

TAGS = ("button", "input", "select", "textarea")
BOXES = ("[ ]", "[x]")

_BUYING = r"""(?ix)
    add\ to\ (?:my\ |shopping\ )?(?:cart|bag|basket|trolley) | buy\ (?:it\ )?now | pre-?order
    | in\ den\ \w*(?:korb|wagen) | jetzt\ kaufen | ajouter\ au\ panier | aggiungi\ al\ carrello
    | (?:añadir|agregar)\ a(?:l|\ la)\ (?:carr|cesta|bolsa) | adicionar\ (?:ao|à)\ (?:carrinho|cesto|sacola) | comprar\b
    | in\ (?:de\ |het\ )?winkel(?:wagen|mand) | i\ (?:varu|kund|handle|indkøbs)?(?:korg|vagn|kurv) | ostoskoriin
    | do\ koszyka | do\ košíku | kosárba | sepete\ ekle | в\ корзину | купить | купити
    | カートに(?:入れる|追加) | 加入购物车 | 加入購物車 | 立即购买 | 장바구니\ 담기
"""
SOLD_OUT = r"""(?ix)
    sold\ out | out\ of\ stock | (?:currently\ )?unavailable | ausverkauft | nicht\ (?:verfügbar|lieferbar) | épuisé
    | rupture\ de\ stock | indisponible | agotado | esaurito | esgotado | uitverkocht | niedostępny | slutsåld
    | нет\ в\ наличии | 売り切れ | 在庫切れ | 已售罄 | 缺货 | 품절
"""
_BUYING_NAME = r"(?i)add[-_]?to[-_]?(?:cart|bag|basket)|(?:cart|basket)[-_/]add|buy[-_]?(?:now|button)"
_LABELLED = ("h1", "h2", "h3", "h4", "th", "dt")  # a button inside one of these holds its text
_LONGEST_LABEL = 50  # bytes; a button with more text is a card or a question


def settle(root: etree._Element, questions: set[etree._Element]) -> None:
    """Turn the controls that say something into text, and drop the others. `questions` open a panel of text."""
    for control in list(root.iterdescendants(*TAGS)):
        kind = control.get("type", "").lower()
        if control in questions:
            control.tag = "div" if control.get("role") == "tab" else "span"
        elif control.tag == "input" and kind == "checkbox":
            _show_state(control)
        elif control.tag == "select" and money.first(" | ".join(control.itertext())):
            control.tag = "div"  # the prices of a product's variants may stand nowhere else
        elif control.tag != "button" and kind not in ("submit", "button", "image"):
            empty(control)
        elif _is_buy_button(control, label := _label(control)):
            empty(control)
            control.tag, control.text = "div", writable(label)
            control.set(substance.BUY_BUTTON, "")
        elif next(control.iterancestors(*_LABELLED), None) is None:
            if substance.size(control) > _LONGEST_LABEL or money.first(label):
                control.tag = "div"
            else:
                empty(control)


def says_sold_out(line: str) -> bool:
    """Whether a line says that the product is sold out, and nothing else."""
    return len(line) < _LONGEST_LABEL and re.fullmatch(SOLD_OUT, line.rstrip(".!")) is not None


def _label(button: etree._Element) -> str:
    if button.tag == "input":
        return button.get("value") or button.get("alt", "")
    return " ".join(" ".join(button.itertext()).split())


def _is_buy_button(button: etree._Element, label: str) -> bool:
    if not label:
        return False
    if re.search(_BUYING, label) or re.match(SOLD_OUT, label):
        return True
    names = f"{button.get('id', '')} {button.get('class', '')} {button.get('name', '')}"
    form = next(button.iterancestors("form"), None) if button.get("type", "submit") == "submit" else None
    return len(label) > 2 and bool(re.search(_BUYING_NAME, names if form is None else names + form.get("action", "")))


def _show_state(box: etree._Element) -> None:
    """Write a check box as a task list does."""
    is_ticked = box.get("checked") is not None
    empty(box)
    box.tag, box.text = "span", f"{BOXES[is_ticked]} "
    box.set(substance.CHECK_BOX, "ticked" if is_ticked else "")
