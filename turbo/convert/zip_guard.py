"""A guard for the formats that are zip files, whose libraries unpack whatever they are given."""

import io
import zipfile
import zlib

from turbo.system.errors import Failure

MAX_UNPACKED = 200 << 20
MAX_PARTS = 10_000
_PIECE = 1 << 20
_ENCRYPTED = 0x1
# Office programs use no others, and Python cannot unpack the others in bounded pieces.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def check_zip(data: bytes) -> None:
    """Raise Failure unless every part is whole and all of them are safe to unpack."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if len(parts) > MAX_PARTS:
                raise Failure(f"the file holds more than {MAX_PARTS:,} parts")
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise Failure(f"the file unpacks to more than {MAX_UNPACKED >> 20} MB")
            for part in parts:
                _check_part(archive, part)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError) as error:
        raise Failure(f"the file is damaged or cut short: {str(error) or 'a part ends early'}") from None


def _check_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    if part.flag_bits & _ENCRYPTED:
        raise Failure("the file needs a password")
    if part.compress_type not in _METHODS:
        raise Failure(f"the part {part.filename!r} is packed by a method that office files do not use")
    declared = part.file_size
    # zipfile stops at the declared size. Asking for one byte more shows up a size that was forged with its checksum.
    part.file_size += 1
    with archive.open(part) as stream:
        found = sum(map(len, iter(lambda: stream.read(_PIECE), b"")))
    if found != declared:
        raise zipfile.BadZipFile(f"the part {part.filename!r} is not of its stated size")
