"""What buttons and labels say about an offer: that it can be bought, or is sold out."""

import re

from turbo.convert.blocks import Attributes
from turbo.convert.html import parser
from turbo.convert.html.parser import Node

BOXES = ("[ ]", "[x]")  # a check box is written as a task list does
LONGEST_LABEL = 50  # bytes; a button with more text is a card or a question

_BUYING = r"""(?ix)
    add\ to\ (?:my\ |shopping\ )?(?:cart|bag|basket|trolley) | buy\ (?:it\ )?now | pre-?order
    | in\ den\ \w*(?:korb|wagen) | jetzt\ kaufen | ajouter\ au\ panier | aggiungi\ al\ carrello
    | (?:añadir|agregar)\ a(?:l|\ la)\ (?:carr|cesta|bolsa) | adicionar\ (?:ao|à)\ (?:carrinho|cesto|sacola) | comprar\b
    | in\ (?:de\ |het\ )?winkel(?:wagen|mand) | i\ (?:varu|kund|handle|indkøbs)?(?:korg|vagn|kurv) | ostoskoriin
    | do\ koszyka | do\ košíku | kosárba | sepete\ ekle | в\ корзину | купить | купити
    | カートに(?:入れる|追加) | 加入购物车 | 加入購物車 | 立即购买 | 장바구니\ 담기
    | (?:أضف|اضف|إضافة|اضافة)\ (?:إلى\ |الى\ |ل)ا?ل?(?:سلة|عربة) | افزودن\ به\ سبد
"""
_SOLD_OUT = r"""(?ix)
    (?:currently\ |temporarily\ )? (?:sold\ out | out\ of\ stock | not\ in\ stock | unavailable)
    | ausverkauft | nicht\ (?:verfügbar|lieferbar|auf\ lager) | épuisé | غير\ متوفر | ناموجود
    | rupture\ de\ stock | indisponible | agotado | esaurito | esgotado | uitverkocht | niedostępny | slutsåld
    | нет\ в\ наличии | 売り切れ | 在庫切れ | 已售罄 | 缺货 | 품절
"""
_AWAITED = r"(?i)\b(?:when|once|as soon as)\b.{0,30}\bin stock\b"
_IN_STOCK = r"""(?ix)
    (?:only\ )? (?:\d+\ )? (?:left\ )? in\ stock | only\ \d+\ left | auf\ lager | en\ stock | em\ stock | op\ voorraad
    | в\ наличии | 在庫あり | متوفر
"""
_BUYING_NAME = r"(?i)add[-_]?to[-_]?(?:cart|bag|basket)|(?:cart|basket)[-_/]add|buy[-_]?(?:now|button)"


def is_switch(line: str) -> bool:
    """Whether a line is check boxes with no words beside them, which only drive a menu or a slider."""
    return line.startswith(BOXES) and not line.strip("[x] ")


def says_sold_out(line: str) -> bool:
    """Whether a line says that the product is sold out, and nothing else."""
    return _says(_SOLD_OUT, line)


def says_in_stock(line: str) -> bool:
    return _says(_IN_STOCK, line)


def _says(pattern: str, line: str) -> bool:
    return len(line) < LONGEST_LABEL and bool(re.fullmatch(pattern, line.rstrip(".!").removeprefix("Availability: ")))


def awaits_stock(line: str) -> bool:
    """Whether a line offers to tell when the product is back."""
    return "tock" in line and len(line) < 2 * LONGEST_LABEL and bool(re.search(_AWAITED, line))


def is_sold_out_button(label: str) -> bool:
    return re.match(_SOLD_OUT, label) is not None


def is_buy_button(button: Node, attributes: Attributes, label: str) -> bool:
    if re.search(_BUYING, label) or is_sold_out_button(label):
        return True
    names = [attributes.get(name) or "" for name in ("id", "class", "name")]
    if attributes.get("type", "submit") == "submit":
        names += [parser.get(one, "action") for one in parser.ancestors(button) if one.tag == "form"]
    return len(label) > 2 and bool(re.search(_BUYING_NAME, " ".join(names)))
