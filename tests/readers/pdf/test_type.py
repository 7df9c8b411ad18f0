import math
import re

import pytest

from tests.readers.pdf.building import PROSE, block, line, lines, marked, pdf, read, rule, runs, stream, words


def test_a_look_says_how_its_line_is_set():
    content = [
        line("ARTICLE ONE", 730, x=266, font="B"),
        *block(PROSE),
        line("in the margin", 600, x=108, size=9, font="I"),
    ]
    title, body, *_, aside = read(pdf(content)).looks
    assert (title.size, title.bold, title.italic, title.centred) == (12, True, False, True)
    assert (body.size, body.bold, body.centred, body.indent) == (11, False, False, 0)
    assert (aside.size, aside.italic, aside.indent) == (9, True, pytest.approx(36, abs=1))


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        (line("Repairs", 700, state="2 Tr"), "bold"),
        (line("Repairs", 700) + line("Repairs", 700, x=72.4), "bold"),
        (line("Repairs", 700, matrix="1 0 .25 1"), "italic"),
        (line("Repairs", 700) + rule(72, 698.5, 113, 698.5), "underlined"),
    ],
    ids=["stroked", "printed twice", "slanted", "ruled"],
)
def test_emphasis_that_no_font_declares(content, flag):
    document = read(pdf(content))
    assert lines(document) == ["Repairs"]
    assert [name for name in ("bold", "italic", "underlined") if getattr(document.looks[0], name)] == [flag]


def test_only_a_run_that_opens_its_line_is_marked():
    first = runs(700, ("4.2 ", "F", 12, 0), ("Repairs.", "B", 12, 0), (" The tenant shall keep the roof", "F", 12, 0))
    second = runs(686, ("in ", "F", 12, 0), ("good", "B", 12, 0), (" repair.", "F", 12, 0))
    document = read(pdf(first + second))
    assert marked(document, "emphasis", "bold") == ["Repairs."]
    assert not any(look.bold for look in document.looks)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ((("damages of $4,500", 0), ("1", 4), (" and costs", 0)), "damages of $4,500[1] and costs"),
        ((("as held.", 0), ("2,3", 4), (" Next", 0)), "as held.[2][3] Next"),
        ((("a risk of one in 10", 0), ("6", 4), (" a year", 0)), "a risk of one in 10⁶ a year"),
        ((("pure H", 0), ("2", -2), ("O is supplied", 0)), "pure H₂O is supplied"),
        ((("on the 1", 0), ("st", 4), (" of May", 0)), "on the 1st of May"),
        ((("interest at 7", 0), ("1", 4), ("/", 0), ("2", -1), ("% a year", 0)), "interest at 7 1/2% a year"),
        ((("12", 4), ("The note starts here.", 0)), "12 The note starts here."),
    ],
)
def test_raised_and_lowered_text(parts, expected):
    content = runs(700, *((text, "F", 8 if rise else 12, rise) for text, rise in parts))
    assert lines(read(pdf(content))) == [expected]


def test_a_marker_that_is_drawn_last_stands_after_its_word():
    content = line("The claim failed.", 700) + line("So did the next.", 700, x=168) + line("Both are dismissed.", 686)
    document = read(pdf(content + line("7", 704, x=160, size=8)))
    assert lines(document)[0] == "The claim failed.[7] So did the next."
    assert [(mark.label, mark.level) for mark in document.marks] == [("7", 0)]


def test_a_rule_strikes_words_only_if_it_fits_them():
    content = line("every two five years", 700, font="C") + rule(115, 703.5, 137, 703.5)
    content += line("Signed by the clerk", 650) + rule(40, 653.5, 560, 653.5)
    assert marked(read(pdf(content)), "removed", "struck") == ["two"]


def test_the_line_under_the_notes_rule_is_known():
    content = [*block(PROSE), rule(72, 110, 216, 110), line("which the parties do not dispute.", 96)]
    assert [look.ruled for look in read(pdf(content)).looks][-2:] == [False, True]


def test_fields_and_typed_annotations_are_read_where_they_stand():
    font = "/DA (/Helv 12 Tf 0 g) /F 4"
    field = f"<< /Subtype /Widget /FT /Tx /T (name) /V (Ada Quill) /Rect [130 696 300 712] {font} >>"
    look = line("Granted in part.", 4, x=2)
    note = "<< /Subtype /FreeText /Rect [72 640 272 660] /F 4 /AP << /N 9 0 R >> >>"
    resources = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    form = f"<< /Subtype /Form /BBox [0 0 200 20] {resources} /Length {len(look)} >>\nstream\n{look}\nendstream"
    content = line("Claimant:", 700) + line("So ordered.", 600)
    data = pdf(content, entries=f"/Annots [8 0 R {note}]", catalog=f"/AcroForm << /Fields [8 0 R] {font} >>")
    data = data.replace(b"trailer", f"8 0 obj\n{field}\nendobj\n9 0 obj\n{form}\nendobj\ntrailer".encode())
    assert words(read(data)) == "Claimant: Ada Quill Granted in part. So ordered."


def test_a_drop_cap_that_is_a_word_keeps_its_space():
    beside = block("tenant who holds over may be treated as a trespasser or as a periodic tenant. " * 3, x=104)
    assert words(read(pdf([line("A", 672, size=44), *beside]))).startswith("A tenant who holds")


def test_a_large_faint_word_is_a_watermark_even_when_level():
    document = read(pdf([line("SPECIMEN", 660, size=70, state=".85 g"), *block(PROSE)]))
    assert (words(document), marked(document, "removed", "watermark")) == (PROSE.strip(), ["SPECIMEN"])


def test_an_annotated_page_keeps_what_it_inherits():
    note = "/Annots [<< /Subtype /StrikeOut /F 4 /Rect [70 798 100 812] /QuadPoints [70 811 100 811 70 797 100 797] >>]"
    data = pdf(line("Void words stand at the top.", 800, font="C"), entries=note)
    inherited = re.search(rb"/Resources .*>> (?=/Contents)", data)[0]
    data = data.replace(inherited, b"").replace(b"/MediaBox [0 0 612 792]", b"")
    document = read(data.replace(b"/Count 1", b"/Count 1 /MediaBox [0 0 595 842] " + inherited))
    assert (words(document), marked(document, "removed", "struck")) == ("Void words stand at the top.", ["Void"])
    assert document.looks[0].box.right == pytest.approx((72 + 28 * 7.2) / 595, abs=0.002)


def test_a_number_that_fills_its_tab_stop_is_parted_from_its_text():
    assert lines(read(pdf(line("34.", 700) + line("Defendants deny it.", 700, x=89)))) == ["34. Defendants deny it."]


def test_an_accent_that_is_printed_over_its_letter_joins_it():
    assert lines(read(pdf("BT /F 12 Tf 72 700 Td [(the Age) 445 (ˆ) -112 (ncia)] TJ ET"))) == ["the Agência"]
    assert lines(read(pdf(line("the `Agency'", 700)))) == ["the `Agency'"]


def test_what_is_typed_onto_a_blank_stands_in_its_sentence():
    content = line("Entered this ______ day of July.", 700) + line("9th", 701, x=143)
    assert words(read(pdf(content))) == "Entered this ______ 9th day of July."


def test_a_hyphen_under_the_overhang_of_slanted_type_touches_its_word():
    content = line("State v. Garcia", 700, matrix="1 0 .5 1") + line("-Roe", 700, x=151.5)
    assert lines(read(pdf(content))) == ["State v. Garcia-Roe"]


def test_a_look_has_its_typeface_colour_and_tag():
    content = f"/H1 << /MCID 0 >> BDC {line('Repairs', 730, font='B', state='0 0 1 rg')} EMC "
    content += f"/P << /MCID 1 >> BDC {line('The tenant shall pay.', 700)} EMC "
    content += f"/Artifact BMC {line('Draft 3', 40, font='C')} EMC"
    tree = [
        "<< /Type /StructTreeRoot /K [101 0 R 102 0 R] /ParentTree << /Nums [0 [101 0 R 103 0 R]] >> >>",
        "<< /S /H2 /P 100 0 R /Pg 3 0 R /K 0 >>",
        "<< /S /LI /P 100 0 R /K [103 0 R] >>",
        "<< /S /P /P 102 0 R /Pg 3 0 R /K 1 >>",
        "<< /Title (Lease) /First << /Title (Repairs) >> >>",
    ]
    catalog = "/MarkInfo << /Marked true >> /StructTreeRoot 100 0 R /Outlines << /First 104 0 R >>"
    document = read(pdf(content, entries="/StructParents 0", catalog=catalog, more=tree))
    assert [look[-3:] for look in document.looks] == [(1, 0xFF, "H2"), (1, 0, "LI"), (2, 0, "Artifact")]
    assert document.bookmarks == ((1, "Lease"), (2, "Repairs"))


@pytest.mark.parametrize(
    "mark",
    [
        line("DO NOT COPY", 660, x=150, size=24, state=".6 g"),
        line("DO NOT COPY", 668, x=150, size=20, state="1 0 0 rg"),
        line("DO NOT COPY", 671, x=150, size=12, state=".8 g"),
        f"/Artifact << /Subtype /Watermark >> BDC {line('DO NOT COPY', 500, x=150, size=20)} EMC ",
    ],
    ids=["large and grey", "red", "small and grey", "tagged"],
)
def test_a_level_watermark_stays_out_of_sentences(mark):
    document = read(pdf([mark, *block(PROSE)]))
    assert (words(document), marked(document, "removed", "watermark")) == (PROSE.strip(), ["DO NOT COPY"])


def square(x):
    return f"{x} 699 9 9 re S\n"


def circle(x, r=4.5, paint="S"):
    points = [(x + 4.5 + r * math.cos(n * math.pi / 8), 703.5 + r * math.sin(n * math.pi / 8)) for n in range(16)]
    return " ".join(f"{x:.2f} {y:.2f} {'l' if n else 'm'}" for n, (x, y) in enumerate(points)) + f" h {paint}\n"


def widget(x, state):
    return f"<< /Subtype /Widget /FT /Btn /F 4 /AS /{state} /Rect [{x} 699 {x + 9} 708] >>"


@pytest.mark.parametrize(
    ("shapes", "widgets"),
    [
        (square(150) + square(212) + "151 704 m 154 700 l 160 710 l S", ""),
        (square(150) + square(212) + rule(150, 699, 159, 708) + rule(150, 708, 159, 699), ""),
        (square(150) + square(212) + line("X", 700, x=151.5, size=9), ""),
        (square(150) + square(212) + "152 701 5 5 re f", ""),
        (circle(150) + circle(212) + circle(150, 2, "f"), ""),
        (square(150) + square(212), widget(150, "Yes") + widget(212, "Off")),
    ],
    ids=["tick", "cross", "typed", "filled", "round", "fields"],
)
def test_a_drawn_choice_is_written(shapes, widgets):
    content = line("The motion is", 700) + line("granted", 700, x=163) + line("denied in full.", 700, x=225)
    assert (
        words(read(pdf(content + shapes, entries=f"/Annots [{widgets}]")))
        == "The motion is ☑ granted ☐ denied in full."
    )


def mapped(text, codes):
    """A line in which the font maps some of its letters to those codes."""
    pairs = " ".join(f"<{ord(letter):02x}> <{code:04x}>" for letter, code in codes.items())
    cmap = stream(
        f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {len(codes)} beginbfchar {pairs} endbfchar"
    )
    return pdf(line(text, 700), more=[cmap]).replace(b"/Helvetica /", b"/Helvetica /ToUnicode 100 0 R /")


@pytest.mark.parametrize(
    ("text", "codes", "expected"),
    [
        ("noXce to the aZorney of ArXs", {"X": 0x19F, "Z": 0x1A9}, "notice to the attorney of Artis"),
        ("the Xrm Xled it by the Xoor", {"X": 0xE001}, "the firm filed it by the floor"),
        ("the oXce of the plaintiZ", {"X": 0xFFFD, "Z": 3}, "the office of the plaintiff"),
        ("the par5es gave no5ce of 5 days", {}, "the parties gave notice of 5 days"),
        ("Mr McDonald of eBay at a@b.org", {}, "Mr McDonald of eBay at a@b.org"),
        ("the court of RXga in Zsaka", {"X": 0x12B, "Z": 0x14C}, "the court of Rīga in Ōsaka"),
    ],
)
def test_ligatures_that_a_font_maps_wrongly(text, codes, expected):
    assert words(read(mapped(text, codes))) == expected


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        (".DCB 1,250.50 CB Acme and Sons, Ltd DCB EDCB DCB", "אבג אבגד אבג Acme and Sons, Ltd אב 1,250.50 אבג."),
        ("DCB (CB EDC) DCB", "אבג (בגד אב) אבג"),
        ("the word that is used is EDC DCB in that act", "the word that is used is אבג בגד in that act"),
    ],
)
def test_right_to_left_lines_are_in_the_order_of_reading(seen, expected):
    assert words(read(mapped(seen, dict(zip("BCDE", map(ord, "אבגד"), strict=True))))) == expected
