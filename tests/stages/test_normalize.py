import pytest

from lexchunk import chunk_text
from tests.samples import texts


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("One\xa0two\u2003three\tfour.", "One two three four."),
        ("The ﬁnal oﬀer.", "The final offer."),
        ("A zero\u200bwidth, a nul\x00 and a soft hy\xadphen.", "A zerowidth, a nul and a soft hyphen."),
        ("It ran on\r\nand on\rand on.", "It ran on and on and on."),
        ("A disability . . . from work.", "A disability... from work."),
        ("Return the goods. . . . No fee is due.", "Return the goods.... No fee is due."),
        ("Keep § 2, ¶ 3, ½, m², “this” — and ‘that’.", "Keep § 2, ¶ 3, ½, m², “this” — and ‘that’."),
        ("Joiners stay: می\u200cخواهم 👩\u200d⚖.", "Joiners stay: می\u200cخواهم 👩\u200d⚖."),
    ],
)
def test_final_text(source, text):
    assert texts(source) == [text]


def test_offsets_count_code_points_of_the_text_as_given():
    source = "😀 The ﬁrst one.\r\n\r\nThe second one."
    document = chunk_text(source)
    assert document.text == source
    assert [source[start:end] for start, end in document.chunks[0].spans] == ["😀 The ﬁrst one.", "The second one."]


@pytest.mark.parametrize("source", ["", " \n\f\t", "\u200b\x00"])
def test_a_document_with_nothing_visible_has_no_rows(source):
    document = chunk_text(source)
    assert (document.chunks, document.removed) == ((), ())
