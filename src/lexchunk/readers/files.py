"""A file is opened layer by layer (compression, archive, format) and cut into raw records."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from lexchunk.config import Config
from lexchunk.readers import archives, formats, jsonl
from lexchunk.readers.formats import COMPRESSIONS, FORMATS, HEAD_BYTES, identify, load, named_compression
from lexchunk.readers.limits import Expansion, too_many_layers
from lexchunk.readers.raw import Member, Origin, Part, RawRecord, Records, UnreadableError, storable
from lexchunk.readers.streams import OpenFile, blocks_of, decompressed, read_up_to, size_of, stream_of

_MAIL = ("eml", "mbox", "msg")


def read_records(stream: BinaryIO, source: str, name: str, config: Config, part: Part | None = None) -> Records:
    """The records of a file, or of one of its parts, in bounded memory.

    Raises `UnreadableError` if the file as a whole is bad or cut short: what was yielded must then be dropped.
    The stream's own errors pass through unchanged.
    """
    origin, size = Origin(storable(source), storable(name)), size_of(stream)
    yield from _Layer(config, Expansion(size, config), 0).read(stream, size, origin, part)


def split_file(
    open_stream: Callable[[], BinaryIO], name: str, size: int, target_bytes: int, config: Config
) -> list[Part] | None:
    """Parts of about `target_bytes` that together hold each record once, or None if the file must be read whole."""
    named = formats.named_format(name)
    if named not in ("jsonl", "json", "parquet") or named_compression(name):
        return None
    with open_stream() as stream:
        head = read_up_to(stream, HEAD_BYTES)
        try:
            format = identify(name, head)
            if format == "parquet":
                from lexchunk.readers.parquet import split_parquet  # pyarrow is slow to import.

                return split_parquet(stream, size, target_bytes)
            if format not in ("jsonl", "json") or not jsonl.can_split(head, format, config):
                return None
        except UnreadableError:
            return None  # Reading it whole will say what is wrong.
    count = max(-(-size // target_bytes), 1)
    return [Part(size * index // count, size * (index + 1) // count) for index in range(count)]


def extractor_versions() -> dict[str, str]:
    """The versions of other people's code that decide what text a file gives."""
    from importlib.metadata import version  # It is slow to import.

    return {name: version(name) for name in ("chardet", "lxml", "pypdfium2")}


class _Layer(NamedTuple):
    """Reads what lies under `depth` layers of compression and archives."""

    config: Config
    expansion: Expansion
    depth: int

    def read(
        self, stream: BinaryIO, size: int | None, origin: Origin, part: Part | None = None, *, unpacked: bool = False
    ) -> Records:
        """`size` is known only for a stream that can seek."""
        head = read_up_to(stream, HEAD_BYTES)
        if head[:1] == b"\0" and not head.strip(b"\0"):  # A crash or a full disk leaves such files.
            raise UnreadableError("corrupt", "the file holds NUL bytes in place of its content: fetch it again")
        signed, named = formats.signature(head), named_compression(origin.name)
        if signed is not None and signed in COMPRESSIONS.values():
            inner = decompressed(stream_of(blocks_of(stream, head)), signed, self.expansion)
            yield from self._deeper().read(inner, None, origin, unpacked=True)
            return
        if named and not signed and not unpacked:
            if len(head) < 10:
                raise UnreadableError("truncated", f"the {named} file is empty or cut short: fetch it again")
            raise UnreadableError("corrupt", f"the file is named as {named} but is not: rename it, or fetch it again")

        file = OpenFile(stream, head, size, identify(origin.name, head), origin, part, self.config, self.expansion)
        if file.format == "zip":
            file = file.seekable()
            file = file._replace(format=formats.zip_format(archives.zip_names(file)))
        format = FORMATS[file.format]
        if format.records:
            yield from load(format.records)(file)
        elif format.members:
            yield from self._read_members(load(format.members)(file), file)
        else:
            data = file.read()
            if file.format == "pdf" and (members := load("pdf.catalog:portfolio_members")(data, self.expansion)):
                yield from self._read_members(members, file)
            else:
                yield origin.record(None, 0, file.format, None, data)

    def _read_members(self, members: Iterable[Member], file: OpenFile) -> Records:
        for position, item in enumerate(archives.read_members(members, file, self._deeper().read)):
            if isinstance(item, RawRecord):
                item = replace(item, position=position, in_mail=item.in_mail or file.format in _MAIL)
            yield item

    def _deeper(self) -> _Layer:
        if self.depth >= self.config.max_archive_depth:
            raise too_many_layers(self.config)
        return self._replace(depth=self.depth + 1)
