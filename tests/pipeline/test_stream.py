import json

import pytest

from turbo.pipeline import stream


@pytest.mark.parametrize("body", ["", "VGVh", "VG\nVh", 'VG"h', "VGV\\", "é", 7])
def test_a_record_is_one_line_of_json_whatever_its_packed_body_holds(body):
    record = {"body_gzip": body, "text": "a\u2028b"}
    line = stream.line(record)
    assert (json.loads(line), line.isascii(), line.index(b"\n")) == (record, True, len(line) - 1)
