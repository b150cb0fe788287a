import pytest

from turbo.convert.html import parser, tables
from turbo.system.workers import Worker


def holds_data(rows):
    root = parser.parse(b"<table><tr><th>Drink<th>Price" + b"<tr><td>Tea<td>5" * rows)
    return tables.holds_data(root.css_first("table"))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_long_table_with_headers_is_judged_within_the_limit_of_a_worker():
    worker = Worker(holds_data, seconds=10, memory=8 << 30)
    worker.start(200_000)
    assert worker.result() is True
    worker.close()
