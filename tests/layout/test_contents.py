"""What a table of contents shows of the headings, and the lists that only look like one."""

import pytest

from lexchunk import Config, chunk_text
from tests.samples import FILE, PLAN, REVIEW

CONTRACT = Config(doc_type="contract")


@pytest.mark.parametrize(
    ("printed", "title"),
    [
        ("Entire Agreement .  The", "Entire Agreement"),
        ("Termination at End of Term   The", "Termination at End of Term"),
        ("Grant by ORRIN     ORRIN says that the", "Grant by ORRIN"),
    ],
)
def test_titles_as_converters_leave_them(printed, title):
    text = f"1. Fees. {PLAN}\n\n2. {printed} plan is whole. {FILE}\n\n3. Notices. {REVIEW}"
    assert [section.title for section in chunk_text(text, CONTRACT).sections] == ["Fees", title, "Notices"]


ILLNESSES = "Ulcers Cataracts Fistula Hernia Sinusitis Hydrocele Fibroma Pancreatitis Cirrhosis Tonsillitis".split()  # noqa: SIM905
MONTHS = "January February March April June July August September October November".split()  # noqa: SIM905


@pytest.mark.parametrize(
    "items",
    [
        [f"{number}. {illness}" for number, illness in enumerate(ILLNESSES, 1)],
        [f"{number} {month} fee $ 1,592,083" for number, month in enumerate(MONTHS, 1)],
    ],
)
def test_a_list_that_is_printed_twice_is_no_table_of_contents(items):
    document = chunk_text("\n\n".join([PLAN, *items, FILE, *items, REVIEW]), CONTRACT)
    assert "contents" not in {removal.reason for removal in document.removed}


def test_provisions_that_a_later_section_repeats_stay():
    items = [
        f"({letter}) the total cost of {illness}," for letter, illness in zip("abcdefghij", ILLNESSES, strict=True)
    ]
    later = [line for item in items for line in (item, PLAN)]
    document = chunk_text("\n\n".join(["1. The report must state—", *items, "2. So must the next—", *later]), CONTRACT)
    assert not document.removed
