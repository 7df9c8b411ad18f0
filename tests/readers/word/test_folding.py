import gc
import re

import pytest

from lexchunk.readers.word.folding import folded
from lexchunk.readers.word.package import Package
from tests.readers.samples import WORD, marked
from tests.readers.word.building import NUMBERING, lines, paragraph, read, run
from tests.readers.word.test_concealment import CASES, PICTURE, STYLES, THEME

BODY = "".join(blocks for blocks, _ in CASES.values() if PICTURE not in blocks)
BODY += paragraph("One", run("Two", "vanish"), item="10")
PARTS = {"styles": STYLES, "numbering": NUMBERING, "files": {"theme:theme.xml": THEME}}
SPELLINGS = {
    "indented": lambda xml: re.sub(">(?=<)", ">\n  ", xml),
    "with revision ids": lambda xml: re.sub("<w:([pr])>", r'<w:\1 w:rsidR="00A1" w:rsidRPr="00B2">', xml),
    "with tags in comments": lambda xml: xml.replace("<w:rPr>", "<w:rPr><!-- </w:rPr><w:t>x</w:t></w:r> -->"),
    "with tags in instructions": lambda xml: xml.replace("<w:rPr>", "<w:rPr><?a </w:rPr>?>"),
    "with CDATA": lambda xml: xml.replace(">Ada<", "><![CDATA[Ada]]><"),
    "with another prefix": lambda xml: f"<w:sdt {WORD.replace(':w=', ':x=')}>{xml.replace('w:', 'x:')}</w:sdt>",
    "with a prefix that only the body declares": lambda xml: (
        f'<w:sdt xmlns:y="urn:y">{xml.replace("<w:rPr>", "<w:rPr><y:glow/>")}</w:sdt>'
    ),
    "with tracked formatting": lambda xml: xml.replace(
        "</w:rPr>", "<w:rPrChange><w:rPr></w:rPr></w:rPrChange></w:rPr>"
    ),
}


def test_each_set_of_properties_is_parsed_once():
    body = paragraph(run("One", "b"), run("Two", "b"), own="jc=center") * 50
    shorter = folded(f"<w:body>{body}</w:body>".encode(), 0)
    assert (shorter.count(b"<w:b/>"), shorter.count(b"<w:jc "), shorter.count(b"Two")) == (1, 1, 50)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_same_is_shown_and_hidden_however_the_xml_is_spelt(spelling):
    plain, other = read(BODY, **PARTS), read(SPELLINGS[spelling](BODY), **PARTS)
    assert "█" in plain.text and "Two" not in plain.text and marked(plain, "removed")
    assert other == plain


def test_a_hidden_run_in_an_equation_is_left_out():
    runs = run("x") + run("Ada", "vanish") + run("Bo", "highlight=black")
    math = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    assert lines(paragraph(f'<oMath xmlns="{math}">{runs}</oMath>')) == ["x█"]


def test_the_trees_are_freed_without_the_collector():
    gc.collect()
    gc.disable()
    try:
        read(BODY, **PARTS)
        assert not any(type(each) is Package for each in gc.get_objects())
    finally:
        gc.enable()
