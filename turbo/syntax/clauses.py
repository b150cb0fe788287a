"""The number or letter that is typed before a clause, such as "4.", "4.2" or "(b)"."""

import re

NUMBER = re.compile(
    r"(?i)(?:§ ?\d{1,3}[a-z]?\.?|\(?(?:\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+|(?:[a-z]|[ivxl]{2,6})[.)]))"
    r" +(?!\d)"
)
