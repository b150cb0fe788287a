import io
import struct
import zipfile
import zlib

import pytest

from turbo.convert import zip_guard
from turbo.system.errors import Failure

CRC, SIZE, FLAGS = 16, 24, 8  # offsets in an entry of the central directory


def zipped(*parts, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as writer:
        for number, part in enumerate(parts):
            writer.writestr(f"{number}.xml", part)
    return file.getvalue()


def forged(data, fields):
    data = bytearray(data)
    for offset, value in fields.items():
        struct.pack_into("<H" if offset == FLAGS else "<I", data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


ZEROS = zipped(bytes(100_000))
REFUSED = {
    "empty": (b"", "damaged or cut short"),
    "cut": (ZEROS[:-30], "damaged or cut short"),
    "overwritten": (ZEROS[:40] + b"\xff" * 9 + ZEROS[49:], "damaged or cut short"),
    "too large": (forged(ZEROS, {SIZE: zip_guard.MAX_UNPACKED + 1}), "more than 200 MB"),
    "forged size": (forged(ZEROS, {SIZE: 10}), "damaged"),
    "forged size and checksum": (forged(ZEROS, {SIZE: 10, CRC: zlib.crc32(bytes(10))}), "damaged"),
    "checksum forged for one byte more": (forged(ZEROS, {SIZE: 10, CRC: zlib.crc32(bytes(11))}), "stated size"),
    "encrypted": (forged(ZEROS, {FLAGS: 1}), "password"),
    "bzip2": (zipped(b"x", method=zipfile.ZIP_BZIP2), "packed by a method"),
    "too many parts": (zipped(*[b""] * (zip_guard.MAX_PARTS + 1), method=zipfile.ZIP_STORED), "10,000 parts"),
}


@pytest.mark.parametrize("data, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(data, cause):
    with pytest.raises(Failure, match=cause):
        zip_guard.check_zip(data)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_sound_file_passes(method):
    assert zip_guard.check_zip(zipped(b"", b"<a/>", bytes(3_000_000), method=method)) is None
