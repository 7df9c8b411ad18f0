import dataclasses
import random
import re
import string

import pytest

from lexchunk.readers.raw import UnreadableError
from tests.readers.pdf.building import (
    PROSE,
    block,
    chunked,
    form,
    line,
    marked,
    pdf,
    picture_of,
    read,
    rule,
    stream,
    with_ocr_layer,
    words,
)

STATES = """/ExtGState << /Multiply << /BM /Multiply >> /Darken << /BM /Darken >> /Screen << /BM /Screen >>
/Half << /ca .4 /CA .4 >> /Nearly << /ca .93 >> /Clear << /ca 0 >>
/Masked << /SMask << /S /Luminosity /G 101 0 R >> >> >>
/Shading << /Dusk << /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 612 0]
/Function << /FunctionType 2 /Domain [0 1] /C0 [0] /C1 [.3] /N 1 >> >> >>
/Pattern << /Tiles 102 0 R >> /Properties << /Off 103 0 R >> /XObject << /Form 100 0 R >>"""
TILES = """<< /PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 2 2] /XStep 2 /YStep 2 /Resources << >> /Length 21 >>
stream\n0 0 .5 rg 0 0 2 2 re f\nendstream"""
LAYERS = "/OCProperties << /OCGs [103 0 R] /D << /OFF [103 0 R] >> >>"
NOISE = bytes(random.Random(0).choices(range(256), k=4096)).hex()


def built(content, annotation="", inner="", form_entries="", entries="", effects=True):
    """A page with those resources. Object 100 is a form that draws `inner`."""
    mask = form("0 g 0 0 1 1 re f", "/Group << /S /Transparency /CS /DeviceGray >>")
    return pdf(
        content,
        entries=f"{entries} /Annots [{annotation}]",
        catalog=LAYERS * effects,
        resources=STATES if effects else STATES[STATES.index("/Shading") :],
        more=[form(inner, form_entries), mask, TILES, "<< /Type /OCG /Name (Drafts) >>"],
    )


def annotation(kind, x, y, w, h, more=""):
    quad = f"/QuadPoints [{x} {y + h} {x + w} {y + h} {x} {y} {x + w} {y}]"
    return f"<< /Subtype /{kind} /F 4 /Rect [{x - 1} {y - 1} {x + w + 1} {y + h + 1}] {quad} {more} >>"


def picture(x, y, w, h, side=1, data="00"):
    return f"q {w} 0 0 {h} {x} {y} cm BI /W {side} /H {side} /CS /G /BPC 8 /F /AHx ID {data}> EI Q\n"


def over(paint):
    return lambda text, box: {"content": f"{text} q {paint.format(*box)} Q"}


def under(paint):
    return lambda text, box: {"content": f"q {paint.format(*box)} Q {text}"}


def noted(kind, more):
    def way(text, box):
        x, y, w, h = box
        places = {"x": x, "y": y, "r": x + w, "t": y + h, "m": y + h / 2}
        return {"content": text, "annotation": annotation(kind, *box, more.format(**places))}

    return way


def scanned_with(paint, layer):
    return lambda text, box: {"content": layer.format(text, picture_of(f"{text} {paint.format(*box)}", 2))}


def strips(text, box):
    x, y, w, h = box
    return {"content": text + "".join(f"{x} {y + n * h / 900} {w} {h / 30} re f\n" for n in range(870))}


BOX = "{} {} {} {} re f"
BLACKING = {
    "black box": over(BOX),
    "dark grey box": over(".25 g " + BOX),
    "red box": over("1 0 0 rg " + BOX),
    "box behind": under(BOX),
    "dark grey box behind": under(".1 g " + BOX),
    "multiplied box": over("/Multiply gs " + BOX),
    "nearly opaque box": over("/Nearly gs " + BOX),
    "pattern": over("/Pattern cs /Tiles scn " + BOX),
    "shading": over("{} {} {} {} re W n /Dusk sh"),
    "marker": lambda text, b: {"content": f"{text} {b[3]} w {rule(b[0], b[1] + 6, b[0] + b[2], b[1] + 6)}"},
    "thin strips": strips,
    "among thousands": over(BOX + "".join(f" {n % 100 * 5} {n // 100 * 5} 4 4 re f" for n in range(3000))),
    "picture": lambda text, box: {"content": text + picture(*box)},
    "picture behind": lambda text, box: {"content": picture(*box) + text},
    "photograph": lambda text, box: {"content": text + picture(*box, 64, NOISE)},
    "box in a form": lambda text, box: {"content": f"{text} /Form Do", "inner": BOX.format(*box)},
    "text in a form": lambda text, box: {"content": f"/Form Do {BOX.format(*box)}", "inner": text},
    "square": noted("Square", "/IC [0 0 0] /C [0 0 0] /BS << /W 0 >>"),
    "highlight": noted("Highlight", "/C [0 0 0]"),
    "ink": noted("Ink", "/C [0 0 0] /BS << /W 12 >> /InkList [[{x} {m} {r} {m}]]"),
    "line": noted("Line", "/C [0 0 0] /BS << /W 12 >> /L [{x} {m} {r} {m}]"),
    "polyline": noted("PolyLine", "/C [0 0 0] /Border [0 0 12] /Vertices [{x} {m} {r} {m}]"),
    "polygon": noted("Polygon", "/IC [0 0 0] /Vertices [{x} {y} {r} {y} {r} {t} {x} {t}]"),
    "redact": noted("Redact", "/IC [0 0 0]"),
    "scan": scanned_with(BOX, "{1} q 3 Tr {0} Q"),
    "scan, in grey": scanned_with(".5 g " + BOX, "{1} q 3 Tr {0} Q"),
    "scan over its text": scanned_with(BOX, "{0} {1}"),
    "box on a scan": lambda text, box: {"content": with_ocr_layer(text) + BOX.format(*box)},
}
HIDING = {
    "white box": over("1 g " + BOX),
    "white picture": lambda text, box: {"content": text + picture(*box, data="ff")},
    "clip": lambda text, box: {"content": f"q 0 0 612 792 re {' '.join(map(str, box))} re W* n {text} Q"},
    "clipped form": lambda text, box: {
        "content": f"0 0 612 792 re {' '.join(map(str, box))} re W* n /Form Do",
        "inner": text,
    },
}
PAGES = ["", "/Rotate 90", "/Rotate 180 /CropBox [30 40 590 760]", "/Rotate 270", "/CropBox [50 300 600 780]"]


def texts_in(value):
    if isinstance(value, dict | list | tuple):
        return [text for part in (value.values() if isinstance(value, dict) else value) for text in texts_in(part)]
    return [value] if isinstance(value, str) else []


def letters(texts):
    return set(re.findall(r"\w+", " ".join(texts)))


@pytest.mark.parametrize("way", [*BLACKING, *HIDING])
def test_covered_letters_are_in_no_table_and_all_others_are(way):
    dice = random.Random(way)
    for entries in PAGES:
        rows = [
            " ".join("".join(dice.choices(string.ascii_letters + "2345678", k=dice.randint(3, 8))) for _ in range(7))
            for _ in range(5)
        ]
        text = "".join(line(row, 700 - 16 * n, font="C") for n, row in enumerate(rows))
        row = dice.randrange(5)
        inked = [index for index, letter in enumerate(rows[row]) if letter != " "]
        first = dice.randrange(len(inked) - 9)
        start, end = inked[first], inked[first + dice.randrange(9)] + 1
        box = (72 + 7.2 * start, 697 - 16 * row, 7.2 * (end - start), 12)  # Courier's letters are 7.2 points wide.
        parts = (BLACKING | HIDING)[way](text, box)
        document = chunked(built(**parts, entries=entries, effects="gs" in parts["content"] or dice.random() < 0.5))
        secrets = [*rows[row].split(), *(part for part in rows[row][start:end].split() if len(part) > 4)]
        rows[row] = rows[row][:start] + ("█" if way in BLACKING else " ") + rows[row][end:]
        shown = " ".join(rows).split()
        assert document.text.split() == shown, entries
        assert letters(row.text for row in (*document.chunks, *document.removed)) == letters(shown), entries
        everything = " ".join(texts_in(dataclasses.asdict(document)))
        assert not [secret for secret in secrets if secret in everything and secret not in document.text], entries


SECRET = line("Secret words", 600)


@pytest.mark.parametrize(
    "parts",
    [
        {"content": f"3 Tr {SECRET}"},
        {"content": f"{rule(60, 604, 200, 604)} 3 Tr {SECRET}"},
        {"content": f"{picture(60, 580, 200, 50, 64, NOISE)} 3 Tr {SECRET}"},
        {"content": f"1 g {SECRET}"},
        {"content": f"1 G 1 Tr {SECRET}"},
        {"content": f"1 1 .6 rg 60 580 200 50 re f {SECRET}"},
        {"content": f"/Clear gs {SECRET}"},
        {"content": f"q 1 g 0 0 612 620 re f Q /Screen gs {SECRET}"},
        {"content": f"/Masked gs {SECRET}"},
        {"content": f"/OC /Off BDC {SECRET} EMC"},
        {"content": f"/P << /MCID 0 >> BDC /OC /Off BDC {SECRET} EMC EMC"},
        {"content": f"/OC /Off BDC {SECRET} EMC", "annotation": annotation("Square", 9, 9, 9, 9, "/C [1 0 0]")},
        {"content": "/OC /Off BDC /Form Do EMC", "inner": SECRET},
        {"content": "/Form Do", "inner": SECRET, "form_entries": "/OC 103 0 R"},
        {"content": "1 g /Form Do", "inner": SECRET, "effects": False},
        {"content": "/Clear gs /Form Do", "inner": SECRET},
        {"content": "/Form Do", "inner": SECRET, "form_entries": "/BBox [0 0 50 50]", "effects": False},
        {"content": f"60 606 300 40 re W n {SECRET}", "effects": False},
        {"content": line("Secret words", 600, size=0.4)},
        {"content": line("Secret words", 900)},
        *(
            {"content": "", "inner": SECRET, "annotation": f"<< /Subtype /Stamp /Rect [0 0 612 792] {how} >>"}
            for how in (f"/AP << /N 100 0 R >> {state}" for state in ("/F 36 /Contents (a)", "/F 2", "/OC 103 0 R"))
        ),
    ],
    ids=lambda parts: re.sub(r"\W+", " ", str(list(parts.values())).replace(NOISE, ""))[:50],
)
def test_what_no_one_sees_is_left_out(parts):
    shown = "".join(block(PROSE))
    assert read(built(**parts | {"content": shown + parts["content"]})).text.split() == PROSE.split()


PLAIN = line("Plain words", 600)
WHITE = line("Plain words", 600, state="1 g")
STROKE = rule(70, 604, 140, 604)
THICK_LINE = "/BS << /W 12 >> /L [70 604 140 604]"


@pytest.mark.parametrize(
    "parts",
    [
        {"content": f"70 595 200 16 re f {WHITE}"},
        {"content": f"16 w {STROKE} {WHITE}"},
        {"content": picture(70, 595, 200, 16) + WHITE},
        {"content": f"q 60 590 200 30 re W n /Dusk sh Q {WHITE}"},
        {"content": f"60 580 400 70 re f {line('Plain words', 600, size=40, state='.8 g')}"},
        {"content": f"1 g 1 Tr {PLAIN}"},
        {"content": f"1 g 2 Tr {PLAIN}"},
        {"content": f"/Pattern cs /Tiles scn {line('Plain words', 600, size=36)}"},
        {"content": "BT 7 Tr /F 12 Tf 72 600 Td (Plain words) Tj ET /Dusk sh"},
        {"content": f"{PLAIN} 60 585 200 40 re 62 587 196 36 re f*"},
        {"content": f"{PLAIN} /Half gs 1 1 0 RG 12 w {STROKE}"},
        {"content": f"{PLAIN} /Half gs 70 595 200 16 re f"},
        {"content": f"{PLAIN} /Darken gs 1 1 0 rg 70 595 200 16 re f"},
        {"content": f"{PLAIN} /OC /Off BDC 70 595 200 16 re f EMC"},
        {"content": f"{line('Wrong name', 600)} q 1 g 70 595 100 16 re f Q {PLAIN}"},
        {"content": f"{line('Wrong name', 600)} {picture(70, 595, 100, 16, data='ff')} {PLAIN}"},
        {"content": f"{PLAIN} q 1 g 70 595 100 16 re f Q {PLAIN}"},
        {"content": with_ocr_layer(PLAIN)},
        {"content": PLAIN, "annotation": annotation("Highlight", 70, 596, 70, 14, "/C [1 1 0]")},
        {"content": PLAIN, "annotation": annotation("Line", 70, 596, 70, 14, f"/C [1 1 0] /CA .4 {THICK_LINE}")},
        {"content": PLAIN, "annotation": annotation("Text", 70, 596, 20, 20)},
        {"content": PLAIN, "annotation": annotation("Square", 70, 596, 70, 14, "/IC [0 0 0] /F 36")},
    ],
    ids=lambda parts: re.sub(r"\W+", " ", str(list(parts.values())))[:70],
)
def test_what_shows_is_kept(parts):
    document = read(built(**parts))
    assert (words(document), marked(document, "removed")) == ("Plain words", [])


def test_words_under_a_picture_of_themselves_are_kept():
    pasted = f"q 60 590 200 30 re W n {picture_of(PLAIN)} Q"
    assert words(read(pdf([*block(PROSE), PLAIN, pasted]))).endswith("Plain words")
    assert words(read(pdf([*block(PROSE), picture_of(block(PROSE))]))) == PROSE.strip()


@pytest.mark.parametrize("edge", [60, 107])
def test_a_name_under_a_picture_of_itself_with_a_signature_is_kept(edge):
    name = line("Ann B. Moss, Clerk", 600, font="C")
    signed = picture_of(f"{name} 2.2 w {rule(186, 596, 196, 620)} {rule(193, 596, 203, 620)}", 3)
    content = [*block(PROSE), name, f"q {edge} 590 200 30 re W n {signed} Q"]
    assert words(read(pdf(content))) == f"{PROSE}Ann B. Moss, Clerk"


def test_a_page_under_a_picture_of_other_words_is_not_read():
    with pytest.raises(UnreadableError, match="--ocr"):
        read(pdf([*block(PROSE), picture_of(block(PROSE[::-1]))]))


def test_words_that_were_rubbed_out_of_a_scan_leave_its_text_layer():
    text = "".join(block(PROSE)) + line("He is Tobiah Fenwhistle today", 600, font="C")
    assert words(read(pdf(picture_of(text + "1 g 113 596 126 14 re f") + f"3 Tr {text}"))).endswith("He is today")


def test_a_reason_that_is_printed_in_a_scanned_bar_lets_nothing_out():
    text = "".join(block(PROSE)) + line("He is Tobiah Fenwhistle today", 600, font="C")
    bar = "113 596 126 14 re f " + line("(b)(6), (b)(7)(C)", 600, x=135, size=10, state="1 g")
    assert words(read(pdf(picture_of(text + bar) + f"3 Tr {text}"))) == f"{PROSE}He is █ today"


def test_white_words_on_a_scanned_band_are_kept():
    title = line("Part 2. Repairs, and costs", 730, font="B")
    scan = picture_of([*block(PROSE), f"60 724 400 20 re f 1 g {title}"], 2)
    assert words(read(pdf([scan, "3 Tr ", title, *block(PROSE)]))).startswith("Part 2. Repairs, and costs The")


def test_a_page_under_a_photograph_has_no_text():
    with pytest.raises(UnreadableError, match="--ocr"):
        read(pdf([*block(PROSE), picture(0, 0, 612, 792, 64, NOISE)]))


def test_the_edge_of_the_page_cuts_a_word():
    assert (
        words(read(pdf(line("account 12345678", 600, font="C"), entries="/CropBox [0 0 158.4 792]"))) == "account 1234"
    )


@pytest.mark.parametrize(
    ("encoding", "codes"), [("UniJIS-UCS2-H", "59517d0466f8"), ("Identity-H", "07160eff097b")], ids=["unicode", "cids"]
)
@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("{} 60 585 200 40 re 62 587 196 36 re f*", "契約書"),
        ("{} /Half gs 1 1 0 rg 70 595 200 16 re f", "契約書"),
        ("70 595 200 16 re f 1 g {}", "契約書"),
        ("{} 1 g 70 595 200 16 re f", ""),
        ("{} 1 g 84 595 12 16 re f", "契 書"),
        ("{} 1 .5 0 rg 84 595 24 16 re f", "契█"),
        ("{} 72 595 24 16 re f", "█書"),
        ("0 0 84 792 re W n {}", "契"),
        ("/OC /Off BDC {} EMC", ""),
        ("1 g {}", ""),
        ("/Form Do 1 g 84 595 12 16 re f", "契 書"),
    ],
)
def test_a_script_that_this_machine_has_no_font_for_shows_as_any_other(encoding, codes, content, shown):
    font = f"/Subtype /Type0 /Encoding /{encoding} /DescendantFonts [<< /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3"
    font += " /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>]"
    text = f"BT /J 12 Tf 72 600 Td <{codes}> Tj ET"
    data = built(line("Terms", 700) + content.format(text), inner=text)
    document = read(data.replace(b"/Font << ", f"/Font << /J << /Type /Font {font} >> ".encode()))
    assert document.text.split() == ["Terms", *shown.split()]


@pytest.mark.parametrize("last", ["0060", "00ff"])
def test_a_missing_font_may_have_no_latin_letters(last):
    mapping = f"1 begincodespacerange <0000> <ffff> endcodespacerange 1 beginbfrange <0001> <{last}> <5901> endbfrange"
    font = "/Subtype /Type0 /Encoding /Identity-H /ToUnicode 100 0 R /DescendantFonts [<< /Subtype /CIDFontType2"
    font += " /BaseFont /Missing /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>]"
    data = pdf("BT /J 12 Tf 72 600 Td <005100520053> Tj ET 1 g 84 595 12 16 re f", more=[stream(mapping)])
    assert words(read(data.replace(b"/Font << ", f"/Font << /J << /Type /Font {font} >> ".encode()))) == "契 奓"


@pytest.mark.parametrize(
    ("text", "cut", "shown"),
    [
        ("paid to the", "0 0 145 792 re W n {}", "paid to the"),
        ("paid to the", "0 0 143 792 re W n {}", "paid to the"),
        ("Taxes are due", "79 0 500 792 re W n {}", "Taxes are due"),
        ("paid to the", "0 0 136.8 792 re W n {}", "paid to t"),
        ("paid to 123", "0 0 144 792 re W n {}", "paid to 12"),
        ("paid to the", "{} 1 g 144 597 9 12 re f", "paid to th"),
        ("paid to the", "{} 144 597 9 12 re f", "paid to th█"),
    ],
)
def test_a_word_stays_whole_if_a_margin_cuts_off_one_letter(text, cut, shown):
    assert words(read(pdf(cut.format(line(text, 600, font="C"))))) == shown


def test_words_under_a_header_band_are_not_blacked_out():
    content = [line("Issuing office", 750), "q 0 .4 .7 rg 40 744 530 18 re f Q ", *block(PROSE)]
    assert words(read(pdf(content))) == PROSE.strip()


def test_a_bar_stands_for_words_that_were_taken_out():
    content = line("The Company shall pay", 700) + "200 697 60 13 re f\n" + line("within thirty days.", 700, x=264)
    assert [chunk.text for chunk in chunked(pdf(content)).chunks] == ["The Company shall pay █ within thirty days."]


def test_comments_are_removed_rows_unless_they_copy_what_is_blacked_out():
    notes = annotation("Text", 400, 700, 20, 20, "/Contents (Ask for\\nmore.)")
    notes += annotation("Highlight", 70, 596, 70, 14, "/C [0 0 0] /Contents (Secret words)")
    document = chunked(built([*block(PROSE), SECRET], notes))
    assert [(row.reason, row.text) for row in document.removed if row.text != "█"] == [("comment", "Ask for more.")]
    assert not any("Ask" in chunk.text or "Secret" in chunk.text for chunk in document.chunks)


def test_a_dark_patch_of_a_background_hides_only_its_words():
    ground = picture(0, 0, 612, 792, data="e0") + picture(113, 596, 126, 14)
    content = [ground, *block(PROSE), line("He is Tobiah Fenwhistle today", 600, font="C")]
    assert words(read(pdf(content))) == f"{PROSE}He is █ today"


def test_a_clip_that_is_no_rectangle_hides_what_lies_outside_it():
    notched = "0 0 m 612 0 l 612 792 l 0 792 l 0 620 l 300 620 l 300 590 l 0 590 l W n"
    assert words(read(pdf(f"{notched} {SECRET} {line('Seen', 700)}"))) == "Seen"
