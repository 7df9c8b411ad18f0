from datetime import date

import pytest

from lexchunk.errors import UsageError
from lexchunk.search.filters import Where
from tests.report.rows import chunk, document, tables

CHUNKS = [
    chunk("a", court="Vale", date_filed=date(2031, 5, 14), metadata='{"client": "Acme", "tags": ["x", 7]}'),
    chunk("b", court="Dale = Vale", page_start=3, section_path=("I", "Facts"), metadata='{"client": "Birch"}'),
    chunk("c", is_buffered=True, cites=("550 U.S. 544", "42 U.S.C. § 1983")),
]


def passing(*conditions):
    where = Where(conditions)
    (batch,) = tables([document("a", CHUNKS)])["chunks"].to_batches()
    texts = where.apply(batch)["text"].to_pylist()
    where.check_names()
    return "".join(texts)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ([], "abc"),
        (["court=Vale"], "a"),
        (["court=Vale", "court=Dale = Vale"], "ab"),
        (["court=Vale", "page_start=3"], ""),
        (["court="], "c"),
        (["date_filed=2031-05-14"], "a"),
        (["is_buffered=true"], "c"),
        (["section_path=Facts"], "b"),
        (["section_path="], "ac"),
        (["client=Birch"], "b"),
        (["metadata.tags=7"], "a"),
        (["client="], "c"),
        (["Court=vALE", "CLIENT=acme"], "a"),
        (["section_path=FACTS"], "b"),
        (["cites=550 u.s. 544"], "c"),
        (["cites=42 USC §1983"], "c"),
    ],
)
def test_which_chunks_pass(conditions, expected):
    assert passing(*conditions) == expected


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("court", "COLUMN=VALUE"),
        ("date_filed=May", "a date as"),
        ("spans=1", "can't compare"),
        ("clinet=x", "no column"),
    ],
)
def test_a_condition_that_cannot_hold_is_explained(condition, message):
    with pytest.raises(UsageError, match=message):
        passing(condition)
