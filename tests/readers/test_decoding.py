import codecs
import json

import pytest

from lexchunk import Config
from tests.readers.samples import ROWS, as_rows, jsonl, read, read_one, table

TEXT = "Peña’s fee under § 2 is €5."
SAVED = {
    "utf-8": ("utf-8", b""),
    "utf-8 with BOM": ("utf-8", codecs.BOM_UTF8),
    "utf-16-le with BOM": ("utf-16-le", codecs.BOM_UTF16_LE),
    "utf-16-be with BOM": ("utf-16-be", codecs.BOM_UTF16_BE),
    "utf-16-le": ("utf-16-le", b""),
    "utf-16-be": ("utf-16-be", b""),
    "utf-32-le with BOM": ("utf-32-le", codecs.BOM_UTF32_LE),
    "cp1252": ("cp1252", b""),
}


@pytest.mark.parametrize(("encoding", "bom"), SAVED.values(), ids=SAVED)
class TestEveryEncoding:
    @pytest.mark.parametrize(("name", "content"), [("a.txt", TEXT), ("a.html", f'<meta charset="utf-8"><p>{TEXT}')])
    def test_whole_files(self, name, content, encoding, bom):
        document = read_one(name, bom + content.encode(encoding))
        assert (document.text, document.encoding) == (TEXT, encoding)

    @pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
    @pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
    def test_records(self, name, line_end, encoding, bom):
        content = {
            "a.jsonl": jsonl().replace("\n", line_end),
            "a.json": json.dumps(ROWS, indent=1, ensure_ascii=False).replace("\n", line_end),
            "a.csv": table(lineterminator=line_end),
        }[name]
        documents = read(name, bom + content.encode(encoding))
        assert as_rows(documents) == ROWS
        assert documents[0].encoding == encoding


@pytest.mark.parametrize("text", ["The CAFÉ’S lease, § 5", "Rent is due from the café", "N° 5: Décision"])
def test_short_texts_in_cp1252(text):
    assert read_one("a.txt", text.encode("cp1252")).text == text


def test_a_file_is_judged_whole_and_padding_is_no_sign_of_a_binary():
    text = "Plain words. " * 20_000 + TEXT
    assert read_one("a.txt", text.encode("cp1252")).text == text
    assert read_one("a.txt", TEXT.encode() + bytes(500)).text == TEXT + "\0" * 500


def test_one_record_in_cp1252_does_not_garble_the_others():
    data = jsonl(ROWS[:1]).encode() + jsonl(ROWS[1:]).encode("cp1252")
    assert as_rows(read("a.jsonl", data)) == ROWS


def test_another_encoding_must_be_named_or_declared():
    text = "Суд постановил удовлетворить иск."
    assert read_one("a.txt", text.encode("cp1251"), encoding="windows-1251").text == text
    assert read_one("a.html", f'<meta charset="koi8-r"><p>{text}'.encode("koi8-r")).text == text
    for stale in ("koi8-r", "iso-8859-1", "utf-16", "klingon"):
        assert read_one("a.html", f'<meta charset="{stale}"><p>{text}').text == text
    assert read_one("a.xml", '<?xml version="1.0" encoding="ISO-8859-2"?><p>Sąd</p>'.encode("iso8859-2")).text == "Sąd"


def test_a_configured_encoding_is_applied_before_records_are_cut():
    rows = [{"id": "a", "text": "表"}]  # In Shift JIS its second byte is a backslash.
    documents = read("a.jsonl", jsonl(rows).encode("shift_jis"), encoding="shift_jis")
    assert (as_rows(documents), documents[0].encoding) == (rows, "shift_jis")


def test_a_configured_encoding_is_not_second_guessed_but_a_bom_beats_it():
    assert read_one("a.txt", TEXT.encode("cp1252"), encoding="utf-8").reason == "bad_encoding"
    assert read("a.jsonl", jsonl().encode("cp1252"), encoding="utf-8")[0].reason == "bad_encoding"
    assert read_one("a.txt", TEXT.encode("utf-16"), encoding="cp1252").text == TEXT


@pytest.mark.parametrize("encoding", ["klingon", "base64", ""])
def test_an_impossible_encoding_is_a_usage_error(encoding):
    with pytest.raises(ValueError, match="encoding must be"):
        Config(encoding=encoding)


def test_lone_surrogates_are_replaced_everywhere_and_nuls_kept():
    line = r'{"id": "\ud800", "text": "a\udc00b\u0000\ud83d\ude00", "court": "\ud800", "x": ["\ud800"]}'
    document = read_one("a.jsonl", line, keep_fields=("x",))
    assert (document.doc_id, document.text, document.court) == ("�", "a�b\0😀", "�")
    assert document.metadata == '{"x": ["�"]}'
    assert read_one("a.txt", "ab\ud800c".encode("utf-16", "surrogatepass")).text == "ab�c"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("shift_jis", "cp932", "第①条"),
        ("euc-kr", "cp949", "똠방"),
        ("iso-8859-9", "cp1254", "“İş”"),
        ("iso-2022-jp", "iso2022_jp", "売主"),
    ],
)
def test_a_page_is_decoded_as_a_browser_takes_its_declaration(label, codec, text):
    page = f'<!-- <meta charset="koi8-r"> {"-" * 5000} --><meta charset="{label}"><p>{text}'
    assert read_one("a.html", page.encode(codec)).text == text


def test_a_stray_byte_does_not_garble_a_page_in_utf8():
    assert read_one("a.html", f'<meta charset="utf-8"><p>{TEXT}'.encode() + b"\x92").text == TEXT + "\ufffd"
