"""The court, docket number, case name and date, from invented captions in many courts' styles."""

from datetime import date

import pytest

from lexchunk import chunk_text
from tests.samples import FILE, PLAN, REVIEW

BODY = f"\n\n1. {PLAN}\n\n2. {FILE}\n\n3. {REVIEW}\n"
MARCH_3 = date(2031, 3, 3)

CAPTIONS = {
    "pleading paper": (
        """\
Ann Lane (SBN 123456)
LANE & COLE LLP
500 Court Street, Suite 12
Vale, CA 94105-2200
Telephone: 415-555-0100
Attorneys for Plaintiff

        SUPERIOR COURT OF THE STATE OF CALIFORNIA
               FOR THE COUNTY OF VALE

ORRIN MILLS, INC., a Delaware      )   Case No. 31STCV04410
corporation,                       )
          Plaintiff,               )   NOTICE OF MOTION AND MOTION
     vs.                           )   TO COMPEL ARBITRATION
TIDEWATER STORAGE, LLC; and        )
DOES 1 through 10,                 )   Date: May 5, 2031
          Defendants.              )   Time: 8:30 a.m.
___________________________________)   Action Filed: January 2, 2030""",
        ("SUPERIOR COURT OF THE STATE OF CALIFORNIA FOR THE COUNTY OF VALE", "31STCV04410"),
        ("ORRIN MILLS, INC. v. TIDEWATER STORAGE, LLC", None),
    ),
    "stamped state filing": (
        """\
FILED: VALE COUNTY CLERK 03/03/2031 04:12 PM            INDEX NO. 650123/2031

SUPREME COURT OF THE STATE OF NEW YORK
COUNTY OF VALE
-------------------------------------x
ANN ORRIN,                           :   Index No. 650123/2031
                    Plaintiff,       :
     - against -                     :   VERIFIED COMPLAINT
BIRCH TOWERS CORP.,                  :
                    Defendant.       :
-------------------------------------x""",
        ("SUPREME COURT OF THE STATE OF NEW YORK COUNTY OF VALE", "650123/2031"),
        ("ANN ORRIN v. BIRCH TOWERS CORP.", MARCH_3),
    ),
    "section signs": (
        """\
                    CAUSE NO. DC-31-04410

ANN ORRIN,                 §     IN THE DISTRICT COURT OF
     Plaintiff,            §
v.                         §     VALE COUNTY, TEXAS
BIRCH TOWERS CORP.,        §
     Defendant.            §     14TH JUDICIAL DISTRICT

              PLAINTIFF'S ORIGINAL PETITION""",
        ("DISTRICT COURT OF VALE COUNTY, TEXAS", "DC-31-04410"),
        ("ANN ORRIN v. BIRCH TOWERS CORP.", None),
    ),
    "brief's cover": (
        """\
No. 31-441

IN THE
Supreme Court of the United States

ORRIN MILLS, INC.,
Petitioner,
v.
VALE COUNTY, ET AL.,
Respondents.

On Writ of Certiorari to the
United States Court of Appeals
for the Ninth Circuit

BRIEF FOR PETITIONER

ANN LANE
Counsel of Record
12 High Street
Vale, MA 02110""",
        ("Supreme Court of the United States", "31-441"),
        ("ORRIN MILLS, INC. v. VALE COUNTY, ET AL.", None),
    ),
    "research service": (
        """\
Orrin v. Birch Towers Corp.

Court of Appeals of Vale, Second District

January 8, 2031, Argued; March 3, 2031, Decided

No. 2-30-0441

Reporter
2031 Vale App. 44

Opinion""",
        ("Court of Appeals of Vale, Second District", "2-30-0441"),
        ("Orrin v. Birch Towers Corp.", MARCH_3),
    ),
    "criminal case": (
        """\
UNITED STATES DISTRICT COURT
SOUTHERN DISTRICT OF VALE

UNITED STATES OF AMERICA

     -v-                                     31 Cr. 441 (ABC)

JOHN ORRIN,                                  OPINION AND ORDER
          Defendant.""",
        ("UNITED STATES DISTRICT COURT SOUTHERN DISTRICT OF VALE", "31 Cr. 441"),
        ("UNITED STATES OF AMERICA v. JOHN ORRIN", None),
    ),
    "a dispute in a bankruptcy": (
        """\
UNITED STATES BANKRUPTCY COURT
FOR THE
DISTRICT OF VALE

IN RE ORRIN MILLS, INC.,
     Debtor,
ANN LANE, Trustee,
     Plaintiff,
v.                                Case No. 31-04410
BIRCH TOWERS CORP.,
     Defendant.""",
        ("UNITED STATES BANKRUPTCY COURT FOR THE DISTRICT OF VALE", "31-04410"),
        ("ANN LANE v. BIRCH TOWERS CORP.", None),
    ),
    "agency": (
        """\
UNITED STATES OF AMERICA
BEFORE THE FEDERAL TRADE COMMISSION

In the Matter of                    )
                                    )     Docket No. 9441
ORRIN MILLS, INC.,                  )
     a corporation.                 )

COMPLAINT""",
        ("FEDERAL TRADE COMMISSION", "9441"),
        ("In the Matter of ORRIN MILLS, INC.", None),
    ),
    "England": (
        """\
Neutral Citation Number: [2031] EWCA Civ 44
Case No: CA-2030-000441
IN THE COURT OF APPEAL (CIVIL DIVISION)
ON APPEAL FROM THE HIGH COURT OF JUSTICE
Royal Courts of Justice
Date: 03/04/2031
Before:
LORD JUSTICE LANE
Between:
R (on the application of ORRIN)\tAppellant
- and -
VALE BOROUGH COUNCIL\tRespondent
Hearing date: 8 January 2031
Approved Judgment""",
        ("COURT OF APPEAL (CIVIL DIVISION)", "CA-2030-000441"),
        ("R (on the application of ORRIN) v. VALE BOROUGH COUNCIL", date(2031, 4, 3)),
    ),
    "a court that prints no name": (
        """\
Hilary Term
[2031] UKSC 4
On appeal from: [2030] EWCA Civ 44

JUDGMENT

Orrin (Appellant) v Vale Borough Council (Respondent)

before

Lord Lane, President
Lady Cole

JUDGMENT GIVEN ON
3 March 2031

Heard on 8 January 2031""",
        (None, None),
        ("Orrin v. Vale Borough Council", MARCH_3),
    ),
    "Scotland": (
        """\
OUTER HOUSE, COURT OF SESSION

[2031] CSOH 44
CA44/30

OPINION OF LORD LANE

In the cause

ORRIN MILLS LIMITED
Pursuer
against
BIRCH TOWERS LIMITED
Defender

3 March 2031""",
        ("OUTER HOUSE, COURT OF SESSION", "CA44/30"),
        ("ORRIN MILLS LIMITED v. BIRCH TOWERS LIMITED", MARCH_3),
    ),
    "Ontario": (
        """\
COURT OF APPEAL FOR ONTARIO
CITATION: Orrin v. Vale (City), 2031 ONCA 44
DATE: 20310303
DOCKET: C70441

Lane, Cole and Pike JJ.A.

BETWEEN
Ann Orrin
Plaintiff (Appellant)
and
The Corporation of the City of Vale
Defendant (Respondent)

Heard: January 8, 2031""",
        ("COURT OF APPEAL FOR ONTARIO", "C70441"),
        ("Orrin v. Vale (City)", MARCH_3),
    ),
    "Australia": (
        """\
FEDERAL COURT OF AUSTRALIA

Orrin Pty Ltd v Commissioner of Taxation [2031] FCA 44

File number:        NSD 441 of 2030

Judgment of:        LANE J

Date of judgment:   3 March 2031

Catchwords:         TAXATION – whether the payment was made on capital account or was an ordinary expense of the trade

Cases cited:        Cole v Pike [2020] FCA 1

Date of hearing:    8 January 2031""",
        ("FEDERAL COURT OF AUSTRALIA", "NSD 441 of 2030"),
        ("Orrin Pty Ltd v Commissioner of Taxation", MARCH_3),
    ),
    "India": (
        """\
IN THE HIGH COURT OF DELHI AT NEW DELHI

Reserved on: 08.01.2031
Pronounced on: 03.03.2031

W.P.(C) 4410/2030

ANIL ORRIN & ANR.                       ..... Petitioners
     Through: Mr. A. Lane, Advocate

     versus

UNION OF INDIA & ORS.                   ..... Respondents
     Through: Ms. B. Cole, Advocate

CORAM:
HON'BLE MR. JUSTICE PIKE

JUDGMENT""",
        ("HIGH COURT OF DELHI AT NEW DELHI", "W.P.(C) 4410/2030"),
        ("ANIL ORRIN & ANR. v. UNION OF INDIA & ORS.", MARCH_3),
    ),
    "Strasbourg": (
        """\
THIRD SECTION

CASE OF ORRIN v. NORTHLAND

(Application no. 4410/29)

JUDGMENT

STRASBOURG

3 March 2031

FINAL

03/06/2031""",
        ("European Court of Human Rights", "4410/29"),
        ("ORRIN v. NORTHLAND", MARCH_3),
    ),
}


@pytest.mark.parametrize("style", CAPTIONS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_fields(style, line_end):
    caption, *wanted = CAPTIONS[style]
    document = chunk_text((caption + BODY).replace("\n", line_end))
    assert [(document.court, document.docket_number), (document.case_name, document.date_filed)] == wanted


@pytest.mark.parametrize("style", CAPTIONS)
def test_a_caption_takes_nothing_of_the_body_and_heads_nothing(style):
    chunks = chunk_text(f"{CAPTIONS[style][0]}\n\nThe Plan{BODY}").chunks
    assert " ".join(chunk.text for chunk in chunks).endswith(f"1. {PLAN} 2. {FILE} 3. {REVIEW}")
    assert {title for chunk in chunks for title in chunk.section_path} <= {"The Plan"}
    assert any("The Plan" in (*chunk.section_path, chunk.text[-8:], chunk.text[:8]) for chunk in chunks)


@pytest.mark.parametrize(
    ("style", "doc_type", "title", "parties"),
    [
        (
            "pleading paper",
            "filing",
            "NOTICE OF MOTION AND MOTION TO COMPEL ARBITRATION",
            ("ORRIN MILLS, INC.", "TIDEWATER STORAGE, LLC"),
        ),
        ("brief's cover", "filing", "BRIEF FOR PETITIONER", ("ORRIN MILLS, INC.", "VALE COUNTY")),
        ("section signs", "filing", "PLAINTIFF'S ORIGINAL PETITION", ("ANN ORRIN", "BIRCH TOWERS CORP.")),
        ("Ontario", "opinion", "Orrin v. Vale (City)", ("Ann Orrin", "The Corporation of the City of Vale")),
        ("India", "opinion", "ANIL ORRIN & ANR. v. UNION OF INDIA & ORS.", ("ANIL ORRIN", "UNION OF INDIA")),
    ],
)
def test_the_title_and_parties_of_a_paper(style, doc_type, title, parties):
    document = chunk_text(CAPTIONS[style][0] + BODY)
    assert (document.doc_type, document.title, document.parties) == (doc_type, title, parties)


def test_a_clerks_stamp_dates_the_paper_and_is_removed():
    stamp = "".join(f"{' ' * 60}{line}\n" for line in ["FILED", "Vale Supreme Court", "Mar 03, 2031", "Clerk of Court"])
    document = chunk_text(stamp + "\n" + CAPTIONS["criminal case"][0] + BODY)
    assert (document.court, document.date_filed) == (CAPTIONS["criminal case"][1][0], MARCH_3)
    assert not any(word in chunk.text for chunk in document.chunks for word in ("FILED", "Clerk", "Supreme"))


def test_a_judges_signature_dates_a_decision():
    closing = "\nDated: March 3, 2031\n\nANN LANE\nUnited States District Judge"
    assert chunk_text(CAPTIONS["criminal case"][0] + BODY + closing).date_filed == MARCH_3


def test_a_date_that_reads_two_ways_in_a_filing_of_unknown_country_is_null():
    caption = "IN THE COUNTY COURT AT VALE\nBETWEEN:\nANN ORRIN\nClaimant\n-v-\nJO BIRCH\nDefendant\nFiled: 03/04/2031"
    document = chunk_text(f"{caption}\nPARTICULARS OF CLAIM{BODY}")
    assert (document.case_name, document.date_filed) == ("ANN ORRIN v. JO BIRCH", None)


@pytest.mark.parametrize(
    "front",
    [
        "LEASE AGREEMENT\n\nNo. 31-4410\n\n12 Family Court\nVale, CA 94105\n\nThis Lease is dated March 3, 2031.",
        "Supreme Court Act 2031\n\nNo. 44 of 2031\n\nBe it enacted by the Parliament as follows:",
        "Lane & Cole LLP\n500 District Court Road\n\nMarch 3, 2031\n\nDear Ms. Orrin:\n\nSee Marsh v. Tidewater.",
        "RULES OF THE TAX COURT\n\nNo. 31-4410",
        "A Note on Marsh v. Tidewater\n\nThe Supreme Court",
        "Minutes of the Board\n\nMeeting No. 44\n\nMarch 3, 2031",
    ],
)
def test_other_documents_have_no_case(front):
    document = chunk_text(front + BODY)
    assert (document.court, document.docket_number, document.case_name) == (None,) * 3
    assert {chunk.opinion_part for chunk in document.chunks} == {None}


def test_a_caption_ends_above_a_paragraph_whose_first_lines_are_full_of_names():
    first = "Pro se Plaintiff Ann B. Orrin brings this action\nalleging generally that Defendant Birch Towers\n"
    text = f"{CAPTIONS['criminal case'][0]}\n\n{first}did not pay her for the work that she did there.\n"
    assert chunk_text(text).chunks[-1].text.startswith("Pro se Plaintiff")


def test_the_number_of_the_court_below_is_not_the_docket_number():
    caption = (
        "COURT OF APPEALS OF VALE\n\nAnn Orrin v. Jo Birch\n\nAppeal from the County Court\nNo. 29-CV-4410\n\nOPINION"
    )
    document = chunk_text(caption + BODY)
    assert (document.court, document.docket_number) == ("COURT OF APPEALS OF VALE", None)


@pytest.mark.parametrize("between", ["", "and\n"])
def test_two_respondents_are_not_two_sides(between):
    sides = f"ORRIN LTD\n1st Respondent\n{between}BIRCH LTD\n2nd Respondent"
    assert chunk_text(f"IN THE HIGH COURT\n\nCase No. 31-4410\n\n{sides}\n\nJUDGMENT{BODY}").case_name is None


@pytest.mark.parametrize(
    ("front", "day"),
    [
        ("LEASE\n\nThis Lease is made as of the 3rd day of March, 2031 between Orrin Inc. and Birch LLC.", MARCH_3),
        ("LEASE\n\nThe first lease was made on March 3, 2031, and this Lease between the parties replaces it.", None),
        ("Lane & Cole LLP\n\nMarch 3, 2031\n\nDear Ms. Orrin:", MARCH_3),
        ("Ferries Act\n\nCurrent to March 3, 2031\n\nBe it enacted as follows in this Act:", None),
        ("Bundesgesetz über die Fähren\n\nvom 3. März 2031\n\nDieses Gesetz regelt den Betrieb der Fähren.", MARCH_3),
    ],
)
def test_other_documents_have_the_date_that_they_give_themselves(front, day):
    assert chunk_text(front + BODY).date_filed == day


@pytest.mark.parametrize("label", ["Catchwords:\n\n", ""])
def test_catchwords_are_not_the_courts_opinion(label):
    catchwords = "Tort – Negligence – Whether a duty of care was owed by the certifier to the builder of the works."
    chunks = chunk_text(f"{CAPTIONS['England'][0]}\n\n{label}{catchwords}{BODY}").chunks
    assert [chunk.opinion_part != "majority" for chunk in chunks if "Negligence" in chunk.text] == [True]
    assert chunks[-1].opinion_part == "majority"
