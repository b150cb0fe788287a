import pytest
from lxml import etree

from turbo.convert import tables
from turbo.system.workers import Worker


def holds_data(rows):
    return tables.holds_data(etree.HTML("<table><tr><th>Drink<th>Price" + "<tr><td>Tea<td>5" * rows).find(".//table"))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_long_table_with_headers_is_judged_within_the_limit_of_a_worker():
    worker = Worker(holds_data, seconds=10, memory=8 << 30)
    worker.start(200_000)
    assert worker.result() is True
    worker.close()
