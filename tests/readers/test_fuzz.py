"""Damaged files give documents or named failures, and nothing else. LEXCHUNK_FUZZ_ROUNDS runs it for longer."""

import bz2
import gzip
import json
import lzma
import os
import random
import re
from contextlib import suppress
from dataclasses import astuple
from itertools import pairwise

import pytest

from lexchunk import Config, Failure
from lexchunk.chunking import chunk_document
from lexchunk.readers import UnreadableError
from lexchunk.readers.images import as_pdf
from tests.readers import samples
from tests.readers.test_fields import CASE, OPINION
from tests.readers.test_images import TIFF, saved, scan
from tests.readers.test_mail import SEPARATOR, SIGNED, mail, with_attachments
from tests.readers.test_outlook import MSG
from tests.readers.test_quoting import HTML, PLAIN
from tests.readers.word import building as word
from tests.readers.word import test_text
from tests.readers.word.test_structure import STYLES

ROUNDS = int(os.environ.get("LEXCHUNK_FUZZ_ROUNDS", "250"))
RECORDS = [
    samples.ROWS[0] | {"date_filed": "2021-03-14", "meta": {"tags": [1.5, None]}},
    OPINION | {"plain_text": ""},
    CASE | {"casebody": {"data": samples.CASE_XML}, "first_page": "10", "citations": [{"cite": "1"}]},
    CASE | {"casebody": {"opinions": [{"type": "dissent", "text": "No."}]}},
]
WORD_BODY = (
    word.paragraph("Payment", own="pStyle=Kop1", mark="vanish")
    + word.paragraph("One.", test_text.cite(1), word.run("<w:br/>"), word.field("LISTNUM"), item="22", section="")
    + word.table(word.row("(a)", word.paragraph("Nails", item="11")), word.row(word.cell("Bolts", "gridSpan=2")))
    + "".join(word.paragraph(*contents) for contents, _ in test_text.SHOWN.values())
)
NUMBERING = word.NUMBERING + word.instance(2, 1, {2: 5})
MEMBERS = {"a.txt": "One.", "b/c.jsonl": samples.jsonl(), "d.csv": samples.table(), "é" * 60 + ".html": "<p>Two."}
SEEDS = {
    "a.txt": samples.ROWS[0]["text"].encode("utf-16"),
    "edgar.txt": b"<DOCUMENT><TYPE>1<TEXT>One.\n<PAGE><TABLE></TEXT><TEXT><html><p>Two.</TEXT></DOCUMENT>",
    "a.jsonl": samples.jsonl(RECORDS).encode(),
    "a.json": json.dumps({"results": RECORDS}, indent=1).encode(),
    "array.json": json.dumps(RECORDS).encode(),
    "a.csv": samples.table().encode(),
    "a.tsv": samples.table(delimiter="\t", doublequote=False, escapechar="\\").encode(),
    "a.parquet": samples.parquet(compression="none"),
    "a.html": samples.PAGE_HTML.encode(),
    "case.html": samples.CASE_XML.encode(),
    "case.xml": samples.CASE_XML.encode(),
    "cfr.xml": samples.CFR_XML.encode(),
    "a.docx": samples.docx(WORD_BODY, styles=STYLES),
    "a.eml": with_attachments(),
    "a.mbox": SEPARATOR + mail().as_bytes() + SEPARATOR + with_attachments(),
    "thread.eml": "\n\n".join(["Subject: Re: a", *PLAIN.values()]).encode(),
    "page.eml": "\n\n".join(["Content-Type: text/html", *HTML.values()]).encode(),
    "a.msg": MSG,
    "smime.p7m": SIGNED,
    "a.zip": samples.zipped(MEMBERS),
    "a.tar": samples.tarred(MEMBERS).rstrip(b"\0") + bytes(1536),
    "a.jsonl.gz": gzip.compress(samples.jsonl().encode(), mtime=0),
    "a.csv.bz2": bz2.compress(samples.table().encode()),
    "a.txt.xz": lzma.compress(b"One."),
    "a.json.zst": samples.zstd(json.dumps(RECORDS).encode()),
}
PIECES = [
    *(bytes([byte]) for byte in b'"\\{}[],;\t\r\n<>&\0\xff\x81'),
    *(
        b"\\ud800",
        b"\xef\xbb\xbf",
        b"null",
        b"1e999",
        b"9" * 5000,
        b"&#xD800;",
        b"<![CDATA[",
        b"<!--",
        b"<pre>",
        b"<tr>",
    ),
    *(b"<br>", b"<h1>", b"<li>", b"<footnote>", b'<span class="page-label">', b'<p style="page-break-before:always">'),
]
VALUES = [None, True, 0, 1e300, "", " ", "\ud800", "<p>", "<a></a>", "²", [], [None], [[""]], {}, {"data": {}}]


def damage_bytes(data, rng):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        inserted = rng.choice([b"", rng.choice(PIECES), rng.randbytes(1), data[other : other + 60]])
        data = data[:at] + inserted + data[at + rng.choice([0, len(inserted), len(inserted), 20, other]) :]
    return data


def shuffle_tree(markup, rng):
    """Stays well-formed, so that it gets past the parser."""
    names = re.findall(r"<([\w:-]+)", markup)
    for _ in range(rng.randint(1, 4)):
        markup = re.sub(rf"(</?){rng.choice(names)}(?=[\s/>])", rf"\g<1>{rng.choice(names)}", markup)
    odd = ["", "0", "-1", "8", "99999999999", "²", "%9"]
    return re.sub(r'="\w*"', lambda match: f'="{rng.choice(odd)}"' if rng.random() < 0.1 else match[0], markup)


def swap_values(value, rng):
    if rng.random() < 0.12:
        return rng.choice(VALUES)
    if isinstance(value, dict):
        return {key: swap_values(item, rng) for key, item in value.items()}
    return [swap_values(item, rng) for item in value] if isinstance(value, list) else value


def check(name, data, **settings):
    try:
        items = samples.read(name, data, **settings)
    except UnreadableError as error:
        assert error.reason and error.message.encode()
        return
    for item in items:
        "".join(value for value in astuple(item) if isinstance(value, str)).encode()
        if not isinstance(item, Failure):
            assert all(0 <= mark.start <= mark.end <= len(item.text) for mark in item.marks)
            assert all(first.start <= second.start for first, second in pairwise(item.marks))
            blocks = [mark for mark in item.marks if mark.kind in ("paragraph", "row", "heading")]
            assert all(first.end < second.start for first, second in pairwise(blocks))
            in_blocks = "".join(item.text[mark.start : mark.end] for mark in blocks)
            assert not blocks or "".join(in_blocks.split()) == "".join(item.text.split())


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_bytes(name):
    rng = random.Random(name)
    for _ in range(ROUNDS):
        check(name, damage_bytes(SEEDS[name], rng), encoding=rng.choice([None, None, None, "utf-8", "shift_jis"]))


@pytest.mark.parametrize("format", ["TIFF", "PNG", "JPEG"])
def test_damaged_images(format):
    rng, data = random.Random(format), TIFF if format == "TIFF" else saved(format, scan("One.", (300, 200)))
    for _ in range(ROUNDS):
        check("a.tif", damaged := damage_bytes(data, rng))
        with suppress(UnreadableError):
            assert as_pdf(damaged, Config(max_document_mb=1)).startswith(b"%PDF")


@pytest.mark.parametrize("name", ["thread.eml", "page.eml"])
def test_nothing_of_a_damaged_thread_is_lost_or_given_to_two_writers(name):
    rng = random.Random(name)
    for _ in range(ROUNDS // 10):
        source = samples.read(name, damage_bytes(SEEDS[name], rng))[0]
        if isinstance(source, Failure):
            continue
        document = chunk_document(source, Config())
        messages = [mark for mark in source.marks if mark.kind == "message"]
        left = list(source.text)
        for place in (*document.removed, *(span for chunk in document.chunks for span in chunk.spans)):
            left[place.start_char : place.end_char] = " " * (place.end_char - place.start_char)
        assert not any(map(str.isalnum, left))
        for chunk in document.chunks:
            depths = [mark.level for mark in messages if mark.start < chunk.end_char and chunk.start_char < mark.end]
            assert depths == [chunk.quote_depth]


def test_odd_trees():
    rng = random.Random(1)
    body = samples.PAGE_HTML.partition("<body>")[2].removesuffix("</body></html>")
    everything = f"<all>{samples.CASE_XML}{samples.CFR_XML.partition('?>')[2]}{body}</all>"
    for _ in range(ROUNDS):
        check("a.xml", shuffle_tree(everything, rng))
        check("a.html", "<html>" + shuffle_tree(everything, rng))


def test_odd_word_documents():
    rng = random.Random(3)
    notes = f'<w:footnote w:id="1">{WORD_BODY}</w:footnote>'
    for _ in range(ROUNDS // 2):
        parts = {"body": WORD_BODY, "styles": STYLES, "numbering": NUMBERING, "footnotes": notes}
        check("a.docx", samples.docx(**{name: shuffle_tree(part, rng) for name, part in parts.items()}))


def test_odd_values():
    rng = random.Random(2)
    paths = [None, None, "meta.tags.0", "meta.tags.x", "casebody.data", "casebody.opinions.text", "id"]
    for _ in range(ROUNDS):
        lines = "\n".join(json.dumps(swap_values(record, rng)) for record in RECORDS)
        check("a.jsonl", lines, text_field=rng.choice(paths), id_field=rng.choice(paths), keep_fields=("meta", "court"))
