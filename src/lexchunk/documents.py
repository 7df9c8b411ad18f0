"""The documents of one file as a first run of the job would take them, for the library and for users' pipelines."""

import io
import os
import pickle
import tempfile
from collections.abc import Iterator
from itertools import chain, repeat
from typing import BinaryIO

from lexchunk.config import Config
from lexchunk.errors import LexchunkError, UsageError, replaced_by, unforeseen
from lexchunk.metadata import Location, open_metadata
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.readers import RawRecord, UnreadableError, parse_record, read_records
from lexchunk.storage import open_parent

MEMORY_BYTES = 16 << 20

File = str | os.PathLike[str] | bytes | bytearray | memoryview


def read_documents(file: File, config: Config, name: str | None = None) -> Iterator[SourceDocument | Failure]:
    """A file that can't be opened raises at once. `name` stands for its path below the input folder."""
    if isinstance(file, bytes | bytearray | memoryview):
        if not name:
            raise UsageError('bytes need a name, which gives the format and the doc_id: name="brief.pdf"')
        return _documents(io.BytesIO(file), name, name, config)
    if not isinstance(file, str | os.PathLike):
        raise TypeError(f"file must be a path, a URL or bytes, not {type(file).__name__}")
    if "\n" in os.fspath(file):
        raise UsageError("file must be a path or a URL, and this has several lines: use chunk_text for a text")
    storage, own_name = open_parent(file, config.storage_options)
    if storage.stat(own_name) is None:
        raise FileNotFoundError(f"{storage.url_of(own_name)} is not a file")
    return _documents(storage.open(own_name), storage.url_of(own_name), name or own_name, config)


def parse_safely(raw: RawRecord, config: Config) -> SourceDocument | Failure:
    try:
        return parse_record(raw, config)
    except LexchunkError:
        raise  # It is about the settings or a missing program, so the next record would fare no better.
    except Exception as error:
        doc_id = raw.known_id
        return Failure(raw.source, raw.locator, doc_id, *unforeseen(error, "record"))


def _documents(stream: BinaryIO, source: str, name: str, config: Config) -> Iterator[SourceDocument | Failure]:
    """The whole file is read first: damage at its end voids all of it, and of two records with one id the last wins."""
    with stream, tempfile.SpooledTemporaryFile(MEMORY_BYTES, prefix="lexchunk-") as spooled:
        metadata = None if config.metadata is None else open_metadata(config)
        latest, count, winners = list[SourceDocument | Failure](), 0, dict[str, tuple[bool, int, str | None]]()
        try:
            for count, raw in enumerate(read_records(stream, source, name, config)):
                if latest:  # Most files are one document, which need not be spooled.
                    pickle.dump(latest.pop(), spooled, pickle.HIGHEST_PROTOCOL)
                latest.append(document := raw if isinstance(raw, Failure) else parse_safely(raw, config))
                if isinstance(document, SourceDocument):
                    claim = Location(document.doc_id, name, document.record).is_file, count, document.record
                    winners[document.doc_id] = max(claim, winners.get(document.doc_id, claim))
        except UnreadableError as error:
            yield Failure(source, None, None, error.reason, error.message)
            return
        except (LexchunkError, OSError):
            raise
        except Exception as error:
            yield Failure(source, None, None, *unforeseen(error, "file"))
            return
        spooled.seek(0)
        for number, document in enumerate(chain(map(pickle.load, repeat(spooled, count)), latest)):
            if isinstance(document, Failure):
                yield document
                continue
            _, winner, record = winners[document.doc_id]
            if winner != number:
                message = replaced_by(", ".join(filter(None, (source, record))))
                yield Failure(source, document.record, document.doc_id, "duplicate_id", message)
            else:
                yield document if metadata is None else metadata.apply(document, name)
