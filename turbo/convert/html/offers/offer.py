"""What an offer is made of."""

from typing import NamedTuple


class Offer(NamedTuple):
    """The names of the fields are the paths of their units. A field that is not known is empty."""

    price: str = ""  # such as "1299.00 EUR"; a range is "10.00 EUR to 12.00 EUR"
    availability: str = ""  # such as "in stock"
