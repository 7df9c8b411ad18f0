"""The outline: which labels count, how they nest, and what a lawyer would cite for each."""

import random
import re

import pytest

from lexchunk import Config, chunk_text
from lexchunk.chunking import chunk_document
from lexchunk.layout.labels import next_labels, read_label
from lexchunk.model.source import Look, Mark, SourceDocument
from tests.samples import FILE, PLAN, REVIEW, wrap

LONG = f"{PLAN} {FILE} {REVIEW} " * 2


def document(blocks, doc_type):
    """Each `~` in a block stands for a paragraph's worth of sentences."""
    text = "\n\n".join(block.replace("~", LONG.strip()) for block in blocks.split(" | "))
    return chunk_text(text, Config(doc_type=doc_type))


def pinpoints(blocks, doc_type):
    return [chunk.pinpoint for chunk in document(blocks, doc_type).chunks]


def designations(blocks, doc_type):
    return " ".join(".".join(section.designation) or "-" for section in document(blocks, doc_type).sections)


@pytest.mark.parametrize(
    ("text", "name", "styles"),
    [
        ("(i) the", "i", ["(i)", "(a)"]),
        ("(aa) the", "aa", ["(a)", "(aa)", "(a)"]),
        ("(1.1) The", "1.1", ["(1)"]),
        ("33.In particular", "33", ["1."]),
        ("6A. The", "6A", ["1."]),
        ("4.2.1 The", "4.2.1", ["1.1.1"]),
        ("2.0 FEES", "2.0", ["1."]),
        ("[42] The", "42", ["[1]"]),
        ("{¶ 7} The", "7", ["¶"]),
        ("§ 300gg–11. Limits", "300gg–11", ["section"]),
        ("SEC. 205A. CONSENT.", "205A", ["section"]),
        ("Section 4.2 Fees", "4.2", ["1.1"]),
        ("ARTICLE TWENTY-ONE", "TWENTY-ONE", ["article"]),
        ('Schedule "2"', "2", ["schedule"]),
    ],
)
def test_a_label_is_read_in_every_way(text, name, styles):
    label, _ = read_label(text)
    assert (label.name, [reading.style for reading in label.readings]) == (name, styles)


@pytest.mark.parametrize(
    "text", ["Section 230(c)(1) of", "Particulars of claim", "U.S. law", "(2019) and", "12,000 men"]
)
def test_text_that_is_no_label(text):
    assert read_label(text) is None


def test_the_next_label():
    assert [next_labels(read_label(text)[0]) for text in ("(i)", "4.9", "[9]")] == [
        ("(ii)", "(j)"),
        ("4.10",),
        ("[10]",),
    ]


@pytest.mark.parametrize(
    ("doc_type", "blocks", "expected"),
    [
        # A letter or a Roman numeral, as the next label shows.
        ("statute", "§ 1. Fees | (g) ~ | (h) ~ | (i) ~ | (j) ~", "1 1.g 1.h 1.i 1.j"),
        (
            "statute",
            "§ 7. Fees | " + " | ".join(f"({c}) ~" for c in "abcdefghij"),
            "7 " + " ".join(f"7.{c}" for c in "abcdefghij"),
        ),
        ("statute", "§ 7. Fees | (a) ~ | (i) ~ | (ii) ~ | (b) ~", "7 7.a 7.a.i 7.a.ii 7.b"),
        # Several labels in one paragraph.
        ("statute", "§ 7. Fees | (a)(1) ~ | (2) ~ | (b) Waiver.—(1) ~ | (2) ~", "7 7.a 7.a.1 7.a.2 7.b 7.b.1 7.b.2"),
        ("contract", "1. Fees. (a) ~ (b) ~ | 2. Term. ~", "1 1.a 1.b 2"),
        # Inserted and repealed numbers.
        (
            "statute",
            "1 Short title | ~ | 2 Fees | (1) ~ | (1A) ~ | (2) ~ | 2A Refunds | ~ | 4 Offences | ~",
            "1 2 2.1 2.1A 2.2 2A 4",
        ),
        # Sections run on through the chapters, and a section that holds articles is only a container.
        (
            "regulation",
            "CHAPTER I | Article 1 | ~ | CHAPTER II | Section 1 | Article 2 | 1. ~ | 2. ~",
            "- 1 - - 2 2.1 2.2",
        ),
        # A dotted number doesn't repeat its parent's.
        ("contract", "ARTICLE IV | 4.1 ~ | 4.2 ~ | (a) ~ | (b) ~", "IV 4.1 4.2 4.2.a 4.2.b"),
        # Paragraphs run on through headings, which have no designation.
        ("opinion", "I. FACTS | 1. ~ | 2. ~ | II. LAW | A. Duty | 3. ~ | B. Breach | 4. ~", "- 1 2 - - 3 - 4"),
        # Quoted numbers open nothing, even where they continue the count.
        ("opinion", "1. ~ | 2. ~ He said: | “2. ~ | 3. ~ | 4. ~” | 3. ~ | 4. ~", "1 2 3 4"),
        ("opinion", "1. ~ | 2. Section 9 provides: | (1) ~ | (2) ~ | 3. ~", "1 2 3"),
        (
            "statute",
            "SEC. 1. FEES. | Section 9 is amended to read: | “SEC. 9. COSTS. | “(a) ~ | “(b) ~”. | SEC. 2. DATE. | ~",
            "1 2",
        ),
        # A list that starts twice in one section doesn't say which item is meant.
        ("regulation", "§ 9.1 Terms. | Bank means: | (1) ~ | (2) ~ | Loan means: | (1) ~ | (2) ~", "9.1 - - - -"),
        # Neither testimony nor headnote markers are paragraph numbers.
        ("opinion", "~ | Q. Did you sign it? | A. Okay. | ~", ""),
        ("opinion", "[1] ~ | ~ | ~ | ~ | [2] ~ | ~ | ~ | ~ | [3] ~ | ~", ""),
    ],
)
def test_designations(doc_type, blocks, expected):
    assert designations(blocks, doc_type) == expected


@pytest.mark.parametrize(
    ("doc_type", "blocks", "expected"),
    [
        ("opinion", "[1] ~ | [2] ~ | [3] ~", ["¶ 1", "¶ 2", "¶ 3"]),
        ("filing", "FIRST CAUSE OF ACTION | 1. ~ | 2. ~ | SECOND CAUSE OF ACTION | 3. ~", ["¶ 1", "¶ 2", "¶ 3"]),
        (
            "regulation",
            "Whereas: | (1) ~ | (2) ~ | Article 1 | Scope | 1. ~ | 2. ~",
            ["recital 1", "recital 2", "Art. 1(1)", "Art. 1(2)"],
        ),
        (
            "contract",
            "1. Term. ~ | 2. Fees. ~ | SCHEDULE 1 | 1. ~ | 2. ~",
            ["§ 1", "§ 2", "Schedule 1, § 1", "Schedule 1, § 2"],
        ),
        (
            "contract",
            "PART I | 1. Rent | ~ | 2. Repairs | ~ | PART II | 1. Notices | ~",
            ["Part I, § 1", "Part I, § 2", "Part II, § 1"],
        ),
        (
            "regulation",
            "Article 1 | ~ | Article 2 | ~ | ANNEX | 1. ~ | 2. ~",
            ["Art. 1", "Art. 2", "Annex, ¶ 1", "Annex, ¶ 2"],
        ),
        # Text after a list's last item belongs to what holds the list.
        ("statute", "§ 7. Fees | (a) ~ | (b) ~ | ~", ["§ 7(a)", "§ 7(b)", "§ 7"]),
        # Where a number is missing, the text that may be its own gets no stale one.
        ("opinion", "1. ~ | 2. ~ | ~ | 4. ~ | 5. ~", ["¶ 1", "¶ 2", None, "¶ 4", "¶ 5"]),
        ("contract", "1. Term. ~ | 2. Fees. ~ | IN WITNESS WHEREOF, we sign. ~", ["§ 1", "§ 2", None]),
    ],
)
def test_pinpoints(doc_type, blocks, expected):
    assert pinpoints(blocks, doc_type) == expected


def test_a_numbered_sentence_keeps_its_words():
    last = "4. In my opinion, this appeal should be allowed."
    found = document(f"1. ~ | 2. ~ | 3. ~ | {last} | LORD BIRCH | 5. ~", "opinion")
    assert any(last in chunk.text for chunk in found.chunks)
    assert [section.title for section in found.sections if section.label] == [None] * 5


def test_a_briefs_headings_are_sentences_and_its_contents_are_no_parent():
    first, second = "The claim is barred because notice came late.", "The award is too large."
    contents = f"TABLE OF CONTENTS | ARGUMENT ........ 1 | A. {first} ........ 1 | B. {second} ........ 3"
    authorities = "TABLE OF AUTHORITIES | " + " | ".join(
        f"Alder v. Birch, {n} F.3d 1 (1999) ...... 2, 3" for n in (1, 2, 3)
    )
    found = document(
        f"{contents} | {authorities} | ARGUMENT | A. {first} | ~ | B. {second} | ~ | CONCLUSION | ~", "filing"
    )
    assert [chunk.section_path for chunk in found.chunks] == [
        ("ARGUMENT", f"A. {first}"),
        ("ARGUMENT", f"B. {second}"),
        ("CONCLUSION",),
    ]
    assert {removal.reason for removal in found.removed} == {"contents", "heading"}


def test_a_price_list_with_leaders_is_no_table_of_contents():
    prices = "\n".join(
        f"{name} ............ {price}" for name, price in zip("ABCDEF", (90, 12, 75, 8, 60, 5), strict=True)
    )
    assert chunk_text(f"{PLAN}\n\n{prices}").removed == ()


def test_an_edit_elsewhere_leaves_a_sections_id_alone():
    before = document("1. Term. ~ | 2. Fees. (a) ~ | (b) ~", "contract").sections
    after = document("~ | 1. Length of Term. ~ ~ | 2. Fees. (a) ~ | (b) ~", "contract").sections
    assert [(s.section_id, s.parent_id) for s in before] == [(s.section_id, s.parent_id) for s in after]
    assert len({section.section_id for section in before}) == 4


def test_a_section_runs_from_its_label_to_the_end_of_its_last_child():
    found = document("§ 7. Fees | (a) ~ | (b) Last words. | § 8. Costs | ~", "statute")
    section = found.sections[0]
    assert (section.label, section.title, section.depth) == ("§ 7.", "Fees", 0)
    assert re.fullmatch(r"§ 7\. Fees.*Last words\.", found.text[section.start_char : section.end_char], re.DOTALL)


def test_paragraphs_are_counted_in_text_wrapped_with_no_indent_or_gap():
    blocks = [
        f"1 {PLAN} {FILE}",
        f"2 {FILE} {REVIEW}",
        "The main proceedings",
        f"3 {REVIEW} {PLAN}",
        f"4 {PLAN} {REVIEW}",
    ]
    text = "\n".join(wrap(block, first=0, width=46) for block in blocks)
    found = chunk_text(text, Config(doc_type="opinion")).chunks
    assert [(c.pinpoint, c.section_path) for c in found] == [
        ("¶ 1", ()),
        ("¶ 2", ()),
        ("¶ 3", ("The main proceedings",)),
        ("¶ 4", ("The main proceedings",)),
    ]


def marked_up(*blocks):
    """Each block is its text, its size and whether it is bold."""
    text, marks, looks = "", [], []
    for words, size, bold in blocks:
        marks.append(Mark("paragraph", len(text), len(text) + len(words)))
        looks.append(Look(len(text), len(text) + len(words), size, bold))
        text += f"{words}\n\n"
    return chunk_document(SourceDocument("a", text, marks=tuple(marks), looks=tuple(looks)), Config())


def test_type_alone_makes_a_heading_and_says_how_deep_it_lies():
    body = (LONG.strip(), 11, False)
    found = marked_up(
        ("What we collect", 14, True), body, ("From your phone", 11, True), body, ("How we use it", 14, True), body
    )
    assert [chunk.section_path for chunk in found.chunks] == [
        ("What we collect",),
        ("What we collect", "From your phone"),
        ("How we use it",),
    ]


SOUP = [
    *("1. ~", "2. ~", "3. Fees. ~", "4", "[1] ~", "[2] ~", "[3]", "(a) ~", "(b) the fee;", "(i) ~", "(ii) ~", "(1) ~"),
    *("1.1 ~", "2.1 Term", "I.", "II. FACTS", "A. Notice", "B. ~", "ARTICLE I", "Section 2. Rent", "EXHIBIT A"),
    *("1. Terms In this Agreement: (a) ~", "2. Rent. (a) ~", "3. (a) (i) ~", "Schedules: Prices", "ARTICLE II (b) ~"),
    *("TABLE OF CONTENTS", "NOTES", "It reads:", "“5. ~”", "x.[1] y.[2]", "LEE, J., dissenting.", "I agree.", "~"),
]


@pytest.mark.parametrize("seed", range(60))
def test_any_order_of_labels_gives_sections_that_nest(seed):
    draw = random.Random(seed)
    for doc_type in (None, "opinion", "contract", "statute", "filing"):
        sections = document(" | ".join(draw.choices(SOUP, k=30)), doc_type).sections
        by_id = {section.section_id: section for section in sections}
        assert len(by_id) == len(sections)
        for section in sections:
            parent = by_id[section.parent_id] if section.parent_id else section
            assert parent.start_char <= section.start_char < section.end_char <= parent.end_char


@pytest.mark.parametrize(
    "signatures",
    [
        "Signed on the day first written above. | HALE STORAGE | By: /s/ Ann Hale",
        "By signing below, the parties accept these terms. | Hale Storage By: ________ Name: Ann Hale",
        "HALE STORAGE | BY: Ann Hale, President",
    ],
)
def test_a_signature_block_is_no_part_of_the_last_clause(signatures):
    chunks = document(f"1. Fees. ~ | 2. Term. ~ | 3. Notices. ~ | ~ | {signatures}", "contract").chunks
    assert {chunk.pinpoint for chunk in chunks if "Hale" in chunk.text or "ign" in chunk.text[:8]} == {None}
    assert [chunk.pinpoint for chunk in chunks if PLAN in chunk.text] == ["§ 1", "§ 2", "§ 3", "§ 3"]


def test_a_list_under_one_heading_of_a_notice_is_not_cited_as_its_sections():
    uses = " | ".join(f"{number}. {PLAN}" for number in range(1, 15))
    blocks = f"PURPOSE | ~ | ~ | ~ | ROUTINE USES | {uses} | RETENTION | ~ | ~ | ~"
    assert set(pinpoints(blocks, "regulation")) == {None}


def test_a_masthead_heads_nothing_below_the_title():
    blocks = "COMMERCIAL FORMS | Warehouse Storage Agreement | ~ | ~ | 1. Fees. ~ | 2. Term. ~"
    assert not any("COMMERCIAL FORMS" in chunk.section_path for chunk in document(blocks, "contract").chunks)


def test_a_case_name_after_its_initials_is_no_heading():
    blocks = f"~ | {PLAN} It was followed in A.B. | Hale Storage v Lee Foods | ~ | ~"
    assert {chunk.section_path for chunk in document(blocks, "opinion").chunks} == {()}
