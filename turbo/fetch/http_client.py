"""Three repairs to how http.client reads an answer.

They use private names, which no version cap protects. Should one go, its repair does nothing, and a test in
test_exchange.py fails.
"""

import http.client

# Sites with many cookies pass http.client's 100, which only Python 3.15 lets a caller raise:
# https://github.com/python/cpython/issues/131724
MAX_HEADERS = 300
http.client._MAXHEADERS = MAX_HEADERS + 1  # type: ignore[attr-defined]  # it counts the blank line


class Response(http.client.HTTPResponse):
    def _read_status(self) -> tuple[str, int, str]:
        """Report every interim status as 100, which http.client skips. It would take a 103 for the answer."""
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if 101 < status < 200 else status, reason

    def _read_next_chunk_size(self) -> int:
        """Refuse a chunk of negative size, which http.client would read without any limit."""
        size: int = super()._read_next_chunk_size()  # type: ignore[misc]
        if size < 0:
            raise ValueError(size)
        return size
