"""Each publisher's markup gives its divisions, labels, headings, quoted matter, notes, pages and fields."""

from datetime import date

import pytest

from tests.readers.markup.publishers import SAMPLES
from tests.readers.markup.reading import outline
from tests.readers.samples import marked, read_one

OUTLINES = {
@@
}


@pytest.mark.parametrize("name", SAMPLES)
def test_structure(name):
    assert outline(read_one(name, SAMPLES[name])) == OUTLINES[name]


@pytest.mark.parametrize(
    ("name", "doc_type", "title"),
    [
        ("uslm.xml", "statute", "Ferry Act"),
        ("bill.xml", "statute", "Ferry Act"),
        ("ecfr.xml", "regulation", None),
        ("register.xml", "regulation", "Ferry Fees"),
        ("act.xml", "regulation", "The Ferry Order"),
        ("clml.xml", "statute", "Ferry Act"),
        ("canada.xml", "statute", "Ferry Act"),
        ("formex.xml", "statute", "Regulation 1/2020 on ferries"),
        ("unknown.xml", None, "Lease"),
    ],
)
def test_type_and_title(name, doc_type, title):
    document = read_one(name, SAMPLES[name])
    assert (document.doc_type, document.title) == (doc_type, title)


def test_the_fields_of_a_judgment():
    document = read_one("judgment.xml", SAMPLES["judgment.xml"])
    assert (document.doc_type, document.court, document.case_name) == ("opinion", "The High Court", "Orrin v Vale")
    assert (document.docket_number, document.date_filed) == ("CL-21-4", date(2022, 3, 1))
    assert document.parties == ("ORRIN", "VALE")


@pytest.mark.parametrize(("name", "page"), [("uslm.xml", ("642", "130 STAT. 642")), ("formex.xml", ("2", ""))])
def test_pages(name, page):
    assert marked(read_one(name, SAMPLES[name]), "page") == [page]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<d><x><who>Ada</who> <who>Orrin</who> pays.</x></d>", "Ada Orrin pays."),
        ("<d><x>Fees<para>One.</para><para>Two.</para></x></d>", "Fees|One.|Two."),
        ("<d><code>A1</code><time>noon</time><template>Sign here.</template></d>", "A1|noon|Sign here."),
        ("<d><p><s>One.</s><s>Two.</s></p></d>", "One. Two."),
        ('<d><clause n="2">2. Pay.</clause></d>', "2. Pay."),
        ("<d><x>Pay 7<frac>1/2</frac>%.<fn><label>1</label>Yearly.</fn> Now.</x></d>", "Pay 7 1/2%. Now.|{N 1 Yearly.}"),
        (f"<d><x>Seal</x><image>{('QUJD' * 19 + chr(10)) * 9}QQ==</image></d>", "Seal"),
    ],
)
def test_an_unknown_vocabulary_gives_sensible_blocks(markup, text):
    assert outline(read_one("a.xml", markup)) == text
