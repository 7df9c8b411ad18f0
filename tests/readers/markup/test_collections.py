"""EDGAR submissions, issues of the Federal Register, and CourtListener's markup fields."""

import html
import json
from datetime import date

import pytest

from tests.readers.markup.reading import outline
from tests.readers.samples import marked, read, read_one


def document(kind, text):
    return f"<DOCUMENT>\n<TYPE>{kind}\n<SEQUENCE>1\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n"


DOCUMENTS = (
    document(
        "8-K", '<XBRL>\n<?xml version="1.0"?><html><style>p { display: none }</style><div>One.</div></html></XBRL>'
    )
    + document("EX-10.1", "<HTML><P>Two.</P></HTML>")
    + document("EX-99", "Three\nlines.")
    + document("GRAPHIC", "begin 644 a.jpg\nM_]C_X\nend")
    + document("EX-101.LAB", "<XBRL><link>Label</link></XBRL>")
    + document("XML", "<html><p>A viewer's page.</p></html>")
    + document("XML", "var Show={};")
    + document("JSON", '{"version": "2.2"}')
)
SUBMISSION = (
    "<SEC-DOCUMENT>1.txt : 20250415\n<SEC-HEADER>1.hdr.sgml\nCONFORMED SUBMISSION TYPE:\t8-K\n"
    f"FILED AS OF DATE:\t20250415\n\tCOMPANY CONFORMED NAME:\tVALE INC\n</SEC-HEADER>\n{DOCUMENTS}</SEC-DOCUMENT>"
)
FEED = (
    "<SUBMISSION>\r<ACCESSION-NUMBER>1\r<TYPE>8-K\r<FILING-DATE>20250415\r<CONFORMED-NAME>VALE INC\r"
    f"{DOCUMENTS}</SUBMISSION>"
)
ISSUE = """<?xml version="1.0"?><FEDREG><CNTNTS><PRTPAGE P="iii"/><P>Ferries, 90</P></CNTNTS>
<RULES><RULE><PREAMB><PRTPAGE P="90"/><SUBJECT>Ferry Fees</SUBJECT></PREAMB><FRDOC>[FR Doc. 2024-01 Filed]</FRDOC>
</RULE></RULES><NOTICES><NOTICE><PREAMB><SUBJECT>Café Meeting</SUBJECT></PREAMB><FRDOC>[FR Doc. 2024-02 Filed]</FRDOC>
</NOTICE></NOTICES></FEDREG>"""


@pytest.mark.parametrize(("name", "text"), [("a.txt", SUBMISSION), ("a.nc", FEED)], ids=["archive", "feed"])
def test_a_submission_gives_its_filing_and_exhibits_and_no_data(name, text):
    filing = read_one(name, text)
    assert outline(filing) == "{document One.}|{document Two.}|{document Three lines.}"
    assert (filing.title, filing.parties, filing.date_filed) == ("VALE INC 8-K", ("VALE INC",), date(2025, 4, 15))


def test_a_privacy_enhanced_submission_loses_its_wrapper_and_tags():
    wrapper = "-----BEGIN PRIVACY-ENHANCED MESSAGE-----\nMIC-Info: RSA-MD5,RSA,\n Vehqy==\n\n<SEC-DOCUMENT>1.txt\n"
    documents = document("10-K", "<TABLE>\n<S>Fee<F1>\n- ---\n</TABLE>") + document("EX-27", "<ARTICLE> 5")
    assert read_one("a.txt", wrapper + documents).text.split() == ["Fee[1]", "---"]


def test_a_submission_with_no_text_is_an_error():
    assert read_one("a.txt", document("UPLOAD", "<PDF>\nbegin 644 a.pdf\nM\n</PDF>")).reason == "no_text"


def test_an_issue_is_one_document_for_each_rule_or_notice():
    rule, notice = read("FR.xml", ISSUE)
    assert (rule.doc_id, rule.title, rule.doc_type) == ("FR.xml/2024-01", "Ferry Fees", "regulation")
    assert (notice.doc_id, notice.title, notice.doc_type) == ("FR.xml/2024-02", "Café Meeting", None)
    assert marked(rule, "page") == marked(notice, "page") == [("90", "")]


def test_a_single_rule_keeps_the_name_of_its_file():
    assert read_one("FR.xml", ISSUE.partition("<NOTICES>")[0] + "</FEDREG>").doc_id == "FR.xml"


@pytest.mark.parametrize("beside", [{}, {"plain_text": "", "html": None}, {"xml_harvard": "", "html": "<div> </div>"}])
@pytest.mark.parametrize("field", ["html_with_citations", "html_lawbox", "html_columbia", "html_anon_2020"])
def test_a_courtlistener_opinion_may_have_only_one_markup_field(field, beside):
    record = {"id": 7, field: '<p>See <span class="citation"><a href="/c/1">1 U.S. 1</a></span>.</p>'} | beside
    assert read_one("a.json", json.dumps(record)).text == "See 1 U.S. 1."


@pytest.mark.parametrize("name", ["a.txt", "a.htm"])
def test_the_tags_in_the_gpos_plain_text(name):
    text = (
        "[From the U.S. Government Publishing Office]\n\n<DOC>\n\nThe fee <<NOTE: Deadline.>> is\n\n"
        "[[Page 130 STAT. 642]]\n\n<DELETED>ten</DELETED> six dollars."
    )
    law = read_one(name, text if name == "a.txt" else f"<html><pre>{html.escape(text)}</pre></html>")
    assert [reason for reason, _ in marked(law, "removed")] == ["markup", "side_note", "struck"]
    assert marked(law, "page") == [("642", "[[Page 130 STAT. 642]]")]
