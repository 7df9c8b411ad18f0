import pytest

from lexchunk.authorities import find_authorities, spelling_of


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("R (Alder) v Birch [2019] UKSC 41 at [12]", ["[2019] UKSC 41"]),
        ("[2003]  EWCA CIV 0547", ["[2003] EWCA Civ 547"]),
        ("[2020] EWHC 123 (CH), [2020] EWHC 9 (QB)", ["[2020] EWHC 123 (Ch)", "[2020] EWHC 9 (QB)"]),
        ("[1932] A.C. 562; [2003] 1 WLR 12", ["[1932] AC 562", "[2003] 1 WLR 12"]),
        (
            "2021 FCA 33, 2019 IL App (1st) 170001, 2020-Ohio-12",
            ["2021 FCA 33", "2019 IL App (1st) 170001", "2020-Ohio-12"],
        ),
        ("in 2019 USD 300 was paid, [2019] and 12 more", []),
        ("EU:C:2014:317, ECLI:NL:HR:2019:2006.", ["ECLI:EU:C:2014:317", "ECLI:NL:HR:2019:2006"]),
        ("REGULATION (EU) No. 2016/679", ["Regulation (EU) 2016/679"]),
        ("Verordnung (EG) Nr. 1049/2001", ["Regulation (EC) No 1049/2001"]),
        ("Directive 95/46/EC, and Directive 95/46 again", ["Directive 95/46/EC"] * 2),
        ("Directive (EU) 2016/680", ["Directive (EU) 2016/680"]),
        ("Pub. L. No. 116–283, 134 Stat. 3388", ["Public Law 116-283"]),
        ("[2012] FamCA 385", ["[2012] FamCA 385"]),
        ("Ontario Regulation 123/04, of 1/2/2004", []),
        ("42 U. S. C. §1983", ["42 U.S.C.", "42 U.S.C. § 1983"]),
        ("42 USC 2000e–5(f)(1), 12 days", ["42 U.S.C.", "42 U.S.C. § 2000e-5"]),
        (
            "28 U.S.C. §§ 1331-1333, 1343(a), 5 U.S.C.",
            ["28 U.S.C.", "28 U.S.C. § 1331", "28 U.S.C. § 1343", "5 U.S.C."],
        ),
        (
            "17 CFR 240.10b-5; 12 C.F.R. Part 1004",
            ["17 C.F.R.", "17 C.F.R. § 240.10b-5", "12 C.F.R.", "12 C.F.R. pt. 1004"],
        ),
    ],
)
def test_each_citation_has_one_spelling(text, targets):
    assert [found.target for found in find_authorities(text)] == targets


@pytest.mark.parametrize(
    ("given", "spelt"), [("11 USC", "11 U.S.C."), ("[2019] UKSC 041", "[2019] UKSC 41"), ("S.C. 2011, c. 10",) * 2]
)
def test_a_declared_citation_is_spelt_as_links_to_it_are(given, spelt):
    assert spelling_of(given) == spelt
