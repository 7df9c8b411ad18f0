"""Layers, names, parts and limits."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile

import pytest

from lexchunk import Config, Failure
from lexchunk.documents import read_documents
from lexchunk.readers import UnreadableError, archives, is_whole_file, read_records, skip_reason, split_file
from lexchunk.readers import jsonl as jsonl_reader
from lexchunk.readers.formats import FORMATS, load
from tests.readers.samples import (
    ROWS,
    as_rows,
    docx,
    jsonl,
    outcomes,
    parquet,
    read,
    read_one,
    table,
    tarred,
    zipped,
    zstd,
)
from tests.readers.word.building import paragraph

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
MANY = [{"id": f"d{n}", "text": f"Rule {n * 7919 % 1000} applies. " * (n % 7 + 1)} for n in range(300)]
FILES = {
    "a.jsonl": jsonl(MANY).encode(),
    "a.json": json.dumps(MANY, indent=1).encode(),
    "a.csv": table(MANY).encode(),
    "a.parquet": parquet(MANY, row_group_size=40),
    "a.zip": zipped({"x.jsonl": jsonl(MANY[:100]), "y.csv": table(MANY[100:])}),
    "a.tar": tarred({"x.jsonl": jsonl(MANY[:100]), "y.parquet": parquet(MANY[100:])}),
}


def refusal(name, data, **settings):
    with pytest.raises(UnreadableError) as caught:
        read(name, data, **settings)
    return caught.value


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("extension", ["", *COMPRESSORS])
def test_every_collection_is_read_under_every_compression(name, extension):
    data = COMPRESSORS[extension](FILES[name]) if extension else FILES[name]
    assert as_rows(read(f"{name}.{extension}".rstrip(".").upper(), data)) == MANY


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_compressed_streams_joined_end_to_end_are_all_read(extension):
    compress = COMPRESSORS[extension]
    data = compress(jsonl(MANY[:9]).encode()) + compress(jsonl(MANY[9:]).encode())
    assert as_rows(read(f"a.jsonl.{extension}", data)) == MANY


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *((f"a.jsonl.{extension}", compress(FILES["a.jsonl"])) for extension, compress in COMPRESSORS.items()),
        *((name, FILES[name]) for name in ("a.json", "a.parquet", "a.zip")),
        ("a.tar", FILES["a.tar"].rstrip(b"\0")),
        ("a.tgz", gzip.compress(FILES["a.tar"])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_cut_anywhere_is_refused_whole(name, data):
    for size in [*range(300, len(data), len(data) // 20), len(data) - 1]:
        assert refusal(name, data[:size]).reason == "truncated", size


def test_a_tar_cut_between_members_is_refused():
    assert refusal("a.tar", tarred({"a.txt": "One.", "b.txt": "Two."})[:1024]).reason == "truncated"


def test_a_damaged_second_bzip2_stream_is_not_taken_for_the_end():
    data = bz2.compress(b"One. ") + b"X" + bz2.compress(FILES["a.csv"] * 40 + bytes(range(256)))[1:]
    assert refusal("a.txt.bz2", data).reason == "corrupt"


class FailingStream(io.BytesIO):
    """Fails at its nth read."""

    def __init__(self, data, reads):
        super().__init__(data)
        self.reads = reads

    def read(self, size=-1):
        self.reads -= 1
        if self.reads == -1:
            raise ConnectionResetError("the store went away")
        return super().read(min(size, 2000) if size > 0 else size)


@pytest.mark.parametrize("name", [*FILES, "a.tar.gz", "a.csv.bz2", "a.jsonl.zst"])
def test_storage_errors_are_never_blamed_on_the_file(name):
    inner, _, extension = name.rpartition(".")
    data = FILES.get(name) or COMPRESSORS[extension](FILES[inner])
    counting = FailingStream(data, -1)
    list(read_records(counting, name, name, Config()))
    for reads in range(-counting.reads - 1):
        with pytest.raises(ConnectionResetError):
            list(read_records(FailingStream(data, reads), name, name, Config()))


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
@pytest.mark.parametrize("target", [37, 1000, 10**9])
def test_parts_hold_the_same_records_as_the_whole(name, target, monkeypatch):
    monkeypatch.setattr(jsonl_reader, "_NUMBERED_BYTES", 5000)
    data = FILES[name] if name == "a.parquet" else b"\xef\xbb\xbf" + FILES[name].replace(b"\n", b"\r\n\n\n\n").rstrip()
    config = Config()
    parts = split_file(lambda: io.BytesIO(data), name, len(data), target, config)
    assert (len(parts) > 1) == (target < len(data))
    pieces = [raw for part in parts for raw in read_records(io.BytesIO(data), "s", name, config, part)]
    assert pieces == list(read_records(io.BytesIO(data), "s", name, config))
    assert [raw.position for raw in pieces] == sorted({raw.position for raw in pieces})
    assert len(pieces) == len(MANY)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl.gz", gzip.compress(FILES["a.jsonl"])),
        ("gzip.jsonl", gzip.compress(FILES["a.jsonl"])),
        ("wide.jsonl", jsonl(MANY).encode("utf-16")),
        ("mac.jsonl", FILES["a.jsonl"].replace(b"\n", b"\r")),
        ("array.jsonl", FILES["a.json"]),
        ("one-group.parquet", parquet(MANY)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_split_is_read_whole(name, data):
    assert split_file(lambda: io.BytesIO(data), name, len(data), 100, Config()) is None
    assert as_rows(read(name, data)) == MANY


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_archive_members_are_named_by_their_path_and_fail_alone(pack):
    name = "in.zip" if pack is zipped else "in.tar"
    members = {
        "./cases/Peña [1].TXT": "One.",
        "__MACOSX/cases/._a.txt": b"\0\5\26\7",
        "cases/.DS_Store": b"\0\0",
        "old.doc": b"\xd0\xcf\x11\xe0",
        "cut.jsonl.gz": gzip.compress(FILES["a.jsonl"] * 50)[:-20],
        "inner.zip": zipped({"b.docx": docx(paragraph("Two.")), "c.jsonl": '{"id": 1, "text": "Three."}\n{oops}\n'}),
    }
    items = read(name, pack(members))
    assert outcomes(items) == [
        *(f"{name}/cases/Peña [1].TXT", "unsupported_format", "truncated"),
        *(f"{name}/inner.zip/b.docx", "1", "invalid_json"),
    ]
    assert (items[1].source, items[1].record) == (f"/in/{name}", "old.doc")
    assert items[-1].record == "inner.zip/c.jsonl, line 2"


def test_a_member_that_fails_after_its_records_were_passed_on_fails_the_archive(monkeypatch):
    monkeypatch.setattr(archives, "_HELD_BYTES", 1000)
    error = refusal("a.zip", zipped({"cut.jsonl.gz": gzip.compress(FILES["a.jsonl"] * 50)[:-20]}))
    assert error.reason == "truncated"
    assert "cut.jsonl.gz" in error.message


def test_an_encrypted_member_is_refused_by_name():
    data = bytearray(zipped({"a.txt": "One."}, zipfile.ZIP_STORED))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert read_one("a.zip", bytes(data)).reason == "encrypted"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.doc", b"anything", "named as .doc"),
        ("a.pst", b"!BDN", "export its messages"),
        ("winmail.dat", b"\x78\x9f\x3e\x22", "winmail.dat"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), "save it as PDF; if each row is a document, .* --text-field"),
        ("book", zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "a spreadsheet"),
        ("scan.gif", b"GIF89a", "--ocr"),
        *(
            (name, f"þBEGBATESþ{between}þENDBATESþ\r\n".encode(encoding), "Concordance")
            for name, between in [("a.dat", "\x14"), ("a.txt", "¶")]
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")
        ),
    ],
)
def test_formats_we_do_not_read_are_refused_by_name(name, data, words):
    error = refusal(name, data)
    assert error.reason == "unsupported_format"
    assert re.search(words, error.message)


def test_an_unknown_binary_is_refused():
    assert read_one("a.bin", bytes(range(256)) * 4).reason == "unsupported_format"


@pytest.mark.parametrize(
    ("name", "data", "texts"),
    [
        ("LICENSE", "Plain.", ["Plain."]),
        ("part-00000", jsonl(), [row["text"] for row in ROWS]),
        ("a.doc", "<html><p>Web.</p></html>", ["Web."]),
        ("a.doc", docx(paragraph("New.")), ["New."]),
    ],
)
def test_content_decides_where_the_name_does_not(name, data, texts):
    assert [document.text for document in read(name, data)] == texts


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_every_format_has_one_reader(format):
    (reader,) = filter(None, (format.document, format.records, format.members))
    assert callable(load(reader))


def test_names():
    assert [skip_reason(name) for name in ("a/.git/x.txt", "a/Thumbs.db", "~$a.docx", "x/_SUCCESS")] == [
        *("hidden", "system", "system", "system")
    ]
    assert not any(map(skip_reason, ("../a.txt", "./a.txt", "_draft.txt")))
    assert all(map(is_whole_file, ("a.TXT", "a.csv/b.pdf", "a.html.gz", "README")))
    assert not any(map(is_whole_file, ("a.JSONL.gz", "a.tgz", "a.json", "a.zip")))


@pytest.mark.parametrize(
    ("name", "write"), [("a.jsonl", jsonl), ("a.json", json.dumps), ("a.csv", table), ("a.parquet", parquet)]
)
def test_a_record_over_the_size_limit_fails_alone(name, write):
    rows = [ROWS[0], {"id": "big", "text": 'A "long" line {\n' * 100_000}, ROWS[1]]
    assert outcomes(read(name, write(rows), max_document_mb=1)) == ["a", "too_large", "b"]


def test_a_document_over_the_size_limit_is_refused_before_or_after_decompression():
    data = b"a " * 600_000
    assert refusal("a.txt", data, max_document_mb=1).reason == "too_large"
    assert "--max-document-mb" in refusal("a.txt.gz", gzip.compress(data), max_document_mb=1).message


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n", "\f"])
def test_lines_are_bounded(end):
    text = f"a{end}" * 20_000
    assert read_one("a.txt", text, max_document_mb=1).text == text
    assert "20,001 lines" in read_one("a.txt", text + end, max_document_mb=1).message
    assert read_one("a.jsonl", jsonl([{"id": "a", "text": text + end}]), max_document_mb=1).reason == "too_large"


@pytest.mark.parametrize("extension", [name for format in FORMATS.values() for name in format.extensions.split()[:1]])
def test_a_file_of_nuls_is_corrupt(extension):
    assert refusal(f"a.{extension}", bytes(70_000)).reason == "corrupt"


def test_expansion_is_bounded_across_members_and_layers():
    bomb = zipped({f"{n}.txt": "a" * 900_000 for n in range(20)})
    assert "--max-expansion" in refusal("a.zip", zipped({"b.zip": bomb}), max_document_mb=1).message
    assert len(read("a.zip", bomb, max_document_mb=1, max_expansion=2000)) == 20


def test_layers_are_bounded():
    data = b"Deep."
    for _ in range(6):
        data = gzip.compress(data)
    assert refusal("a.txt.gz", data).reason == "too_deep"
    assert read_one("a.txt.gz", data, max_archive_depth=6).text == "Deep."


def test_reading_takes_awkward_paths_and_urls(tmp_path):
    path = tmp_path / "Peña [v2] *.TXT"
    path.write_bytes(b"One.\r\nTwo.")
    for given in (path, f"file://{path}"):
        (document,) = read_documents(given, Config())
        assert (document.doc_id, document.text, document.encoding) == (path.name, "One.\r\nTwo.", "utf-8")


def test_reading_ends_with_a_failure_if_the_file_is_bad(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(b"")
    (failure,) = read_documents(tmp_path / "a.txt.gz", Config())
    assert isinstance(failure, Failure)
    assert (failure.record, failure.reason) == (None, "truncated")
