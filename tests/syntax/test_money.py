import pytest

from turbo.syntax import money

AMOUNTS = {
    "Now $1,299.00 only": ("1299.00", "$"),
    "1.299,5 €": ("1299.50", "€"),
    "2 for 1 299 zł": ("1299", "zł"),
    "CHF 1'200": ("1200", "CHF"),
    "₹1,29,999": ("129999", "₹"),
    "49,- euro": ("49", "euro"),
    "R$ 19^99": ("19.99", "R$"),
    "$.99": ("0.99", "$"),
    "Rs.99": ("99", "Rs."),
    "١٬٢٥٠٫٥٠ ر.س": ("1250.50", "ر.س"),
    "۲۵۰٬۰۰۰ تومان": ("250000", "تومان"),
    "KWD 12.500": ("12.500", "KWD"),
    "1,980円": ("1980", "円"),
}


@pytest.mark.parametrize("text", AMOUNTS)
def test_an_amount_is_read_however_it_is_written(text):
    assert money.first(text)[:2] == AMOUNTS[text]


@pytest.mark.parametrize("text", ["49 European towns", "12 krill", "Prices in $", "Room 49"])
def test_a_number_alone_is_no_amount(text):
    assert money.first(text) is None
