import re

import pytest

from turbo.convert.body import Body, Rules
from turbo.convert.data import convert
from turbo.model.packed_fields import unpack


@pytest.fixture(scope="session")
def fields():
    """Convert a text, and give the lines of its page as "path: value"."""

    def read(source, format, **rules):
        data = source.encode() if isinstance(source, str) else source
        page = convert(Body(data, rules=Rules(**{name: tuple(value) for name, value in rules.items()})), format)
        lines = [re.sub(r"\\(.)", r"\1", line[2:]) for line in page["text"].splitlines()]
        assert all(map(str.endswith, lines, (value for _, value in unpack(page["units"]))))
        assert len(lines) == len(list(unpack(page["units"])))
        return lines

    return read
