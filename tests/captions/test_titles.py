"""The kind, title and parties of invented documents that have no caption."""

import random

import pytest

from lexchunk import chunk_text
from tests.captions.test_fields import CAPTIONS
from tests.samples import FILE, PLAN, REVIEW

CLAUSES = f"\n\n1. Benefits. {PLAN}\n\n2. Review. This Agreement shall bind them. {FILE}\n\n3. {REVIEW}"
WE = "We collect your name when you join. We keep it while our service runs, and we delete it when our work ends."

CONTRACTS = [
    (
        "Exhibit 10.4\n\nCERTAIN INFORMATION HAS BEEN OMITTED FROM THIS AGREEMENT [***]\n\nExecution Version\n\n"
        "SUPPLY AGREEMENT\n\nThis Supply Agreement is made by and between Orrin Mills, Inc., a Delaware corporation "
        'with offices at 1 High Street, Denver, CO 80202 ("Seller"), and Ann Lane, an individual ("Buyer").',
        "SUPPLY AGREEMENT",
        ("Orrin Mills, Inc.", "Ann Lane"),
    ),
    (
        "Exhibit 2.1   AGREEMENT AND PLAN OF MERGER   by and among   ORRIN HOLDINGS PLC,   VALE MERGER SUB, INC.   "
        "and   BIRCH BANK & TRUST COMPANY   Dated as of March 3, 2031",
        "AGREEMENT AND PLAN OF MERGER",
        ("ORRIN HOLDINGS PLC", "VALE MERGER SUB, INC.", "BIRCH BANK & TRUST COMPANY"),
    ),
    (
        "FIRST AMENDMENT\nTO\nCREDIT AGREEMENT\n\nTHIS AMENDMENT is made among Orrin GmbH (the “Borrower”),\n"
        "a wholly owned subsidiary of Orrin Holdings AG, and Bank of Vale, N.A. (the “Agent”).",
        "FIRST AMENDMENT TO CREDIT AGREEMENT",
        ("Orrin GmbH", "Bank of Vale, N.A."),
    ),
    (
        "DATED 3 MARCH 2031\n\nDEED OF GUARANTEE\n\nPARTIES:\n\n(1) ORRIN MILLS LIMITED, registered in Wales "
        "with number 0441 (the Guarantor); and\n\n(2) BIRCH TOWERS (UK) LLP whose office is at 1 Fleet Street, London "
        "(the Lender).",
        "DEED OF GUARANTEE",
        ("ORRIN MILLS LIMITED", "BIRCH TOWERS (UK) LLP"),
    ),
    (
        "THIS COMMERCIAL LEASE (the “Lease”) is made between ________ (“Tenant”) and the City of Vale (“Landlord”).",
        "COMMERCIAL LEASE",
        ("City of Vale",),
    ),
    (
        "Catering Contract\n\nThis Agreement is between Orrin Foods LLC dba Zentle, a Utah company, and Birch Corp.",
        "Catering Contract",
        ("Orrin Foods LLC d/b/a Zentle", "Birch Corp."),
    ),
    (
        "Mutual Non-Disclosure Agreement\n\nThis Agreement is between [Company Name] and the Receiving Party.",
        "Mutual Non-Disclosure Agreement",
        (),
    ),
    (
        "March 3, 2031\n\nRe: Engagement Letter\n\nLadies and Gentlemen:\n\nOrrin Mills, Inc., a Utah corporation "
        "(the “Company”), hereby agrees that this Agreement sets out the terms of the agreement.",
        "Engagement Letter",
        ("Orrin Mills, Inc.",),
    ),
    (
        f"Privacy Policy\n\nAt Zentle, we care. {WE} Zentle uses Google Maps. Write to Zentle about this policy.",
        "Privacy Policy",
        ("Zentle",),
    ),
    (
        f"Terms of Service\n\nThese terms bind you and Zentle Labs Ltd (“Zentle”, “we”). {WE} Zentle may change them.",
        "Terms of Service",
        ("Zentle Labs Ltd",),
    ),
    (
        "ORRIN MILLS IS NOT A LAW FIRM AND DOES NOT GIVE ANY PERSON ANY\n"
        "LEGAL ADVICE. DISTRIBUTION OF THIS LICENSE DOES NOT CREATE AN\nENGAGEMENT.\n\nORRIN SEED LICENSE\n\n"
        "This License is yours. This License is free. IN CASE OF CONFLICT BETWEEN THE WELSH AND ENGLISH TEXTS, "
        "THIS LICENSE IS READ IN WELSH.",
        "ORRIN SEED LICENSE",
        (),
    ),
    (
        "Orrin Seed Sharing Agreement for Growers and Dealers, International\n\n"
        "Orrin Mills, Inc. (“Orrin”) hereby agrees that this Agreement sets out the terms of the agreement.",
        "Orrin Seed Sharing Agreement for Growers and Dealers, International",
        ("Orrin Mills, Inc.",),
    ),
    (
        "Visiting Agreement\n\nThis Agreement covers the wards of Alder and Birch Hospital, Inc. (“Hospital”).",
        "Visiting Agreement",
        (),
    ),
]


@pytest.mark.parametrize(("front", "title", "parties"), CONTRACTS, ids=[title for _, title, _ in CONTRACTS])
def test_contracts(front, title, parties):
    document = chunk_text(front + CLAUSES)
    assert (document.doc_type, document.title, document.parties) == ("contract", title, parties)
    findable = " ".join(" ".join([*chunk.section_path, chunk.text]) for chunk in document.chunks)
    assert all(word in findable for word in title.split())


OTHERS = [
    (
        "A BILL\n\nTo mend the roads.\n\nBe it enacted by the Senate,\n\nSECTION 1. SHORT TITLE.\n\n"
        "This Act may be cited as the “Safe Roads\nAct of 2031”.",
        "statute",
        "Safe Roads Act of 2031",
    ),
    (
        "AN ACT\n\nrelating to the closing of county roads.\n\nBE IT ENACTED BY THE LEGISLATURE OF THE STATE OF VALE:",
        "statute",
        "AN ACT relating to the closing of county roads",
    ),
    (
        "Road Closures Act 2031\n\n2031 CHAPTER 4\n\nAn Act to mend roads.\n\nBe it enacted as follows:",
        "statute",
        "Road Closures Act 2031",
    ),
    (
        "THE ROAD CLOSURES ACT, 2031\n\nBE it enacted by Parliament as follows:\n\n"
        "This Act may be called the Road Closures Act, 2031.",
        "statute",
        "Road Closures Act, 2031",
    ),
    (
        "STATUTORY INSTRUMENTS\n\n2031 No. 44\n\nThe Road Closures (Notices) Regulations 2031\n\n"
        "The Minister makes the following Regulations in exercise of the powers given by the Roads Act 2020.",
        "regulation",
        "The Road Closures (Notices) Regulations 2031",
    ),
    (
        "DEPARTMENT OF ROADS\n23 CFR Part 4\n[Docket No. DOR-2031-4]\nRIN 2125-AA44\nNotice of Road Closures;\n"
        "Rural Counties\nAGENCY: Department of Roads.\nACTION: Final rule.",
        "regulation",
        "Notice of Road Closures; Rural Counties",
    ),
    (
        "DIRECTIVE (EU) 2031/44 OF THE EUROPEAN PARLIAMENT AND OF THE COUNCIL\n\nof 3 March 2031\n\non the closing of\n"
        "roads\n\nTHE EUROPEAN PARLIAMENT,\n\nHaving regard to the Treaty,",
        "regulation",
        "DIRECTIVE (EU) 2031/44 OF THE EUROPEAN PARLIAMENT AND OF THE COUNCIL of 3 March 2031 on the closing of roads",
    ),
    (
        "§ 4.1 Scope.\n\nThis part applies to roads under the Act. This part binds all.",
        "regulation",
        None,
    ),
    (
        "March 3, 2031\n\nRe: Notice of road closure\n\nDear Ms. Orrin:\n\nWe act for the county.",
        "correspondence",
        "Notice of road closure",
    ),
    ("Constitution of the Vale Rowing Club", None, "Constitution of the Vale Rowing Club"),
    (
        "AN ORDINANCE OF THE CITY OF VALE ON NOISE\n\nNOW, THEREFORE, THE COUNCIL DOES ORDAIN:\n\nIt is law now.",
        "statute",
        "AN ORDINANCE OF THE CITY OF VALE ON NOISE",
    ),
    ("The Duty to Warn\n\nThe court below had decided otherwise. This article argues that it was wrong.", None, None),
    ("Rules of Procedure", "regulation", "Rules of Procedure"),
    ("Minutes of the Board\n\nMOTION\n\nThe chair moved it.\n\nDECISION", None, "Minutes of the Board"),
    ("We met on Monday.\n\nThe Agreement Was Discussed At Length By All Who Came, and nobody signed it.", None, None),
]


@pytest.mark.parametrize(("front", "doc_type", "title"), OTHERS, ids=[str(title)[:30] for *_, title in OTHERS])
def test_other_kinds(front, doc_type, title):
    document = chunk_text(f"{front}\n\n{PLAN}\n\n{FILE}")
    assert (document.doc_type, document.title, document.parties) == (doc_type, title, ())


def test_a_memorandum_is_between_its_writer_and_its_reader():
    document = chunk_text(f"MEMORANDUM\n\nTO: Ann Lane, Partner\nFROM: Jo Cole\nRE: Road closures\n\n{PLAN}")
    assert (document.doc_type, document.title, document.parties) == (
        "correspondence",
        "Road closures",
        ("Ann Lane", "Jo Cole"),
    )


def test_shuffled_and_damaged_fronts_never_fail():
    fronts = [case[0] for case in [*CONTRACTS, *OTHERS, *CAPTIONS.values()]]
    lines = [line for front in fronts for line in front.split("\n")] + [
        "\f",
        ")",
        "v.",
        "and",
        "FILED",
        "-----",
        "AND:",
    ]
    chance = random.Random(1)
    for _ in range(400):
        picked = chance.choice(fronts).split("\n")
        for _ in range(chance.randint(1, 6)):
            line = chance.choice(lines)
            at = chance.randrange(len(picked) + 1)
            picked[at : at + chance.randint(0, 2)] = [line[: chance.randint(0, 2 * len(line))]]
        text = "\n".join(picked) + chance.choice(["", CLAUSES])
        document = chunk_text(text)
        assert all(field != "" for field in (document.title, document.court, document.case_name, *document.parties))


@pytest.mark.parametrize(
    ("front", "title"),
    [
        ("OPERATING AGREEMENT\n\nOF\n\nORRIN MILLS, LLC", "OPERATING AGREEMENT OF ORRIN MILLS, LLC"),
        ("Date of Last Amendment: N/A\n\nBylaws of the Vale Rowing Club", "Bylaws of the Vale Rowing Club"),
    ],
)
def test_a_title_is_whole_and_is_no_label(front, title):
    assert chunk_text(front + CLAUSES).title == title
