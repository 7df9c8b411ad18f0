from tests.readers.samples import docx, marked, paragraph, read_one, run, zipped

STYLES = """
<w:style w:styleId="Kop1"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="Article"><w:name w:val="Article"/><w:basedOn w:val="Kop1"/></w:style>
<w:style w:styleId="Sub"><w:name w:val="Sub"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:styleId="TOC1"><w:name w:val="toc 1"/></w:style>"""
NUMBERING = """<w:abstractNum w:abstractNumId="0">
<w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="ARTICLE %1"/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="decimalZero"/><w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl>
<w:lvl w:ilvl="2"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%3)"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
<w:lvlOverride w:ilvl="2"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""


def read_docx(*blocks, **parts):
    return read_one("a.docx", docx("".join(blocks), **parts))


def test_numbering_and_headings():
    clause = "The buyer shall pay each invoice within thirty days of the day on which it is received."
    document = read_docx(
        paragraph("Payment 2", "TOC1"),
        paragraph("Payment", "Article"),
        paragraph("Invoices", "Sub", (1, 1)),
        paragraph("one", "Loop", (1, 2)),
        paragraph("two", None, (1, 2)),
        paragraph("again", None, (2, 2)),
        paragraph(clause, "Sub", (1, 1)),
        paragraph("Term", "Kop1"),
        paragraph("A year.", None, (1, 1)),
        styles=STYLES,
        numbering=NUMBERING,
    )
    assert marked(document, "heading") == [(1, "ARTICLE IV Payment"), (2, "4.01 Invoices"), (1, "ARTICLE V Term")]
    assert [text for _, text in marked(document, "paragraph")][1:] == [
        *("(a) one", "(b) two", "(a) again", f"4.02 {clause}", "5.01 A year.")
    ]
    assert marked(document, "removed") == [("table_of_contents", "Payment 2")]


def test_tracked_changes_are_accepted_and_field_codes_left_out():
    changes = f"<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:ins>{run('five')}</w:ins>"
    unseen = "<w:r><w:instrText>REF x</w:instrText></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
    joined = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Pay in ')}</w:p>"
    assert read_docx(joined, paragraph(changes + unseen + run(" da") + run("ys."))).text == "Pay in five days."


def test_notes_are_numbered_in_the_order_they_are_cited():
    def cite(number):
        return f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'

    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(text)}</w:footnote>' for n, text in [(0, "-"), (3, " B."), (8, "A.")]
    )
    document = read_docx(paragraph(run("One. ") + cite(8) + run(" Two.") + cite(3)), footnotes=notes)
    assert document.text == "One.1 Two.2\n\n1 A.\n\n2 B."
    assert marked(document, "footnote") == [("1", "1 A."), ("2", "2 B.")]


def test_tables_and_text_boxes():
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Nails", "$5"))
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Aside.')}</w:txbxContent></w:pict></w:r>"
    document = read_docx(
        paragraph(run("Fees ") + box + run("follow.")), f"<w:tbl>{f'<w:tr>{cells}</w:tr>' * 2}</w:tbl>"
    )
    assert document.text == "Fees follow.\n\nAside.\n\nNails\t$5\nNails\t$5"
    assert len(marked(document, "row")) == 2


def test_refusals():
    assert read_docx(paragraph("<w:r><w:drawing/></w:r>")).reason == "needs_ocr"
    assert read_one("a.docx", docx(paragraph("One."))[:-30]).reason == "truncated"
    assert read_one("a.docx", zipped({"a.txt": "One."})).reason == "unsupported_format"
    assert read_one("a.docx", docx(paragraph("a" * 1_100_000)), max_document_mb=1).reason == "too_large"
