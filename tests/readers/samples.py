"""Small files of each format, built in memory, and the shortest way to read one."""

import csv
import io
import json
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq

from lexchunk import Config, Failure
from lexchunk.readers import parse_record, read_records

ROWS = [
    {"id": "a", "text": 'José’s motion under § 12(b) is granted.\n\nThe clerk, on request, shall say "done".'},
    {"id": "b", "text": "Payment of €1,500 is due; costs are excluded."},
    {"id": "c", "text": "So ordered."},
]
OOXML = "http://schemas.openxmlformats.org"
WORD = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:m="{OOXML}/officeDocument/2006/math" '
    f'xmlns:r="{OOXML}/officeDocument/2006/relationships" xmlns:mc="{OOXML}/markup-compatibility/2006"'
)


def read(name, data, **settings):
    config = Config(**settings)
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    records = read_records(stream, f"/in/{name}", name, config)
    return [raw if isinstance(raw, Failure) else parse_record(raw, config) for raw in records]


def read_one(name, data, **settings):
    (item,) = read(name, data, **settings)
    return item


def as_rows(documents):
    return [{"id": document.doc_id, "text": document.text} for document in documents]


def outcomes(items):
    return [item.reason if isinstance(item, Failure) else item.doc_id for item in items]


def marked(document, kind):
    return [(m.label or m.level, document.text[m.start : m.end]) for m in document.marks if m.kind == kind]


def jsonl(rows=ROWS):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def parquet(rows=ROWS, **options):
    data = io.BytesIO()
    pq.write_table(rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows), data, **options)
    return data.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            content = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def docx(body, files=(), **parts):
    """`files` lie beside the document. One named `kind:name` is related to it, with its position as its id."""

    def relationships(names):
        items = (
            f'<Relationship Id="{n}" Type="{OOXML}/officeDocument/2006/relationships/{kind}" Target="{name}"/>'
            for n, (kind, _, name) in enumerate(name.rpartition(":") for name in names)
            if kind
        )
        return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{"".join(items)}</Relationships>'

    files = dict(files) | {f"{name}:{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()}
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    types = f'<Override PartName="/word/document.xml" ContentType="{main}"/>'
    package = {
        "[Content_Types].xml": f'<Types xmlns="{OOXML}/package/2006/content-types">{types}</Types>',
        "_rels/.rels": relationships(["officeDocument:word/document.xml"]),
        "word/_rels/document.xml.rels": relationships(files),
        "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
    }
    return zipped(package | {f"word/{name.rpartition(':')[2]}": content for name, content in files.items()})


CASE_XML = """<casebody firstpage="10" xmlns="urn:example">
  <parties>Ada ORRIN, Appellant, v. VALE COUNTY, Appellee.</parties>
  <docketnumber>No. 04-738.</docketnumber>
  <decisiondate>Argued May 2, 2005. Decided August 24, 2005.</decisiondate>
  <opinion type="majority">
    <p>The county <page-number label="11" citation-index="1">*11</page-number>appeals.
       <footnotemark>1</footnotemark> We <em>affirm</em>.</p>
    <footnote label="1"><p>1999 was the tax year.</p><p>It is not disputed.</p></footnote>
  </opinion>
  <opinion type="concurring-in-part-and-dissenting-in-part"><p>I would reverse.</p></opinion>
</casebody>"""

CFR_XML = """<?xml version="1.0"?>
<CFRGRANULE><FDSYS><VOL>8</VOL></FDSYS><PART><EAR>Pt. 9</EAR><HD SOURCE="HED">PART 9—PERMITS</HD>
<CONTENTS><SECTNO>9.1</SECTNO><SUBJECT>Fees.</SUBJECT></CONTENTS>
<AUTH><HD SOURCE="HED">Authority:</HD><P>5 U.S.C. 301.</P></AUTH>
<SECTION><PRTPAGE P="166"/><SECTNO>§ 9.1</SECTNO><SUBJECT>Fees.</SUBJECT>
<P>(a) <E T="03">General.</E> A fee <SU>1</SU><FTREF/> is due <PRTPAGE P="167"/>yearly.</P>
<FTNT><P><SU>1</SU> See part 8.</P></FTNT>
<GPOTABLE><BOXHD><CHED>Kind</CHED><CHED>Fee</CHED></BOXHD><ROW><ENT>Boat</ENT><ENT>$5</ENT></ROW></GPOTABLE>
</SECTION><APPENDIX><HD SOURCE="HED">Appendix A</HD><HD SOURCE="HD2">Forms</HD><P>None.</P></APPENDIX>
</PART></CFRGRANULE>"""

PAGE_HTML = """<!DOCTYPE html><html><head><title>Tab</title><style>p {color: red}</style></head><body>
<nav><a href="/">Home</a></nav><h2>Terms</h2>
<p>The buyer
   pays &amp; the <b>sell</b>er ships. <sup><a href="#fn1">1</a></sup><script>track()</script></p>
<h4>Fees</h4><ol type="a" start="2"><li><p>postage;</p></li><li>tax.</li></ol>
<table><tr><th>Item</th><th>Price</th></tr><tr><td><p>Nails</p></td><td>$5</td></tr></table>
<div class="footnote"><a class="footnote" href="#r1">1</a><p>By sea.</p></div>
</body></html>"""
