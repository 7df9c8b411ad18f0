"""Each publisher's markup gives its divisions, labels, headings, quoted matter, notes, pages and fields."""

from datetime import date

import pytest

from tests.readers.markup.publishers import SAMPLES
from tests.readers.markup.reading import outline
from tests.readers.samples import marked, read_one

OUTLINES = {
    "uslm.xml": (
        "{contents Sec. 1. Fees.}|{section {H {# SEC. 1.} FEES.}|{subsection {# (a)} {T In general.—}Add[1] "
        "130 STAT. 642this:|{Q “(8) {struck Ten} Six.”}.}}|{side_note Deadline.}|{N 1 So in original.}"
    ),
    "bill.xml": (
        "{title {H {# TITLE I—}Ferries}|{section {H {# SEC. 101.} Fees}|{subsection {# (a)} {T Name.—}This is"
        " the “Ferry Act”. Add:|{Q “(8) Pay 1 1/2 times.”.}}}}"
    ),
    "ecfr.xml": ("{part {H {# PART 9—}FERRIES}|{section {H {# § 9.1} Fees.}|(a) Write:|{Q Form}|{note [54 FR 9680]}}}"),
    "register.xml": (
        "Ferry Fees|{H I. Air}|Less SO₂, by 10[3][4]|{N 3 One.}|{N 4 Two.}|{table Boat\tFee\n\tDay\tNight\nSkiff\t"
        "$5\t$9}|{Q § 9.1 Fees.|* * * * *}|{boilerplate [FR Doc. 2024-1]}"
    ),
    "act.xml": (
        "The Ferry Order|{article {H {# 1.} Fees}|{paragraph {# (1)} In the Act[2] insert—|{Q “(4) "
        "Pay.”};}}|{schedule {H {# SCHEDULE 1}}|None.}|{N 2 1999 c. 1.}"
    ),
    "judgment.xml": ("CL-21-4|ORRIN v VALE|{crossheading {H Facts}|{paragraph {# 1.} It {struck was} is so.}}"),
    "clml.xml": ("{section {H {# 1} Fees}|{subsection {# (1)} Pay[1].}}|{N 1 Yearly.}"),
    "canada.xml": (
        "Ferry Act|{part {H {# PART 1} Ferries}|{section {H {# 2} Fees}|{subsection {# (1)} Pay.[*]}|{N * In "
        "force.}}}|{crossheading {H Repeal}|{section {# 3} None.}}"
    ),
    "formex.xml": (
        "Regulation 1/2020 on ferries|{recital {# (1)} It is wise[1].}|{chapter {H {# CHAPTER I} "
        "FEES}|{article {H {# Article 1}}|The ‘fee’ is {struck not} 30 000 × 1/365.}}|{N 1 OJ L 1.}"
    ),
    "journal.html": (
        "REGULATION 1/2020|{recital {# (1)} It is wise.}|{chapter {H {# CHAPTER I} FEES}|{article {H {# "
        "Article 1} Scope}|{paragraph {# 1.} Pay[1]:|{point {# (a)} dues.}}|{paragraph {# 2.} Insert:|{Q "
        "‘Article 4|3. None.’.}}}}|Done.|{N 1 OJ L 1.}"
    ),
    "curia.html": ("JUDGMENT|In Case C‑1/20,|{H Costs}|{paragraph {# 7} It provides:|{Q ‘(2) Pay.’}}"),
    "unknown.xml": ("Lease|{clause {H {# 4} Rent}|{paragraph {# (a)} Pay it.}}|{section {H {# 5} Term}|One year.}"),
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
        ("formex.xml", "regulation", "Regulation 1/2020 on ferries"),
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
        ("<d><address><number>12</number><street>Quay Road</street></address></d>", "12|Quay Road"),
        ('<d><clause n="2">2. Pay.</clause></d>', "2. Pay."),
        (
            "<d><x>Pay 7<frac>1/2</frac>%.<fn><label>1</label>Yearly.</fn> Now.</x></d>",
            "Pay 7 1/2%. Now.|{N 1 Yearly.}",
        ),
        (f"<d><x>Seal</x><image>{('QUJD' * 19 + chr(10)) * 9}QQ==</image></d>", "Seal"),
    ],
)
def test_an_unknown_vocabulary_gives_sensible_blocks(markup, text):
    assert outline(read_one("a.xml", markup)) == text
