from datetime import date

import pytest

from lexchunk import Config, chunk_text
from lexchunk.chunking import chunk_document
from lexchunk.citing.cite_as import derived
from lexchunk.citing.courts import find_court
from lexchunk.citing.dockets import docket_key
from lexchunk.citing.names import short_case_name
from lexchunk.model.source import SourceDocument

PROSE = "The plan pays benefits to any employee who cannot work for at least twenty-six weeks in a row, and we affirm."
NOTHING = dict.fromkeys(("doc_type", "title", "court", "docket_number", "case_name", "date_filed", "citation"))
MARSH = {"doc_type": "opinion", "case_name": "Dena MARSH v. TIDEWATER SUPPLY CO.", "docket_number": "31–4410"}
FIRST = {"court": "Court of Appeals for the First Circuit", "date_filed": date(2031, 3, 4)}


def pages(first, last=None):
    return {"page_label_start": first, "page_label_end": last or first, "page_start": 7}


@pytest.mark.parametrize(
    ("document", "chunk", "wanted"),
    [
        (MARSH | {"citation": "59 P.3d 1237"}, pages("1244"), "Marsh v. Tidewater Supply Co., 59 P.3d 1237, 1244"),
        (MARSH | {"citation": "9 F.4th 98"}, pages("99", "100"), "Marsh v. Tidewater Supply Co., 9 F.4th 98, 99–100"),
        (MARSH | {"citation": "59 P.3d 1237"}, pages("3"), "Marsh v. Tidewater Supply Co., 59 P.3d 1237 (PDF p. 7)"),
        (MARSH | {"citation": "[2031] EWCA Civ 5"}, {"pinpoint": "¶¶ 12–13"}, "[2031] EWCA Civ 5 at [12]–[13]"),
        (
            MARSH | {"citation": "2031 SCC 5"},
            {"pinpoint": "¶ 2"},
            "Marsh v. Tidewater Supply Co., 2031 SCC 5 at para 2",
        ),
        (MARSH | {"citation": "2031 MT 5"}, {"pinpoint": "¶ 2"}, "Marsh v. Tidewater Supply Co., 2031 MT 5, ¶ 2"),
        (
            MARSH | FIRST,
            pages("3") | {"pinpoint": "n.2", "opinion_part": "dissent"},
            "Marsh v. Tidewater Supply Co., No. 31-4410, slip op. at 3 n.2 (1st Cir. 2031) (dissenting opinion)",
        ),
        (
            MARSH | {"docket_number": "3:31-CV-00072-NKM", "citation": "ECF No. 335"},
            pages("3"),
            "Marsh v. Tidewater Supply Co., No. 3:31-cv-00072, ECF No. 335 at 3",
        ),
        ({"citation": "11 U.S.C.", "title": "Chapter 15"}, {"pinpoint": "§ 1517(b)"}, "11 U.S.C. § 1517(b)"),
        ({"citation": "Regulation (EU) 2031/6"}, {"pinpoint": "Art. 6(1)"}, "Regulation (EU) 2031/6, Art. 6(1)"),
        ({"title": "CLOUD SERVICE AGREEMENT"}, pages("3") | {"pinpoint": "§ 8.4"}, "Cloud Service Agreement § 8.4"),
        ({"title": "MUTUAL NDA"}, {"section_path": ("Fees", "Taxes")}, "Mutual NDA, under “Taxes”"),
        ({"title": "Minutes"}, {"bates_start": "WEX-0411", "bates_end": "WEX-0412"}, "WEX-0411 to WEX-0412"),
        (
            {"title": "Lease", "parties": ("Ann Lane", "Jo Cole"), "date_filed": date(2031, 3, 4)},
            {"quote_depth": 1},
            "Quoted in Email from Ann Lane to Jo Cole, Lease (2031-03-04)",
        ),
        ({"title": "Ferries", "citation": "89 Fed. Reg. 9741"}, pages("9743"), "Ferries, 89 Fed. Reg. 9741, 9743"),
        (
            MARSH | {"docket_number": "C‑44/30", "title": "OPINION OF ADVOCATE GENERAL"},
            {"pinpoint": "¶ 58"},
            "Opinion of Advocate General, Case C-44/30, Marsh v. Tidewater Supply Co., para. 58",
        ),
        ({}, pages("2"), "scan {7}.pdf at 2"),
        ({}, {}, "scan {7}.pdf"),
    ],
)
def test_each_kind_is_cited_in_its_own_form(document, chunk, wanted):
    columns = {name: [value] for name, value in ({"section_path": ()} | chunk).items()}
    assert derived(NOTHING | {"doc_id": "box/scan {7}.pdf"} | document, columns)[1]["cite_as"] == [wanted]


def test_a_page_number_that_is_used_twice_has_its_place_in_the_file():
    chunks = {"section_path": [()] * 3, "page_label_start": ["1", "2", "1"], "page_start": [1, 2, 3]}
    cited = derived(NOTHING | {"doc_id": "x", "title": "Lease"}, chunks)[1]["cite_as"]
    assert cited == ["Lease at 1 (PDF p. 1)", "Lease at 2", "Lease at 1 (PDF p. 3)"]


def citation(text, doc_type="opinion"):
    return chunk_text(f"{text}\n\n{PROSE}\n", Config(doc_type=doc_type)).citation


CAPTION = "SUPREME COURT OF NEVADA\n\nNo. 3:31-cv-00072\n\nMarsh v. Tidewater Supply Co."


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"59 P. 3d 1237 (2031)\n\n{CAPTION}", "59 P.3d 1237"),
        (f"Marsh v. Tidewater, 59 P.3d 1237 (2031)\n\n{CAPTION}", "59 P.3d 1237"),
        (f"118 Nev. 943, 59 P.3d 1237\n\n{CAPTION}\n\n*1238 {PROSE} *1239 {PROSE}", "59 P.3d 1237"),
        (f"Neutral Citation Number: [2031] EWCA Civ 547\n\n{CAPTION}", "[2031] EWCA Civ 547"),
        (f"{CAPTION}\n\nECLI:EU:C:2031:527", "ECLI:EU:C:2031:527"),
        (f"Case 3:31-cv-00072-NKM Document 33-1 Filed 03/04/31 Page 1 of 1\n\n{CAPTION}\n{PROSE}\f", "ECF No. 33-1"),
        (f"Case 1:29-cv-00911-ABC Document 33-1 Filed 03/04/31 Page 1 of 1\n\n{CAPTION}\n{PROSE}\f", None),
        (f"{CAPTION}\n\nOn appeal from: [2030] EWHC 12 (Ch)", None),
        (f"{CAPTION}\n\nOn appeal from:\n[2030] EWHC 12 (Ch)", None),
        (f"{CAPTION}\n\nAlder v. Birch, 12 F.3d 45 (1999)", None),
        (f"{CAPTION}\n\n{PROSE} We said so in the first appeal, Marsh v. Tidewater,\n12 F.3d 45 (1999)", None),
        (f"12 Main St. 400\n\n{CAPTION}", None),
    ],
)
def test_a_decision_has_only_its_own_citation(text, wanted):
    assert citation(text) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Ferries Act\n\nS.C. 2031, c. 10", "S.C. 2031, c. 10"),
        ("United Nations\n\nS/RES/1373 (2031)", "S/RES/1373 (2031)"),
        ("PUBLIC LAW 131–27—JULY 18, 2031", "Public Law 131-27"),
        ("COMMISSION REGULATION (EU) 2031/294\nof 1 October 2031", "Regulation (EU) 2031/294"),
        ("Guidelines on the application of\nRegulation (EU) 2031/294", None),
    ],
)
def test_so_has_an_act(text, wanted):
    assert citation(text, "statute") == wanted


def test_a_given_citation_wins_and_gets_its_usual_spelling():
    source = SourceDocument("x", f"[2031] UKSC 4\n\n{PROSE}", citation="[2031] EWCA CIV 0547")
    assert chunk_document(source, Config()).chunks[-1].citation == "[2031] EWCA Civ 547"


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("ELIZABETH MARSH, ET AL. v. JASON P. McCOLE, JR.", "Marsh v. McCole"),
        ("UNITED STATES OF AMERICA v. JOSE LUIS RIVERA SANTIAGO", "United States v. Rivera Santiago"),
        ("EEOC v. WELLS FARGO", "EEOC v. Wells Fargo"),
        ("JOHN HANCOCK BANK v. O'LANE & SONS, LLC", "John Hancock Bank v. O'Lane & Sons, LLC"),
    ],
)
def test_a_person_goes_by_the_surname(name, wanted):
    assert short_case_name(name) == wanted


@pytest.mark.parametrize(
    ("numbers", "key"),
    [
        (["3:17-CV-00072-NKM-JCH", "3:17-cv-00072", "Case No. 3:17cv72", "03:2017-cv-0072 (NKM)"], "3:17-cv-72"),
        (["04 Civ. 1809", "04-CV-01809"], "04-cv-1809"),
        (["08–876", "No. 08-876", "Nos. 08-0876, 08-900"], "08-876"),
        (["DA 19-0478", "da-19-478"], "da-19-478"),
        ([None, " "], None),
    ],
)
def test_a_docket_number_has_one_key(numbers, key):
    assert set(map(docket_key, numbers)) == {key}


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("UNITED STATES COURT OF APPEALS, FIRST CIRCUIT", "ca1"),
        ("U.S. Court of Appeals for the 1st Circuit", "ca1"),
        ("1st Cir.", "ca1"),
        ("ca1", "ca1"),
        ("United States District Court for the Northern District of Alabama Southern Division", "alnd"),
        ("United States Bankruptcy Court, N.D. California", "canb"),
        ("Supreme Court of Appeals of West Virginia", "wva"),
        ("Court of Appeal of the State of California Fourth Appellate District", "calctapp"),
        ("Court of Appeals of Ohio Second Appellate District", "ohioctapp"),
        ("United States Court of Appeals for Veterans Claims", "cavc"),
        ("State of Louisiana Court of Appeal First Circuit", "lactapp"),
        ("Supreme Court of the United States", "scotus"),
        ("Supreme Court of the State of New York Appellate Division, Fourth Judicial Department", "nyappdiv"),
        ("Supreme Court of India", None),
        ("Supreme Court", None),
        ("United States Court of Appeals", None),
    ],
)
def test_a_court_has_one_id(name, wanted):
    assert getattr(find_court(name), "id", None) == wanted
