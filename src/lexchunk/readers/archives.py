"""Zip and tar archives, read member by member without unpacking to disk."""

from __future__ import annotations

import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import IO, BinaryIO, cast

from lexchunk.model.rows import Failure
from lexchunk.readers.formats import is_whole_file, skip_reason
from lexchunk.readers.raw import Member, Origin, RawRecord, Records, UnreadableError, storable
from lexchunk.readers.streams import BLOCK, OpenFile, Watched, counted, stream_of

# A member's records are held back up to this size, so that a member that ends badly can be dropped on its own.
_HELD_BYTES = 32_000_000
_RECORD_OVERHEAD = 300
_LARGEST_TAR_HEADER = 1_000_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def read_members(
    members: Iterable[Member], file: OpenFile, read: Callable[[BinaryIO, None, Origin], Records]
) -> Records:
    """A bad member gives one failure and no records. A bad archive raises."""
    for member in members:
        if skip_reason(member.name):
            continue
        inner = file.origin.inside(member.name)
        if member.format:
            yield inner.record(None, 0, member.format, None, b"".join(member.blocks))
            continue
        held: list[RawRecord | Failure] = []
        size = 0
        try:
            for item in read(stream_of(iter(member.blocks)), None, inner):
                held.append(item)
                size += _RECORD_OVERHEAD + (len(item.payload) if isinstance(item, RawRecord) else 0)
                if size > _HELD_BYTES:
                    yield from held
                    held.clear()
        except UnreadableError as error:
            if size > _HELD_BYTES or file.expansion.exceeded:
                raise UnreadableError(error.reason, f"{member.name}: {error.message}") from None
            held = [inner.failure(None, error, inner.name if is_whole_file(member.name) else None)]
        yield from held


def zip_names(file: OpenFile) -> list[str]:
    source = Watched(file.stream, file.size)
    with source.reading("zip"), zipfile.ZipFile(source) as archive:
        return archive.namelist()


def zip_members(file: OpenFile) -> Iterator[Member]:
    source = Watched(file.stream, file.size)

    def blocks(entry: zipfile.ZipInfo) -> Iterator[bytes]:
        if entry.flag_bits & _ENCRYPTED:
            raise UnreadableError("encrypted", "the file is password-protected in its zip: repack it without one")
        with source.reading("zip"):
            try:
                member = archive.open(entry)
            except NotImplementedError:
                message = f"zip compression method {entry.compress_type} can't be read: repack it as a standard zip"
                raise UnreadableError("unsupported_format", message) from None
            yield from counted(member, file.expansion)

    with source.reading("zip"):
        archive = zipfile.ZipFile(source)
    for entry in archive.infolist():
        is_link = entry.external_attr >> 28 == 0xA
        if not entry.filename.endswith(("/", "\\")) and not is_link:
            yield Member(clean_name(_zip_name(entry)), blocks(entry))


def tar_members(file: OpenFile) -> Iterator[Member]:
    source = Watched(file.from_start())

    def blocks(entry: tarfile.TarInfo) -> Iterator[bytes]:
        with source.reading("tar"):
            yield from counted(cast(IO[bytes], archive.extractfile(entry)), file.expansion)

    with source.reading("tar"), tarfile.open(fileobj=source, mode="r|", tarinfo=_CheckedHeader) as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
            if entry.isfile():
                yield Member(clean_name(entry.name), blocks(entry))
                source.raise_error()
        # The checksum of a compressed archive comes after its last member.
        while source.read(BLOCK):
            pass


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the archive's end. Only a block of zeros is that."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> _CheckedHeader:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            kind = type(error).__name__  # The subclasses are not exported.
            if kind == "EOFHeaderError":
                raise
            raise (ValueError if kind == "InvalidHeaderError" else EOFError)(error) from None

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile's hook for subclasses. It reads a long name or extended header into memory, whatever its size."""
        if self.size < 0 or (not self.isfile() and self.size > _LARGEST_TAR_HEADER):
            raise ValueError("a header has an impossible size")
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without saying so."""
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def clean_name(name: str) -> str:
    return storable("/".join(piece for piece in name.replace("\\", "/").split("/") if piece not in ("", ".")))


def distinct_names(names: Sequence[str]) -> Iterator[str]:
    """A second `order.pdf` is `order (2).pdf`, or has the first higher number that is no other file's."""
    taken, numbers = set(names), Counter[str]()
    for name in names:
        stem, dot, extensions = name.partition(".")
        numbers[name] += 1
        while numbers[name] > 1 and (new := f"{stem} ({numbers[name]}){dot}{extensions}") in taken:
            numbers[name] += 1
        yield new if numbers[name] > 1 else name
