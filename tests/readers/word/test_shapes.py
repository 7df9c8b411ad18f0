"""Only a laid-out page says which words a shape covers, so a Word file with a black bar is refused."""

import pytest

from lexchunk import Failure, chunk_file
from tests.readers.samples import docx
from tests.readers.word.building import paragraph, run

DRAWING = (
    '<w:drawing><anchor xmlns="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" behindDoc="{}">'
    '<extent cx="900000" cy="{}"/><wrapNone/><spPr><solidFill><c val="{}"/></solidFill></spPr></anchor></w:drawing>'
)
OLDER = '<w:pict><rect xmlns="urn:schemas-microsoft-com:vml" style="{}" fillcolor="{}"/></w:pict>'


@pytest.mark.parametrize(
    ("shape", "covers"),
    [
        (DRAWING.format(0, 180_000, "000000"), True),
        (DRAWING.format(0, 180_000, "tx1"), True),
        (DRAWING.format(1, 180_000, "000000"), False),
        (DRAWING.format(0, 12_700, "000000"), False),
        (DRAWING.format(0, 180_000, "FFFF00"), False),
        (OLDER.format("position:absolute;height:14.5pt;z-index:3", "black [3213]"), True),
        (OLDER.format("position:absolute;height:14.5pt;z-index:-3", "black"), False),
        (OLDER.format("width:0;height:1.5pt", "black"), False),
    ],
)
def test_a_black_bar_over_the_text_publishes_none_of_it(shape, covers):
    (found,) = chunk_file(docx(paragraph(run(shape), "The account is held by Ann Thackwray.")), name="bar.docx")
    assert ("Thackwray" in repr(found) + getattr(found, "text", "")) != covers
    assert not covers or (isinstance(found, Failure) and found.reason == "covered_text")
