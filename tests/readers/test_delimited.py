import csv

import pytest

from lexchunk.readers import UnreadableError
from tests.readers.samples import ROWS, as_rows, outcomes, read, read_one, table

SAVED = {
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "separator line": "sep=;\r\n" + table(delimiter=";"),
    "title": 'Rulings, by "year\r\n\r\nText\r\n' + table(),
    "padded title": "Text,\r\n,\r\n" + table(),
    "blank rows": table().replace("\r\nb,", "\r\n\r\n,\r\nb,") + ",,\r\n",
    "header case": table().replace("id,text", " ID , Text "),
    "empty columns": table().replace("\r\n", ",,\r\n"),
    "joined files": table(ROWS[:1]) + table(ROWS[1:]),
    "backslashes": table(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_ways_of_saving(content):
    assert as_rows(read("a.csv", content)) == ROWS


def test_a_backslash_in_standard_csv_is_a_backslash():
    rows = [{"id": "a", "text": 'See "C:\\files\\", then D:\\'}, {"id": "b", "text": "x, y\\"}]
    assert as_rows(read("a.csv", table(rows))) == rows


def test_courtlistener_bulk_with_a_field_of_megabytes_before_its_first_escape():
    text = "A line.\n" * 400_000 + 'He said "no", \\ twice.'
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    document = read_one("a.csv", f'id,plain_text,html_lawbox,cluster_id\n"1","{escaped}","","9"\n')
    assert document.text == text
    assert '"cluster_id": 9' in document.metadata


def test_unquoted_tsv_may_start_with_a_quotation():
    assert read_one("a.tsv", 'id\ttext\n1\t"Goods" means nails.\n').text == '"Goods" means nails.'


def test_a_column_with_an_accent_is_found_in_a_windows_file():
    assert (
        read_one("a.csv", "N°;Décision\n1;Rejeté à Caen".encode("cp1252"), text_field="décision").text
        == "Rejeté à Caen"
    )


def test_one_column_keeps_its_commas():
    assert [document.text for document in read("a.csv", 'text\nOne, two.\n"A ""b"""\n')] == ["One, two.", 'A "b"']


def test_a_last_row_that_was_cut_is_not_taken_for_a_short_one():
    assert outcomes(read("a.csv", "id,text,court\n1,Short row.\n2,Cut in the mid")) == ["1", "truncated"]


@pytest.mark.parametrize(
    ("content", "cut"),
    [
        ("id,text\n1,It is granted.\n2,It is denied.\n3,It is moot.", 4),
        ("id,text,date_filed\n1,A,2021-03-14\n2,B,2021-03-15\n3,C,2021-03-16", 1),
    ],
)
def test_a_cut_in_an_unquoted_last_field_shows_against_the_rows_above(content, cut):
    assert outcomes(read("a.csv", content)) == outcomes(read("a.csv", content[:-cut] + "\n")) == ["1", "2", "3"]
    assert outcomes(read("a.csv", content[:-cut])) == ["1", "2", "truncated"]


def test_bad_rows_fail_alone_and_name_their_line():
    items = read("a.csv", 'id,text\n1,"Two\nlines"\n2,an unquoted, comma\n3,"a "quote" inside"\n4\n5,Fine.\n')
    assert outcomes(items) == ["1", "invalid_csv", "invalid_csv", "no_text", "5"]
    assert [item.record for item in items] == ["line 2", "line 4", "line 5", "line 6", "line 7"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('id,text\n1,"Never closed\n2,Lost\n', "line 2 is never closed"),
        ("Rulings\nkey;ruling\n1;Text.\n", "The fields are: key, ruling"),
        ("text,text\nOne,Two\n", "two columns 'text'"),
    ],
)
def test_refusals_name_the_cause(content, words):
    with pytest.raises(UnreadableError, match=words):
        read("a.csv", content)


def test_the_standard_sniffer_would_refuse_a_titled_file():
    content = "Rulings, by year, all courts\r\nid;text\r\n1;Granted, in part, today\r\n2;Denied, with costs, today\r\n"
    with pytest.raises(csv.Error, match="Could not determine"):
        csv.Sniffer().sniff(content, ",;\t|")
    assert read("a.csv", content)[0].text == "Granted, in part, today"


def test_the_standard_field_limit_would_make_rows_of_a_long_field():
    content = 'id,text\n1,"' + "x" * 1_100_000 + '\n2,Quoted."\n3,Real.\n'
    before = csv.field_size_limit(1_000_000)
    rows = csv.reader(content.splitlines()[1:])
    with pytest.raises(csv.Error):
        next(rows)
    csv.field_size_limit(before)
    assert next(rows)[0] == "2"
    assert outcomes(read("a.csv", content, max_document_mb=1)) == ["too_large", "3"]
