"""Records: JSON, Parquet, their fields, and the exports that are recognised by them."""

import json
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from lexchunk.readers import UnreadableError
from tests.readers.samples import CASE_XML, ROWS, as_rows, jsonl, marked, outcomes, parquet, read, read_one


def record(fields, **settings):
    return read_one("a.jsonl", json.dumps(fields), **settings)


def test_a_broken_line_fails_alone_and_says_where():
    items = read("a.jsonl", jsonl(ROWS[:1]) + '\n{"id": 2, "text": oops}\n[1]\n' + jsonl(ROWS[1:2]) + '{"text": "cu')
    assert outcomes(items) == ["a", "invalid_json", "invalid_json", "b", "truncated"]
    assert [item.record for item in items] == ["line 1", "line 3", "line 4", "line 5", "line 6"]
    assert "oops" in items[1].message


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        jsonl(),
        "".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps({"count": 3, "next": None, "results": ROWS}),
    ],
    ids=["array", "lines", "concatenated", "page of results"],
)
def test_shapes_of_json(content):
    assert as_rows(read("a.json", content)) == ROWS


def test_json_is_cut_rightly_wherever_a_block_ends(monkeypatch):
    rows = [{"id": str(n), "text": '\\"}]' * n + "\\"} for n in range(60)]
    for size in (1, 2, 7):
        monkeypatch.setattr("lexchunk.readers.json_values.BLOCK", size)
        assert as_rows(read("a.json", json.dumps(rows))) == rows


def test_a_bad_item_of_an_array_fails_alone():
    items = read("a.json", '[{"id": 1, "text": "A."}, null, "x", {"id": 2, text}, {"id": 3, "text": "B."}]')
    assert outcomes(items) == ["1", "invalid_json", "invalid_json", "invalid_json", "3"]


@pytest.mark.parametrize("depth", [300, 100_000])
def test_deep_json_is_refused(depth):
    assert read_one("a.jsonl", '{"text": "A.", "x": ' + "[" * depth + "]" * depth + "}\n").reason == "too_deep"


@pytest.mark.parametrize(("given", "doc_id"), [(7, "7"), (7.0, "7"), (0, "0"), (" x ", "x"), ({"$oid": "5f"}, "5f")])
def test_ids(given, doc_id):
    assert record({"id": given, "text": "A."}).doc_id == doc_id


def test_a_record_without_an_id_is_named_by_its_file_and_text_not_its_place():
    first, second = read("x/a.jsonl", '{"text": "A."}\n{"id": null, "text": "B."}')
    assert first.doc_id.startswith("x/a.jsonl#")
    assert first.doc_id != second.doc_id == read_one("x/a.jsonl", '{"text": "B."}').doc_id


def test_dotted_paths():
    fields = {"meta": {"Key": 4, "tags": ["x"]}, "parts": [{"body": "One."}, {"body": "Two."}], "a.b": float("nan")}
    document = record(fields, text_field="parts.body", id_field="meta.key", keep_fields=("meta.tags", "a.b", "gone"))
    assert (document.doc_id, document.text) == ("4", "One.\n\nTwo.")
    assert json.loads(document.metadata) == {"meta.tags": ["x"], "a.b": None, "gone": None}
    assert record(fields, text_field="parts.1.body").text == "Two."


def test_a_missing_field_lists_those_that_are_there():
    fields = {"id": 1, "ruling": {"words": "A."}}
    for failure in (record(fields), record(fields, text_field="ruling.text")):
        assert (failure.reason, failure.doc_id) == ("no_text_field", "1")
        assert "id, ruling.words" in failure.message
    assert record(ROWS[0], id_field="key").reason == record(ROWS[0], id_field="id.key").reason == "no_id_field"
    assert record({"text": None}).reason == record({"text": 5}).reason == "no_text"
    with pytest.raises(UnreadableError, match="id, ruling"):
        read("a.parquet", parquet([fields]))


def test_case_fields():
    fields = {"Court": "Tax Court", "docketNumber": 12, "case_name": "A v. B", "opinion_part": "Dissent"}
    document = record({"text": "A.", **fields})
    assert (document.court, document.docket_number, document.case_name) == ("Tax Court", "12", "A v. B")
    assert (document.opinion_part, document.metadata) == ("dissent", None)


@pytest.mark.parametrize(
    "written",
    ["2021-03-14", "2021-03-14T23:00:00Z", "March 14, 2021", "14-Mar-2021", "3/14/2021", "14.03.2021", 20210314],
)
def test_dates(written):
    assert record({"text": "A.", "date_filed": written}).date_filed == date(2021, 3, 14)


@pytest.mark.parametrize("written", ["03/04/2021", "2021-03", "2021-02-30", "44259"])
def test_an_unclear_date_is_not_guessed(written, caplog):
    document = read_one(f"{written}/a.jsonl", json.dumps({"text": "A.", "date_filed": written}))
    assert document.date_filed is None
    assert written in caplog.text


def test_parquet_types():
    columns = {
        "id": pa.array([5]),
        "text": pa.array(["Peña".encode("cp1252")]),
        "date_filed": pa.array([datetime(2021, 3, 14, 9)]),
        "fee": pa.array([Decimal("1.50")]),
        "seen": pa.array([1], pa.timestamp("ns")),
        "tags": pa.array([[("k", "v")]], pa.map_(pa.string(), pa.string())),
    }
    document = read_one("a.parquet", parquet(pa.table(columns)), keep_fields=("fee", "tags.k", "seen"))
    assert (document.doc_id, document.text, document.encoding) == ("5", "Peña", "cp1252")
    assert (document.date_filed, document.record) == (date(2021, 3, 14), "row 1")
    assert json.loads(document.metadata).items() >= {"fee": "1.50", "tags.k": "v"}.items()


OPINION = {
    "resource_uri": "https://example.test/api/rest/v3/opinions/77/",
    "cluster": "https://example.test/api/rest/v3/clusters/70/",
    "author_str": "Orrin",
    "type": "040dissent",
    "plain_text": "Plain.",
    "html": "<p>Marked up.</p>",
    "html_lawbox": "",
}


def test_courtlistener():
    document = record(OPINION)
    assert (document.doc_id, document.text, document.opinion_part) == ("77", "Plain.", "dissent")
    assert json.loads(document.metadata) == {
        "cluster_id": 70,
        "type": "040dissent",
        "author_id": None,
        "author": "Orrin",
    }
    assert record(OPINION | {"plain_text": "A &amp; B, R&D, &c."}).text == "A & B, R&D, &c."
    assert record(OPINION | {"type": "010combined"}).opinion_part is None


def test_courtlistener_prefers_star_pages_then_plain_text_then_any_markup():
    paged = record(OPINION | {"html_lawbox": '<p>On <span class="star-pagination">*5</span> it.</p>'})
    assert marked(paged, "page") == [("5", "*5")]
    assert record(OPINION | {"plain_text": ""}).text == record(OPINION, text_field="html").text == "Marked up."
    assert record(OPINION | {"plain_text": "", "html": None}).reason == "no_text"


CASE = {"id": 9, "name_abbreviation": "Orrin v. Vale", "decision_date": "2005-08-25", "court": {"name": "Tax Court"}}


def test_caselaw_access_fields_beat_the_caption():
    document = record(CASE | {"casebody": {"data": CASE_XML}, "citations": [{"cite": "1 T.C. 10"}]})
    assert (document.case_name, document.court, document.date_filed) == (
        "Orrin v. Vale",
        "Tax Court",
        date(2005, 8, 25),
    )
    assert document.docket_number == "04-738"
    assert json.loads(document.metadata)["citations"] == ["1 T.C. 10"]


def test_caselaw_access_text_edition():
    opinions = [{"type": "majority", "text": "One <is> 1.\nTwo."}, {"type": "dissent", "text": "No."}]
    document = record(CASE | {"first_page": "10", "casebody": {"head_matter": "Head.", "opinions": opinions}})
    assert marked(document, "part") == [("majority", "One <is> 1.\n\nTwo."), ("dissent", "No.")]
    assert marked(document, "page") == []


def test_any_field_may_be_mapped_and_inputs_with_other_names_share_the_settings(caplog):
    field_map = ("text=ruling", "doc_id=meta.key", "doc_id=Ref", "court=meta.forum", "court=Tribunal")
    field_map += ("parties=sides.name", "doc_type=kind", "title=Name")
    record = {"ruling": "One.", "meta": {"key": 7, "forum": "Tax Court"}, "sides": [{"name": "A"}, {"name": "B"}]}
    first = read_one("a.jsonl", jsonl([record | {"kind": "Opinion", "name": "A v. B"}]), field_map=field_map)
    assert (first.doc_id, first.text, first.court, first.parties) == ("7", "One.", "Tax Court", ("A", "B"))
    assert (first.doc_type, first.title, caplog.text) == ("opinion", "A v. B", "")
    second = read_one("b.csv", "Ref,text,Tribunal,parties,kind\n8,Two.,EAT,C Inc.; D,memo\n", field_map=field_map)
    assert (second.doc_id, second.text, second.court, second.parties) == ("8", "Two.", "EAT", ("C Inc.", "D"))
    assert second.doc_type is None
    assert "b.csv: no field that --field gives for title" in caplog.text


@pytest.mark.parametrize("entry", ["court", "judge=a", "court="])
def test_an_impossible_mapping_is_a_usage_error(entry):
    with pytest.raises(ValueError, match="NAME=PATH"):
        read("a.jsonl", "", field_map=(entry,))


def test_a_field_named_markdown_is_read_as_markdown():
    assert read_one("a.jsonl", jsonl([{"Markdown": "# Rent\n\nIt is **due**."}])).text == "Rent\n\nIt is due."


@pytest.mark.parametrize(
    ("fields", "settings"),
    [
        ({"text": "A.", "Citation": "59 P.3d 1237"}, {}),
        ({"text": "A.", "citation": ["59 P.3d 1237", "118 Nev. 943"]}, {}),
        ({"text": "A.", "meta": {"cite": "59 P.3d 1237"}}, {"field_map": ("citation=meta.cite",)}),
        (
            {
                "html_lawbox": "<p>A.</p>",
                "cluster": {"citations": [{"volume": 59, "reporter": "P.3d", "page": "1237"}]},
            },
            {},
        ),
        ({"casebody": "A.", "citations": [{"cite": "1 Nev. 2"}, {"cite": "59 P.3d 1237", "type": "official"}]}, {}),
    ],
)
def test_a_record_gives_its_citation(fields, settings):
    assert record(fields, **settings).citation == "59 P.3d 1237"


def test_a_list_of_citations_may_be_of_other_cases_and_is_not_taken():
    assert record({"text": "A.", "citations": ["550 U.S. 544"]}).citation is None


def test_no_field_keeps_a_nul():
    document = record({"id": "a\0", "title": "The\0Order", "text": "A.", "tag": "x\0y"}, keep_fields=("tag",))
    assert (document.doc_id, document.title, document.metadata) == ("a\ufffd", "The Order", '{"tag": "x y"}')
