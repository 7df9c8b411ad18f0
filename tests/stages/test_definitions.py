import pytest

from lexchunk.model.stages import Caption
from tests.samples import FILE, PLAN
from tests.stages.outlines import chunks_of, lines_of, outlined


def chunked(*texts, doc_type="contract", **settings):
    return chunks_of(*lines_of(texts), settings, caption=Caption(), doc_type=doc_type)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("“Fees” means the price.", "Fees"),
        ('14.2 "Fees" shall mean the price.', "Fees"),
        ("(1) ‘personal data’ means any facts;", "personal data"),
        ("(a) The term ``State'' includes Guam.", "State"),
        ("(2) Employer.—The term ‘‘employer’’ has the meaning given in section 3.", "employer"),
        ("'Buyer's Group' means its owners.", "Buyer's Group"),
        ("‘other months' contract’ means a later one.", "other months' contract"),
        ("“Affiliate” of any Person means its owner.", "Affiliate"),
        ("“Dollars” or “$” means U.S. money.", "Dollars"),
        ("“Control,” when used of a firm, means a majority.", "Control"),
        ("“ship”, in relation to a port, does not include a raft;", "ship"),
        ("For purposes of this Section 4.2, “Loss” means any cost.", "Loss"),
        ("“Closing” shall have the meaning set forth in Section 2.", "Closing"),
        ("“Term” is defined in Section 2.", "Term"),
        ("“Goods” refers to the steel.", "Goods"),
    ],
)
def test_a_definition_is_a_chunk_however_short(text, term):
    found = chunked("We agree.", text, "It is so.", PLAN, strict=True)
    assert [(chunk.text, chunk.defined_term) for chunk in found] == [(text, term), (f"It is so. {PLAN}", None)]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Business day means a weekday.", "Business day"),
        ("(b) Act means the Trade Act.", "Act"),
        ("employee, in respect of a port, means a docker; (employé)", "employee"),
        ("Person includes a firm.", "Person"),
        ("“Rent”: the sum in the schedule.", "Rent"),
        ("“Premises” is the yard.", "Premises"),
    ],
)
def test_a_wording_that_prose_has_too_counts_only_among_definitions(text, term):
    assert [chunk.defined_term for chunk in chunked("“Fees” means the price.", text)] == ["Fees", term]
    assert not any(chunk.defined_term for chunk in chunked(PLAN, text, FILE))


@pytest.mark.parametrize(
    "text",
    [
        "This means the seller pays.",
        "Late delivery means that the buyer may refuse the goods.",
        "Other means of transport may be used.",
        "Acme Inc. (the “Seller”) means to sell the yard.",
        "The notice must say “final” and include the price.",
    ],
)
def test_other_sentences_define_nothing(text):
    assert chunked("“Fees” means the price.", text)[1].defined_term is None


def test_definitions_that_were_run_together_are_taken_apart():
    found = chunked("We agree. “Rent” means the sum due; “Term” means a year. It may be renewed. “Yard” means lot 4.")
    assert [(chunk.defined_term, chunk.text) for chunk in found] == [
        (None, "We agree."),
        ("Rent", "“Rent” means the sum due;"),
        ("Term", "“Term” means a year. It may be renewed."),
        ("Yard", "“Yard” means lot 4."),
    ]


def test_an_indented_line_in_mid_sentence_starts_no_definition():
    assert len(chunked(f"{PLAN} It pays in full, where, as always,\n     “Pay” means wages.")) == 1


def test_an_opinion_keeps_a_definition_that_it_quotes_with_its_lead_in():
    (chunk,) = chunked("The plan says:", "“Disability” means an illness.", doc_type="opinion")
    assert chunk.defined_term is None


def test_a_definition_keeps_its_own_list_and_no_other_provision():
    found = outlined(
        (0, "§ 3", "3. In this Act—"),
        (1, "§ 3(1)", "(1) “vessel” means—"),
        (2, "§ 3(1)(A)", "(A) a ship; or"),
        (2, "§ 3(1)(B)", "(B) a barge; and"),
        (1, "§ 3(2)", "(2) a reference to a port is to its quays."),
    )
    assert [(chunk.pinpoint, chunk.defined_term, chunk.context) for chunk in found] == [
        ("§ 3", None, None),
        ("§ 3(1)", "vessel", "3. In this Act—"),
        ("§ 3(2)", None, "3. In this Act—"),
    ]


def test_a_list_in_one_line_gives_its_lead_in_to_the_later_chunks():
    items = " ".join(f"({letter}) any cost that the seller bears for its own staff;" for letter in "abcd")
    found = chunked(f"“Loss” means every cost. It does not cover {items} or (e) tax.", max_chars=150)
    assert {(chunk.defined_term, chunk.context) for chunk in found[1:]} == {("Loss", "It does not cover")}


@pytest.mark.parametrize("dash", "-–—−")
def test_definitions_may_be_listed_under_any_dash(dash):
    found = chunked("In this Act:", f"{dash} ‘Plan’ means this plan.", f"{dash} ‘File’ means the claimant's file.")
    assert [chunk.defined_term for chunk in found if chunk.defined_term] == ["Plan", "File"]
