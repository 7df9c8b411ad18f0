from dataclasses import replace

import pytest

from lexchunk.model.source import Mark
from lexchunk.model.stages import Block, Place
from tests.samples import PLAN
from tests.stages.outlines import chunks_of, lines_of

ROWS = [f"Holder no. {n}. Of Dover.\t\t${n},000" for n in range(10, 30)]


def table(rows, headers=0, **settings):
    text, blocks = lines_of(rows)
    marks = [Mark("table", 0, len(text))]
    marks += [Mark("row", row.start, row.end, "header" if n < headers else None) for n, row in enumerate(blocks)]
    blocks = [Block(at.end - len(row.lstrip()), at.end, Place(), "row") for row, at in zip(rows, blocks, strict=True)]
    return chunks_of(text, blocks, settings, marks)


@pytest.mark.parametrize("headers", [["Name\tClass\tPaid"], ["\tShares\tPrice", "Name\t(2030)\t(2031)"]])
def test_a_long_table_is_divided_between_rows_and_later_chunks_have_its_header(headers):
    found = table([*headers, *ROWS], len(headers), max_chars=200)
    assert [line for chunk in found for line in chunk.text.split("\n")] == [*headers, *ROWS]
    assert [chunk.context for chunk in found] == [None] + ["\n".join(headers)] * (len(found) - 1)
    assert {chunk.type for chunk in found} == {"table"}
    assert {issue for chunk in found for issue in chunk.issues} <= {"too_short"}


def test_an_unlabelled_first_row_is_the_header_only_if_it_reads_as_one():
    assert table(["Name\t2030\t2031", *ROWS], max_chars=200)[-1].context == "Name\t2030\t2031"
    assert table(ROWS, max_chars=200)[-1].context is None


def test_the_header_holds_under_a_subheading_but_not_after_prose():
    rows = [
        "Service      Hours      Rate",
        "Filing      2      $5",
        "Copies      3      $6",
        PLAN,
        "Rent      1      $9",
    ]
    text, blocks = lines_of(rows)
    blocks = [replace(block, kind="row", place=Place(section=n // 2)) for n, block in enumerate(blocks)]
    blocks[3].kind = "text"
    found = chunks_of(text, blocks, {"min_chars": 0})
    assert [chunk.context for chunk in found] == [None, "Service\tHours\tRate", None, None]


def test_each_row_of_a_table_of_definitions_is_a_chunk_with_no_header():
    found = table(["“Fees”\tmeans the price", "“Term”\tone year"])
    assert [(chunk.defined_term, chunk.context) for chunk in found] == [("Fees", None), ("Term", None)]


def test_a_row_that_fits_the_cap_is_never_cut():
    row = f"{PLAN}\t$5"
    assert [chunk.text for chunk in table(["Term\tFee", row], 1, max_chars=len(row))] == ["Term\tFee", row]


def test_plain_text_gives_cells_and_a_header_too():
    rows = [f"Service of kind {n}        {n}        $    {n}.00" for n in range(10, 40)]
    text, blocks = lines_of([PLAN, "Service          Hours       Rate", *rows])
    found = chunks_of(text, [*blocks[:2], *(replace(block, kind="row") for block in blocks[2:])], {"max_chars": 300})
    assert [chunk.type for chunk in found[:2]] == ["single_paragraph", "table"]
    assert found[-1].context == "Service\tHours\tRate"
    assert found[-1].text.endswith("Service of kind 39\t39\t$ 39.00")
