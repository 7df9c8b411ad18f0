"""Whose opinion each paragraph is part of. A paragraph is written as the name of the part that it must have."""

import pytest

from lexchunk import chunk_text
from tests.samples import FILE, PLAN, REVIEW

ENGLAND = """\
Neutral Citation Number: [2031] EWCA Civ 44
IN THE COURT OF APPEAL (CIVIL DIVISION)
Before:
LORD JUSTICE LANE
LADY JUSTICE COLE
and
SIR JOHN PIKE
Between:
ORRIN
Appellant
- and -
BIRCH
Respondent
Judgment"""
AUSTRALIA = "HIGH COURT OF AUSTRALIA\n\nLANE CJ, COLE, PIKE AND AMES JJ\n\nOrrin v Birch [2031] HCA 4"
STRASBOURG = "THIRD SECTION\n\nCASE OF ORRIN v. NORTHLAND\n\n(Application no. 4410/29)\n\nJUDGMENT\n\n3 March 2031"
STATE = "SUPREME COURT OF VALE\n\nANN ORRIN, Appellant, v. JO BIRCH, Appellee.\n\nNo. 31-4410\n\nOPINION"
LONG = "The record is long, and we have read every page of it with some care. " * 30 + "That is all."

DECISIONS = {
    "judges agree in turn": (
        ENGLAND,
        ("Lord Justice Lane:", f"1. {PLAN}", "majority"),
        ("Lady Justice Cole:", f"2. I agree. {FILE}", "concurrence"),
        ("Sir John Pike:", f"3. I too would allow the appeal. {REVIEW}", "concurrence"),
    ),
    "a stated dissent, and a stance that is not stated": (
        ENGLAND,
        ("Lord Justice Lane:", f"1. {PLAN}", "majority"),
        ("Lady Justice Cole (dissenting):", f"2. {FILE}", "dissent"),
        ("Sir John Pike:", f"3. {REVIEW}", None),
    ),
    "the first judge is outvoted": (
        ENGLAND,
        ("Lord Justice Lane:", f"1. {PLAN}", None),
        ("Lady Justice Cole:", f"2. I am unable to agree with Lane LJ. {FILE}", "majority"),
        ("Sir John Pike:", f"3. I agree with Cole LJ. {REVIEW}", "concurrence"),
    ),
    "nobody says who prevails": (
        ENGLAND,
        ("Lord Justice Lane:", f"1. {PLAN}", None),
        ("Lady Justice Cole:", f"2. I have reached a different conclusion. {FILE}", None),
    ),
    "the leading speech comes last": (
        ENGLAND,
        ("LORD JUSTICE LANE", f"1. I have read the reasons of Lady Justice Cole, and I agree. {PLAN}", "concurrence"),
        ("LADY JUSTICE COLE", f"2. {FILE}", "majority"),
    ),
    "a judge who is quoted did not sit": (
        ENGLAND,
        ("Lord Justice Lane:", f"1. {PLAN}", "majority"),
        ("Lord Marsh:", f"“{FILE}”", "majority"),
        ("", f"2. {REVIEW}", "majority"),
    ),
    "names run in with numbered paragraphs": (
        AUSTRALIA,
        ("", f"1 LANE CJ, COLE AND PIKE JJ. {PLAN}", "majority"),
        ("", f"2 {FILE}", "majority"),
        ("", f"3 AMES J. {REVIEW}", None),
    ),
    "opinions are annexed": (
        STRASBOURG,
        ("", f"1. {LONG}", "majority"),
        ("JOINT PARTLY DISSENTING OPINION OF JUDGES LANE AND COLE", f"1. I differ. {PLAN}", "dissent"),
        ("CONCURRING OPINION OF JUDGE PIKE", f"1. I add this. {FILE}", "concurrence"),
        ("SEPARATE OPINION OF JUDGE AMES", f"1. One word more. {REVIEW}", None),
    ),
    "the only opinion has no name": (STATE, ("", PLAN, "majority"), ("", FILE, "majority")),
    "a headnote": (
        STATE.removesuffix("\n\nOPINION"),
        ("SYLLABUS BY THE COURT", f"{FILE} Cole, J., dissents.", "syllabus"),
        ("Justice Ann Lane delivered the Opinion of the Court.", PLAN, "majority"),
        ("Justice Jo Cole, dissenting.", REVIEW, "dissent"),
    ),
    "a dissent that is published alone": (STATE, ("COLE, J., dissenting.", LONG, "dissent")),
    "a dissent with no heading": (STATE, ("", f"I respectfully dissent. {PLAN}", None)),
    "a judge dissents in a sentence": (
        STATE,
        ("LANE, J.", LONG, "majority"),
        ("Justice Jo Cole dissents.", f"I differ. {PLAN}", "dissent"),
        ("PIKE, J. (concurring in result).", f"I add this. {FILE}", "concurrence"),
    ),
    "an adviser's opinion is not the court's": (
        "OPINION OF ADVOCATE GENERAL\nLANE\ndelivered on 3 March 2031\nCase C‑44/30\nOrrin\nv\nBirch",
        ("", f"1. {PLAN}", None),
    ),
    "a brief quotes a judge": (
        STATE.replace("OPINION", "BRIEF OF APPELLANT"),
        ("", PLAN, None),
        ("COLE, J., dissenting.", FILE, None),
    ),
}


@pytest.mark.parametrize("name", DECISIONS)
def test_parts(name):
    caption, *opinions = DECISIONS[name]
    chunks = chunk_text("\n\n".join([caption, *filter(None, (part for each in opinions for part in each[:2]))])).chunks
    found = [next(chunk for chunk in chunks if text[-45:] in chunk.text).opinion_part for _, text, _ in opinions]
    assert found == [part for _, _, part in opinions]


@pytest.mark.parametrize("name", ["judges agree in turn", "the leading speech comes last", "opinions are annexed"])
def test_a_judges_name_is_no_heading(name):
    caption, *opinions = DECISIONS[name]
    document = chunk_text("\n\n".join([caption, *filter(None, (part for each in opinions for part in each[:2]))]))
    assert {chunk.section_path for chunk in document.chunks} == {()}


def parts_of(*paragraphs, front=STATE):
    """The parts of the court's first paragraph and of the last one."""
    chunks = chunk_text("\n\n".join([front, "LANE, J.", f"{PLAN} {LONG}", *paragraphs])).chunks
    return next(chunk.opinion_part for chunk in chunks if PLAN in chunk.text), chunks[-1].opinion_part


@pytest.mark.parametrize(
    ("opening", "part"),
    [
        ("COLE, C.J., dissents with opinion.", "dissent"),
        ("COLE, J., concurs in result only and files separate opinion.", "concurrence"),
        ("D I S S E N T", "dissent"),
        ("Dissent by: COLE", "dissent"),
        ("Concurring and Dissenting Opinion by Justice Cole", "dissent"),
        ("CONCURRING OPINION BY COLE, J.:", "concurrence"),
        ("Cole, Commissioner, dissenting:", "dissent"),
        ("COLE, District Judge, sitting by designation, dissenting:", "dissent"),
        ("de COLE, Judge Pro Tem., dissenting.", "dissent"),
        ("The Dissenting Opinion", "majority"),
        ("Justice Cole's Dissenting Opinion", "majority"),
    ],
)
def test_a_separate_opinion_may_be_announced_in_many_ways(opening, part):
    assert parts_of(opening, f"I see it otherwise. {FILE}") == ("majority", part)


@pytest.mark.parametrize(
    ("opening", "part"),
    [
        ("Dissenting Reasons for Judgment of the Honourable Madam Justice Cole:", "dissent"),
        ("Cole JCA (dissenting):", "dissent"),
        ("Dissenting opinion of Judge Cole, joined by Judge Pike", "dissent"),
        ("MINORITY JUDGMENT", "dissent"),
    ],
)
def test_and_so_it_may_in_other_countries(opening, part):
    assert parts_of(opening, FILE, front=ENGLAND) == ("majority", part)


def test_a_vote_with_no_opinion_under_it_opens_none():
    assert (
        parts_of("COLE, J., dissents without opinion.", f"Part I of the plan is set out below. {FILE}")[1] == "majority"
    )


def test_a_dissent_whose_opening_was_missed_never_passes_for_the_court():
    unopened = f"The majority holds that the plan is clear. {FILE}", f"{REVIEW} I respectfully dissent."
    assert parts_of(*unopened) == ("majority", None)
    assert parts_of(f"The judge below wrote: “{REVIEW} I respectfully dissent.”") == ("majority", "majority")
