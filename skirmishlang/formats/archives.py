"""Opens a zip that a stranger made, in bounded time and memory."""

from __future__ import annotations

import io
import struct
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from skirmishlang.limits import Limits

SIGNS_OF_DAMAGE = (
    *(BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError),
    *(ValueError, TypeError, LookupError, ArithmeticError),
)
_ENTRY_MARK = b"PK\x01\x02"


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK")


def open_zip(data: bytes, limits: Limits) -> ZipFile:
    """Raises a Fault past the limits on a bundle, and one of `SIGNS_OF_DAMAGE` if it is damaged."""
    if len(data) > limits.bundle_bytes:
        raise limits.exceeded("bundle_bytes", "it has too many bytes")
    if data.count(_ENTRY_MARK) > limits.bundle_files:  # merely to list millions would take long
        raise limits.exceeded("bundle_files", "it holds too many files")
    archive = ZipFile(io.BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > limits.bundle_bytes:
        raise limits.exceeded("bundle_bytes", "it has too many bytes when it is unpacked")
    return archive


def read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    """Never inflates more than the size that the entry declares."""
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("the other methods cannot be stopped part-way")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)
