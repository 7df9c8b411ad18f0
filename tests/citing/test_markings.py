import pytest

from lexchunk import Config, chunk_text
from lexchunk.chunking import chunk_document
from lexchunk.model.source import Mark, SourceDocument

PAGES = [
    f"The {who} met on the fourth of March to review the failure of the compressor at the cold store, and heard "
    f"from the engineer who had inspected it. The {who} then resolved to tell the customer of the loss."
    for who in ("board", "committee", "trustees")
]
EYES = "HIGHLY CONFIDENTIAL - ATTORNEYS' EYES ONLY"


def marked(feet, end="\n\f"):
    return chunk_text("".join(f"{page}\n\n{foot}{end}" for page, foot in zip(PAGES, feet, strict=True)))


def columns(document):
    return [(chunk.bates_start, chunk.legend) for chunk in document.chunks]


@pytest.mark.parametrize("end", ["\n\f", "\n\n"])
@pytest.mark.parametrize("form", ["WEX-00441{}", "WEX_PROD_000441{}", "WEX 00441{}", "WEX00441{}", "00041{}"])
def test_each_page_has_its_own_number_and_legend(form, end):
    numbers = [form.format(n) for n in range(3)]
    document = marked([numbers[0], f"{EYES}      {numbers[1]}", f"Confidential\n{numbers[2]}"], end)
    assert columns(document) == list(zip(numbers, [None, EYES, "Confidential"], strict=True))
    assert [chunk.cite_as for chunk in document.chunks] == numbers
    assert [chunk.text for chunk in document.chunks] == PAGES
    assert {removal.reason for removal in document.removed} == {"bates_number", "legend"}


def test_one_marked_page_is_enough():
    assert columns(marked(["", "CONFIDENTIAL WEX-004411", ""])) == [
        (None, None),
        ("WEX-004411", "CONFIDENTIAL"),
        (None, None),
    ]


def test_a_chunk_over_two_pages_has_both():
    document = chunk_text(f"{PAGES[0]} It was\n\nWEX-004410\n\fagreed by all.\n\n{EYES}\nWEX-004411\n\f")
    (chunk,) = document.chunks
    assert (chunk.bates_start, chunk.bates_end, chunk.legend) == ("WEX-004410", "WEX-004411", EYES)


@pytest.mark.parametrize(
    "feet",
    [
        ["DOC-004411"] * 3,
        ["", "INV-004411", ""],
        ["", "Boston, MA 02110", "MA 02110"],
        ["", "3:17-CV-00072", ""],
        ["", "WEX-004411\nWEX-004412", ""],
        ["", "CONFIDENTIAL INFORMATION", ""],
        ["", "The parties shall mark it as\nCONFIDENTIAL", ""],
        ["", "PROTECTIVE ORDER", ""],
    ],
)
def test_other_numbers_and_words_mark_nothing(feet):
    assert set(columns(marked(feet))) == {(None, None)}


def test_a_word_files_header_marks_all_of_it():
    text = "\n\n".join([*PAGES, "Privileged & Confidential"])
    header = Mark("removed", text.index("Privileged"), len(text), "running_header")
    document = chunk_document(SourceDocument("x", text, marks=(header,)), Config())
    assert columns(document) == [(None, "Privileged & Confidential")] * 3
