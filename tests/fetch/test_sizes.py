import gzip
import sys
import zlib
from importlib import import_module

import brotli
import pytest

from turbo.fetch import sizes
from turbo.system.errors import Failure

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

TEXT = b"tea and cake " * 100
PACKED = {
    "gzip": ("gzip", gzip.compress(TEXT)),
    "x-gzip": ("X-Gzip", gzip.compress(TEXT)),
    "two members": ("gzip", gzip.compress(TEXT[:700]) + gzip.compress(TEXT[700:])),
    "padding": ("gzip", gzip.compress(TEXT) + b"\0\n"),
    "zlib": ("deflate", zlib.compress(TEXT)),
    "bare deflate": ("deflate", zlib.compress(TEXT, wbits=-15)),
    "brotli": ("br", brotli.compress(TEXT)),
    "zstd": ("zstd", zstd.compress(TEXT)),
    "two zstd frames": ("zstd", zstd.compress(TEXT[:700]) + zstd.compress(TEXT[700:])),
    "two codings": ("deflate, gzip", gzip.compress(zlib.compress(TEXT))),
}
REFUSED = {
    "half": ("gzip", gzip.compress(TEXT)[:25], "cut short"),
    "no checksum": ("gzip", gzip.compress(TEXT)[:-4], "cut short"),
    "not packed at all": ("gzip", TEXT, "damaged"),
    "a word that is not packed": ("gzip", b"Tea", "damaged"),
    "half of brotli": ("br", brotli.compress(TEXT)[:-2], "cut short"),
    "no brotli at all": ("br", TEXT, "damaged|cut short"),
    "brotli bomb": ("br", brotli.compress(bytes(50 << 20), quality=1), "over the limit of 2 MB"),
    "half of zstd": ("zstd", zstd.compress(TEXT)[:-2], "cut short"),
    "half of a second zstd frame": ("zstd", zstd.compress(TEXT) + zstd.compress(TEXT)[:2], "cut short"),
    "no zstd at all": ("zstd", TEXT, "damaged"),
    "zstd bomb": ("zstd", zstd.compress(bytes(50 << 20)), "over the limit of 2 MB"),
    "unknown": ("compress", TEXT, '"compress", which turbo cannot unpack'),
    "endless members": ("gzip", gzip.compress(b"") * 1001, "over 1000 parts"),
}


@pytest.mark.parametrize("coding, data", PACKED.values(), ids=PACKED)
def test_the_limit_counts_unpacked_bytes(coding, data):
    assert sizes.decoded(data, coding, len(TEXT)) == TEXT
    with pytest.raises(Failure, match="over the limit"):
        sizes.decoded(data, coding, len(TEXT) - 1)


@pytest.mark.parametrize("coding, data, cause", REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_unpacked_is_an_error(coding, data, cause):
    with pytest.raises(Failure, match=cause):
        sizes.decoded(data, coding, sizes.PAGE)


def test_a_charset_sent_as_a_coding_is_none():
    assert sizes.decoded(TEXT, "UTF-8", sizes.PAGE) == TEXT


def test_brotli_is_read_over_many_pieces():
    text = b"".join(b"%d " % number for number in range(900_000))
    assert sizes.decoded(brotli.compress(text, quality=1), "br", sizes.FILE) == text
