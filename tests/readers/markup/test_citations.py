import pytest

from tests.readers.samples import marked, read, read_one

USLM = 'xmlns="http://xml.house.gov/schemas/uslm/1.0"'
CLML = 'xmlns="http://www.legislation.gov.uk/namespaces/legislation" DocumentURI="http://www.legislation.gov.uk/{}"'
CANADA = "<Statute><Identification><Chapter>{}</Chapter></Identification></Statute>"
ANNUAL = "<AnnualStatuteId><AnnualStatuteNumber>7</AnnualStatuteNumber><YYYY>2031</YYYY></AnnualStatuteId>"
FORMEX = "<ACT><BIB.INSTANCE/><TITLE><TI><P>{} of 3 May</P></TI></TITLE></ACT>"
JUDGMENT = "<akomaNtoso><judgment><{0}><neutralCitation>{1}</neutralCitation></{0}></judgment></akomaNtoso>"
DECLARED = [
    (f'<uscDoc {USLM}><main><title identifier="/us/usc/t11"/></main></uscDoc>', "11 U.S.C."),
    (f'<uscDoc {USLM}><main><title identifier="/us/usc/t11a"/></main></uscDoc>', None),
    (f"<pLaw {USLM}><meta><citableAs>Public Law 130–4</citableAs></meta></pLaw>", "Public Law 130-4"),
    (
        "<bill><form><congress>130th CONGRESS</congress><legis-num>H. R. 9</legis-num></form><legis-body/></bill>",
        "H.R. 9, 130th Cong.",
    ),
    ('<ECFR><DIV5 NODE="12:8.0.2" TYPE="PART"/></ECFR>', "12 C.F.R."),
    (
        JUDGMENT.format("header", "[2031] EWCA CIV 5"),
        "[2031] EWCA Civ 5",
    ),
    (
        JUDGMENT.format("judgmentBody", "[2030] UKSC 1"),
        None,
    ),
    (f"<Legislation {CLML.format('ukpga/2031/15/section/2')}/>", "2031 c. 15"),
    (f"<Legislation {CLML.format('uksi/2031/150')}/>", "SI 2031/150"),
    (CANADA.format('<ConsolidatedNumber official="yes">Z-9</ConsolidatedNumber>'), "R.S.C. 1985, c. Z-9"),
    (CANADA.format(f'<ConsolidatedNumber official="no">Z-9.5</ConsolidatedNumber>{ANNUAL}'), "S.C. 2031, c. 7"),
    (FORMEX.format("COUNCIL REGULATION (EU) 2031/44"), "Regulation (EU) 2031/44"),
    (FORMEX.format("Corrigendum to Regulation (EU) 2031/44"), None),
    ('<JUDGMENT><BIB.JUDGMENT><NO.ECLI ECLI="ECLI:EU:C:2031:3"/></BIB.JUDGMENT></JUDGMENT>', "ECLI:EU:C:2031:3"),
    ('<html><p class="oj-doc-ti">DIRECTIVE 2009/999/EC OF THE COUNCIL</p></html>', "Directive 2009/999/EC"),
    ('<html><p class="case_cite">999 U.S. 109</p></html>', "999 U.S. 109"),
]


@pytest.mark.parametrize(("markup", "citation"), DECLARED)
def test_a_declared_citation(markup, citation):
    assert read_one("a.xml", markup).citation == citation


def test_each_document_of_the_register_is_cited_by_the_page_that_it_starts_on():
    rule = "<RULE><PREAMB>{}<AGENCY>Harbours</AGENCY><P>Fees {} rise.</P></PREAMB><FRDOC>Doc. 2031-{}</FRDOC></RULE>"
    rules = rule.format('<PRTPAGE P="70"/>', '<PRTPAGE P="71"/>', 1) + rule.format("", '<PRTPAGE P="72"/>', 2)
    documents = read("a.xml", f"<FEDREG><VOL>96</VOL>{rules}</FEDREG>")
    assert [document.citation for document in documents] == ["96 Fed. Reg. 70", "96 Fed. Reg. 71"]


def test_a_reference_links_to_a_section_of_the_same_document_only():
    references = '<ref href="/us/usc/t9/s1">section 1</ref> and <ref href="/us/usc/t8/s1">section 1 of title 8</ref>'
    section = f'<section identifier="/us/usc/t9/s1"><num>§ 1.</num><content>See {references}.</content></section>'
    document = read_one("a.xml", f"<uscDoc {USLM}>{section}</uscDoc>")
    assert marked(document, "link") == [("/us/usc/t9/s1", "section 1")]
    assert marked(document, "anchor") == [("/us/usc/t9/s1", document.text)]
