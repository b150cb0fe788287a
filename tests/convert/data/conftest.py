import pytest

from turbo.convert.body import Body, Rules
from turbo.convert.data import convert
from turbo.model.packed_fields import unpack


@pytest.fixture(scope="session")
def fields():
    """Convert a text, and give its fields as "path: value"."""

    def read(source, format, **rules):
        data = source.encode() if isinstance(source, str) else source
        page = convert(Body(data, rules=Rules(**{name: tuple(value) for name, value in rules.items()})), format)
        return [f"{path}: {value}".rstrip() for path, value in unpack(page["units"])]

    return read
