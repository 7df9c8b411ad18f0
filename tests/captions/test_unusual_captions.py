"""More invented captions, each in a form that hides one of the fields or offers a false one."""

from datetime import date

import pytest

from lexchunk import chunk_text
from tests.samples import FILE, PLAN

BODY = f"\n\n1. The appellant says that the judge was wrong. {PLAN}\n\n2. {FILE}\n\n3. I would dismiss the appeal.\n"
APRIL_3 = date(2031, 4, 3)

CAPTIONS = {
    "New Zealand": (
        """\
IN THE COURT OF APPEAL OF NEW ZEALAND

I TE KŌTI PĪRA O AOTEAROA
                                                        CA412/2030
                                                     [2031] NZCA 118

                 BETWEEN          ORRIN MILLS LIMITED
                                  Appellant

                 AND              ANN MARIE LANE
                                  Respondent

Hearing:          12 February 2031

Court:            Cole P, Birch and Vale JJ

Counsel:          J K Marsh KC for Appellant
                  P T Alder for Respondent

Judgment:         3 April 2031 at 11.00 am

                     JUDGMENT OF THE COURT

                      REASONS OF THE COURT
                       (Given by Birch J)""",
        ("COURT OF APPEAL OF NEW ZEALAND", "CA412/2030"),
        ("ORRIN MILLS LIMITED v. ANN MARIE LANE", APRIL_3),
    ),
    "South Africa": (
        """\
THE SUPREME COURT OF APPEAL OF SOUTH AFRICA
JUDGMENT

                                                   Reportable
                                             Case no: 1187/2029
In the matter between:

ORRIN MILLS (PTY) LTD                                 APPELLANT

and

THE MINISTER OF ROADS                          FIRST RESPONDENT
ANN LANE                                      SECOND RESPONDENT

Neutral citation: Orrin Mills (Pty) Ltd v Minister of Roads and Another (1187/2029) [2031] ZASCA 44 (3 April 2031)

Coram: COLE, BIRCH and VALE JJA
Heard: 12 February 2031
Delivered: 3 April 2031

JUDGMENT

Birch JA (Cole and Vale JJA concurring):""",
        ("SUPREME COURT OF APPEAL OF SOUTH AFRICA", "1187/2029"),
        ("Orrin Mills (Pty) Ltd v Minister of Roads and Another", APRIL_3),
    ),
    "Ireland": (
        """\
THE HIGH COURT
JUDICIAL REVIEW
[2031] IEHC 212
[Record No. 2029/441 JR]
BETWEEN
ANN LANE
APPLICANT
AND
THE MINISTER FOR ROADS
RESPONDENT

JUDGMENT of Mr. Justice Cole delivered on the 3rd day of April, 2031""",
        ("HIGH COURT", "2029/441"),
        ("ANN LANE v. THE MINISTER FOR ROADS", APRIL_3),
    ),
    "Australia": (
        """\
FEDERAL COURT OF AUSTRALIA

Lane v Orrin Mills Pty Ltd (No 2) [2031] FCA 312

File number:            NSD 441 of 2029

Judgment of:            COLE J

Date of judgment:       3 April 2031

Catchwords:             CONTRACTS – whether notice was given – application dismissed

Legislation:            Roads Act 2020 (Cth) s 4

Cases cited:            Birch v Vale [2001] HCA 4; 205 CLR 1

Division:               General Division

Date of hearing:        12 February 2031

REASONS FOR JUDGMENT

COLE J:""",
        ("FEDERAL COURT OF AUSTRALIA", "NSD 441 of 2029"),
        ("Lane v Orrin Mills Pty Ltd (No 2)", APRIL_3),
    ),
    "Delhi": (
        """\
* IN THE HIGH COURT OF DELHI AT NEW DELHI

%                              Reserved on: 12.02.2031
                               Pronounced on: 03.04.2031

+ W.P.(C) 4412/2029 & CM APPL. 118/2029

ANN LANE                                  ..... Petitioner
                 Through: Mr. Jo Marsh, Advocate
            versus
UNION OF INDIA & ORS.                     ..... Respondents
                 Through: Ms. Pat Alder, CGSC

CORAM:
HON'BLE MR. JUSTICE JO COLE

JUDGMENT""",
        ("HIGH COURT OF DELHI AT NEW DELHI", None),
        ("ANN LANE v. UNION OF INDIA & ORS.", APRIL_3),
    ),
    "Scotland": (
        """\
OUTER HOUSE, COURT OF SESSION
[2031] CSOH 41
CA44/29
OPINION OF LORD COLE
In the cause
ORRIN MILLS LIMITED
                                             Pursuer
against
ANN LANE
                                            Defender
Pursuer: Marsh KC; Alder LLP
Defender: Birch; Vale LLP

3 April 2031

Introduction""",
        ("OUTER HOUSE, COURT OF SESSION", "CA44/29"),
        ("ORRIN MILLS LIMITED v. ANN LANE", APRIL_3),
    ),
    "court beside the parties": (
        """\
CAUSE NO. 2029-44123

ANN LANE,                     §     IN THE DISTRICT COURT OF
     Plaintiff,               §
                              §
v.                            §     HARRIS COUNTY, TEXAS
                              §
ORRIN MILLS, INC.,            §
     Defendant.               §     151ST JUDICIAL DISTRICT

PLAINTIFF'S ORIGINAL PETITION

TO THE HONORABLE JUDGE OF SAID COURT:

COMES NOW Ann Lane and files this petition.""",
        ("DISTRICT COURT OF HARRIS COUNTY, TEXAS", "2029-44123"),
        ("ANN LANE v. ORRIN MILLS, INC.", None),
    ),
    "arbitration": (
        """\
INTERNATIONAL CENTRE FOR SETTLEMENT OF INVESTMENT DISPUTES

In the arbitration proceeding between

ORRIN MILLS B.V.
Claimant

and

REPUBLIC OF VALE
Respondent

ICSID Case No. ARB/29/41

AWARD

Members of the Tribunal
Prof. Jo Cole, President

Date of dispatch to the Parties: 3 April 2031""",
        (None, "ARB/29/41"),
        ("ORRIN MILLS B.V. v. REPUBLIC OF VALE", APRIL_3),
    ),
    "roles as labels": (
        """\
                                        Case Number: 2204412/2029

EMPLOYMENT TRIBUNALS

Claimant:       Ms A Lane

Respondent:     Orrin Mills Ltd

Heard at:       London Central            On: 12 February 2031

Before:         Employment Judge Cole

RESERVED JUDGMENT

The claim is dismissed.

REASONS""",
        ("EMPLOYMENT TRIBUNALS", "2204412/2029"),
        ("Ms A Lane v. Orrin Mills Ltd", None),
    ),
    "court on three lines": (
        """\
Filing # 123456789 E-Filed 04/03/2031 02:14:11 PM

                              IN THE CIRCUIT COURT OF THE
                              ELEVENTH JUDICIAL CIRCUIT IN AND
                              FOR MIAMI-DADE COUNTY, FLORIDA

                              CASE NO.: 2029-004412-CA-01
ANN LANE,

     Plaintiff,

vs.

ORRIN MILLS, INC., a Florida
corporation,

     Defendant.
______________________________/

                 MOTION TO COMPEL DISCOVERY""",
        ("CIRCUIT COURT OF THE ELEVENTH JUDICIAL CIRCUIT IN AND FOR MIAMI-DADE COUNTY, FLORIDA", "2029-004412-CA-01"),
        ("ANN LANE v. ORRIN MILLS, INC.", APRIL_3),
    ),
    "relator": (
        """\
IN THE CIRCUIT COURT OF COOK COUNTY, ILLINOIS
COUNTY DEPARTMENT, CHANCERY DIVISION

PEOPLE OF THE STATE OF ILLINOIS, ex rel.    )
JO COLE, Attorney General,                  )
                                            )
               Plaintiff,                   )
     v.                                     )   No. 2029 CH 04412
                                            )
ORRIN MILLS, INC., an Illinois corporation, )
                                            )
               Defendant.                   )

COMPLAINT FOR INJUNCTION AND CIVIL PENALTIES""",
        ("CIRCUIT COURT OF COOK COUNTY, ILLINOIS COUNTY DEPARTMENT, CHANCERY DIVISION", "2029 CH 04412"),
        ("PEOPLE OF THE STATE OF ILLINOIS v. ORRIN MILLS, INC.", None),
    ),
    "docket before the name": (
        """\
THIRD DIVISION
COLE, P. J.,
BIRCH and VALE, JJ.

NOTICE: Motions for reconsideration must be physically received in our clerk's office within ten days.

April 3, 2031

In the Court of Appeals of Georgia
A29A4412. LANE v. THE STATE.

COLE, Presiding Judge.""",
        ("Court of Appeals of Georgia", None),
        ("LANE v. THE STATE", APRIL_3),
    ),
    "agency": (
        """\
UNITED STATES OF AMERICA
BEFORE THE NATIONAL LABOR RELATIONS BOARD
DIVISION OF JUDGES

ORRIN MILLS, INC.

     and                                Case 04-CA-294412

MILL WORKERS LOCAL 12

Pat Marsh, Esq., for the General Counsel.

DECISION

JO COLE, Administrative Law Judge.""",
        ("NATIONAL LABOR RELATIONS BOARD", "04-CA-294412"),
        (None, None),
    ),
    "role after a legal form": (
        """\
Opinion issued April 3, 2031

In The
Court of Appeals
For The
First District of Texas

NO. 01-29-00441-CV

ANN LANE, Appellant
V.
ORRIN MILLS, INC., Appellee

On Appeal from the 151st District Court
Harris County, Texas
Trial Court Case No. 2028-1234

MEMORANDUM OPINION""",
        ("Court of Appeals For The First District of Texas", "01-29-00441-CV"),
        ("ANN LANE v. ORRIN MILLS, INC.", APRIL_3),
    ),
}


@pytest.mark.parametrize("style", CAPTIONS)
def test_fields(style):
    caption, *wanted = CAPTIONS[style]
    document = chunk_text(caption + BODY)
    assert [(document.court, document.docket_number), (document.case_name, document.date_filed)] == wanted


@pytest.mark.parametrize("author", ["COLE, V.C.", "COLE, Vice Chancellor.", "COLE, Chancellor:"])
def test_a_chancellor_opens_an_opinion_and_heads_no_section(author):
    caption = "IN THE COURT OF CHANCERY OF THE STATE OF VALE\n\nIN RE ORRIN MILLS\n\nMEMORANDUM OPINION"
    last = chunk_text(f"{caption}\n\n{author}\n\n{PLAN}\n\n{FILE}").chunks[-1]
    assert (last.opinion_part, last.section_path) == ("majority", ())
