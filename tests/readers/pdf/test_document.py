import random

import pytest

from lexchunk import Config, chunk_file
from lexchunk.chunking import chunk_document
from lexchunk.readers.raw import UnreadableError
from tests.readers.pdf.building import PROSE, SCAN, block, line, pdf, read, rule, stream


def test_position_and_type_size_rejoin_a_sentence_over_a_footnote():
    first = (
        line("1", 40, x=300)  # drawn first, printed last
        + line("The plan pays benefits to any employee who cannot work for at", 700, x=100)
        + line("least twenty-six weeks in a row.1 The seller of the plan gave no war-", 686)
        + line("ranty of title, and the administrator reviewed the file and denied the", 672)
        + line("1 The plan was amended later, but the amendment does not", 658, size=9)
    )
    second = (
        line("claim on both occasions without giving any reason at all for doing so.", 700)
        + line("apply to this claim, as both of the parties have agreed.", 686, size=9)
        + line("2", 40, x=300)
        + line("DRAFT COPY", 300, x=200, size=60, matrix=".7 .7 -.7 .7")
    )
    document = chunk_document(read(pdf(first, second)), Config())
    body, note = document.chunks
    assert "gave no warranty of title" in body.text
    assert body.text.endswith("denied the claim on both occasions without giving any reason at all for doing so.")
    assert (body.page_start, body.page_end, body.page_label_start, body.page_label_end) == (1, 2, "1", "2")
    assert (note.footnote_label, note.text.count("does not apply to this claim")) == ("1", 1)
    assert ("watermark", "DRAFT COPY") in [(removal.reason, removal.text) for removal in document.removed]


def test_a_scanned_page_in_a_good_pdf_is_counted():
    document = read(pdf(line("The judgment is affirmed.", 700), SCAN, ""))
    assert (document.scanned_pages, document.text.count("\f")) == (1, 3)


ENCRYPT = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<00> <00>]"
SOUP = "".join(line("!\"#$ %&'() *+,-. /0123 45;<= >?@[] ^`{|} ~!#&* " * 2, 700 - 14 * n, size=8) for n in range(5))


@pytest.mark.parametrize(
    ("data", "reason", "words"),
    [
        (pdf(SCAN), "needs_ocr", "no text"),
        (pdf(""), "needs_ocr", "no text"),
        (pdf(SCAN + "\n" + line("Some Court 17-2218 | Entry 17 | Sheet 1", 770)), "needs_ocr", "only filing stamps"),
        (pdf(SCAN + line("Filed " * 25, 770, size=6) + line("Entered " * 20, 20, size=6)), "needs_ocr", "--ocr"),
        (pdf(SOUP), "garbled", "fonts"),
        (pdf(line("Secret.", 700), trailer=ENCRYPT), "encrypted", "password"),
        (b"%PDF-1.4\nand nothing else", "corrupt", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, reason, words):
    with pytest.raises(UnreadableError, match=words) as refusal:
        read(data)
    assert refusal.value.reason == reason


def test_a_damaged_pdf_is_read_or_refused():
    whole, dice = pdf(line("The plan pays bene-", 700) + line("fits in full.", 686), SCAN), random.Random(0)
    outcomes = set()
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(dice.randint(1, 6)):
            data[dice.randrange(len(data))] = dice.choice(b"0123456789 -.()<>/\x00\xff")
        try:
            chunk_document(read(bytes(data)), Config())
            outcomes.add("read")
        except UnreadableError as error:
            outcomes.add(error.reason)
    assert {"read", "needs_ocr"} <= outcomes <= {"read", "needs_ocr", "corrupt", "garbled"}


def test_any_scatter_of_words_and_rules_keeps_every_word_once():
    dice = random.Random(1)
    kinds = [
        "1",
        "2",
        "3",
        "12",
        "(a)",
        ")",
        "$",
        "4,500",
        "v.",
        "Q.",
        "10:15",
        "Plaintiff,",
        "Page 2",
        "A",
        PROSE[:30],
    ]
    for _ in range(60):
        places = dice.sample([(x, y) for x in range(40, 500, 90) for y in range(60, 740, 14)], dice.randint(1, 120))
        texts = [dice.choice(kinds) for _ in places]
        content = [line(text, y, x, size=5) for text, (x, y) in zip(texts, places, strict=True)]
        content += [rule(30, y + 9, 590, y + 9) + rule(x - 4, 50, x - 4, 760) for x, y in places[: dice.choice((0, 4))]]
        document = read(pdf(block(PROSE), content))
        assert sorted(document.text.split("\f")[1].split()) == sorted(" ".join(texts).split())
        assert all(before.end < after.start for before, after in zip(document.looks, document.looks[1:], strict=False))


@pytest.mark.parametrize(
    ("name", "reason"),
    [("doctor_image_pdf", "needs_ocr"), ("stamp_only_ca4", "needs_ocr"), ("garbled_font_nysd_413994", "garbled")],
)
def test_real_refusals(shared, name, reason):
    with pytest.raises(UnreadableError) as refusal:
        read((shared / f"data/formats/{name}.pdf").read_bytes())
    assert refusal.value.reason == reason


@pytest.mark.parametrize(("catalog", "names"), [("/Collection << >>", ["", "/a.txt", "/a (2).txt"]), ("", [""])])
def test_only_a_portfolio_has_its_files_read(tmp_path, catalog, names):
    files = " ".join(f"({n}) << /F (a.txt) /EF << /F {100 + n} 0 R >> >>" for n in range(2))
    catalog += f" /Names << /EmbeddedFiles << /Names [{files}] >> >>"
    more = [stream(text, "/Type /EmbeddedFile") for text in ("The rent is due.", "The freight is paid.")]
    (path := tmp_path / "all.pdf").write_bytes(pdf(line("This is a portfolio.", 700), catalog=catalog, more=more))
    found = [
        (document.chunks[0].doc_id.partition("all.pdf")[2], document.chunks[0].text) for document in chunk_file(path)
    ]
    assert found == list(zip(names, ("This is a portfolio.", "The rent is due.", "The freight is paid."), strict=False))


@pytest.mark.parametrize("flags", [32, 34], ids=["sans", "serif"])
def test_a_missing_font_is_measured_alike_whatever_was_drawn_before(flags):
    def in_missing_font(content, stem, width):
        font = f"/Type /Font /Subtype /TrueType /BaseFont /Lost /FirstChar 32 /Widths [{f'{width} ' * 95}]"
        font += f" /FontDescriptor << /Flags {flags} /StemV {stem} /ItalicAngle 0 /Ascent 9 /Descent 0 /CapHeight 9 >>"
        return pdf(content).replace(b"/Font << ", f"/Font << /L << {font} >> ".encode())

    text = line("How Much Wood", 600, font="L")
    results = []
    for stem, width in ((40, 300), (170, 900)):
        read(in_missing_font(f"60 590 300 30 re f 1 g {text}", stem, width))
        results.append(read(in_missing_font(text, 80, 400)))
    assert results[0] == results[1]
