from decimal import Decimal

import pytest

from turbo.syntax import numbers

NUMBERS = {
    "1299": "1299", "1.299": "1.299", '"49"': "49", "-4.5": "-4.5", "1e3": "1000", "$1,299": "1299",
    "$1,299.50": "1299.5", "1.299,00 €": "1299", "1.299 €": "1299", "1 299,95 kr": "1299.95", "1\u202f299 €": "1299",
    "CHF 1'299.–": "1299", "₹1,29,000": "129000", "1.234.567,8": "1234567.8", "12,5 %": "12.5", "0.125 %": "0.125",
    "−3 °C": "-3", "-$5": "-5", "$.50": "0.5", "Rs.500": "500", "89.00 USD": "89", "19,- €": "19", "1,2345": "1.2345",
    "6.125%": "6.125", "6,125 %": "6.125", "–4 °C": "-4",
}  # fmt: skip


@pytest.mark.parametrize("text, number", NUMBERS.items())
def test_a_number_is_read_as_people_write_it(text, number):
    assert numbers.read(text) == Decimal(number)


@pytest.mark.parametrize("text", ["", "sold out", "$10 - $20", "2026-10-24", "1.2.3", "NaN"])
def test_a_text_without_exactly_one_number_has_none(text):
    assert numbers.read(text) is None
