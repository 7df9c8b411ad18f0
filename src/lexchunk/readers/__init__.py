"""Files in, `SourceDocument`s out: `read_records` cuts a file into raw records, and `parse_record` reads each."""

from lexchunk.readers.files import extractor_versions, read_records, split_file
from lexchunk.readers.formats import is_whole_file, skip_reason
from lexchunk.readers.libreoffice import has_libreoffice
from lexchunk.readers.parsing import parse_record
from lexchunk.readers.raw import Part, RawRecord, UnreadableError

__all__ = [
    "Part",
    "RawRecord",
    "UnreadableError",
    "extractor_versions",
    "has_libreoffice",
    "is_whole_file",
    "parse_record",
    "read_records",
    "skip_reason",
    "split_file",
]
