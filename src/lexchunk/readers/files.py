"""A file is opened layer by layer (compression, archive, format) and cut into raw records."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.readers import jsonl
from lexchunk.readers.decoding import as_utf8
from lexchunk.readers.formats import COMPRESSIONS, HEAD_BYTES, identify, named_compression, named_format, signature
from lexchunk.readers.limits import Expansion, document_limit, too_large
from lexchunk.readers.parsing import parse_record
from lexchunk.readers.raw import Origin, Part, RawRecord, UnreadableError, storable
from lexchunk.readers.streams import blocks_of, decompressed, peek, read_document, read_up_to, size_of, stream_of

if TYPE_CHECKING:
    from lexchunk.config import Config
    from lexchunk.readers.archives import Member

Records = Iterator[RawRecord | Failure]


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
    named = named_format(name)
    if named not in ("jsonl", "json", "parquet") or named_compression(name):
        return None
    with open_stream() as stream:
        head = read_up_to(stream, HEAD_BYTES)
        try:
            format = identify(name, head)
            if format == "parquet":
                from lexchunk.readers.parquet import split_parquet

                return split_parquet(stream, size, target_bytes)
        except UnreadableError:
            return None  # Reading it whole will say what is wrong.
    if format not in ("jsonl", "json") or not jsonl.can_split(head, format, config):
        return None
    count = max(-(-size // target_bytes), 1)
    return [Part(size * index // count, size * (index + 1) // count) for index in range(count)]


def read_file(path_or_url: str | os.PathLike[str], config: Config) -> Iterator[SourceDocument | Failure]:
    """Each document of one file. If the file turns out bad as a whole, the last item is a failure with no `record`."""
    from lexchunk.storage import local_path, open_storage

    location = os.fspath(path_or_url)
    path = local_path(location)
    folder, name = os.path.split(path) if path else location.rsplit("/", 1)
    storage = open_storage(folder, config.storage_options)
    source = storage.url_of(name)
    with storage.open(name) as stream:
        try:
            for raw in read_records(stream, source, name, config):
                yield raw if isinstance(raw, Failure) else parse_record(raw, config)
        except UnreadableError as error:
            yield Origin(storable(source), name).failure(None, error)


def extractor_versions() -> dict[str, str]:
    """The versions of other people's code that decide what text a file gives."""
    from importlib.metadata import version

    from lexchunk.readers.pdf import EXTRACTOR_VERSION

    return {"lxml": version("lxml"), "pdf": EXTRACTOR_VERSION}


class _Layer(NamedTuple):
    """Reads what lies under `depth` layers of compression and archives."""

    config: Config
    expansion: Expansion
    depth: int

    def read(
        self, stream: BinaryIO, size: int | None, origin: Origin, part: Part | None = None, *, unpacked: bool = False
    ) -> Records:
        """`size` is known only for a stream that can seek."""
        config = self.config
        head = read_up_to(stream, HEAD_BYTES)
        signed, named = signature(head), named_compression(origin.name)
        if signed is not None and signed in COMPRESSIONS.values():
            inner = decompressed(stream_of(blocks_of(stream, head)), signed, self.expansion)
            return self._deeper().read(inner, None, origin, unpacked=True)
        if named and not signed and not unpacked:
            if len(head) < 10:
                raise UnreadableError("truncated", f"the {named} file is empty or cut short: fetch it again")
            raise UnreadableError("corrupt", f"the file is named as {named} but is not: rename it, or fetch it again")

        format = identify(origin.name, head)
        if format in ("parquet", "zip"):
            if size is None:  # Their index is at the end.
                data = read_document(stream, config, head)
                stream, size = io.BytesIO(data), len(data)
            return self._read_indexed(format, stream, size, origin, part)
        if format in ("jsonl", "json") and size is not None and jsonl.can_split(head, format, config):
            return jsonl.read_part(stream, origin, config, part)
        if format in ("jsonl", "json", "csv", "tsv", "tar"):
            return self._read_streamed(format, stream_of(blocks_of(stream, head)), origin)
        if size is not None and size > document_limit(config):
            raise too_large(config)
        return iter([origin.record(None, 0, format, None, read_document(stream, config, head))])

    def _read_indexed(self, format: str, stream: BinaryIO, size: int, origin: Origin, part: Part | None) -> Records:
        if format == "parquet":
            from lexchunk.readers.parquet import read_parquet

            return read_parquet(stream, size, origin, self.config, part)
        from lexchunk.readers import archives

        if archives.is_docx(stream, size):
            stream.seek(0)
            return iter([origin.record(None, 0, "docx", None, read_document(stream, self.config))])
        return self._read_members(archives.zip_members(stream, size, self.expansion), origin)

    def _read_streamed(self, format: str, stream: BinaryIO, origin: Origin) -> Records:
        if format == "tar":
            from lexchunk.readers.archives import tar_members

            return self._read_members(tar_members(stream, self.expansion), origin)
        stream, encoding = as_utf8(stream, self.config.encoding)
        if format in ("csv", "tsv"):
            from lexchunk.readers.delimited import read_delimited

            return read_delimited(stream, origin, encoding, self.config)
        head, stream = peek(stream, HEAD_BYTES)
        if jsonl.is_line_delimited(head, format):
            return jsonl.read_whole(stream, head, origin, encoding, self.config)
        from lexchunk.readers.json_values import read_json

        return read_json(stream, origin, encoding, self.config)

    def _read_members(self, members: Iterator[Member], origin: Origin) -> Records:
        from lexchunk.readers.archives import read_members

        layer = self._deeper()
        items = read_members(members, origin, lambda stream, inner: layer.read(stream, None, inner), self.expansion)
        for position, item in enumerate(items):
            yield item if isinstance(item, Failure) else replace(item, position=position)

    def _deeper(self) -> _Layer:
        limit = self.config.max_archive_depth
        if self.depth >= limit:
            message = f"more than {limit} layers of archives and compression (see --max-archive-depth)"
            raise UnreadableError("too_deep", message)
        return self._replace(depth=self.depth + 1)
