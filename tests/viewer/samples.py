"""A document with one of everything that the views mark, and one that tries to pass text off as markup."""

from dataclasses import replace

from lexchunk.model.rows import ChunkedDocument, Link, Page, Removal, Section, Span
from tests.report.rows import chunk

MARKUP = "</title></style></script><img src=x onerror=\"document.title='run'\"><b id=planted>&amp;'"
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e"
HOSTILE = MARKUP + ESCAPES

FILLER = [f"Filler paragraph number {number} takes up room on the page." for number in range(60)]
SOURCE = (
    "I. FACTS\n\nThe ofﬁce opened. It leased a ﬂoor. The land-\n\n1 A note on the lease.\n"
    "\fNo. 31-4410\n\nlord sued, and won\n\n" + "\n\n".join(FILLER)
)


def span(text):
    return Span(SOURCE.index(text), SOURCE.index(text) + len(text))


def piece(text, *sources, **columns):
    spans = tuple(map(span, sources or [text]))
    return chunk(text, spans=spans, start_char=spans[0].start_char, end_char=spans[-1].end_char, **columns)


def opinion():
    body = {"section_path": ("I. FACTS",), "page_start": 1, "page_label_start": "7", "section_id": "facts"}
    first = piece("The office opened. It leased a floor.", "The ofﬁce opened. It leased a ﬂoor.", **body)
    second = piece(
        "It leased a floor. The landlord sued, and won",
        "It leased a ﬂoor. The land-",
        "lord sued, and won",
        **body | {"page_end": 2, "page_label_end": "8", "overlap_with": first.chunk_id, "issues": ("bad_end",)},
    )
    note = piece("A note on the lease.", role="footnote", footnote_label="1")
    fillers = [
        piece(text, section_id=f"p{n}", pinpoint=f"¶ {n}", issues=("too_short",) * (n % 25 == 0))
        for n, text in enumerate(FILLER, 1)
    ]
    numbered = [
        Section("a", f"p{n}", "facts", 1, f"[{n}]", None, (str(n),), *span(text)) for n, text in enumerate(FILLER, 1)
    ]
    removed = [("I. FACTS", "heading"), ("1", "footnote_label"), ("No. 31-4410", "running_header")]
    return ChunkedDocument(
        doc_id="a",
        source=None,
        text=SOURCE,
        encoding=None,
        pages=(Page(0, 1, "7"), Page(SOURCE.index("No. 31"), 2, "8")),
        court=None,
        docket_number="31-4410",
        case_name="Ames v. Bell",
        date_filed=None,
        chunks=(first, second, note, *fillers),
        sections=(Section("a", "facts", None, 0, "I.", "FACTS", (), 0, len(SOURCE)), *numbered),
        removed=tuple(Removal("a", *span(text), text, reason) for text, reason in removed),
    )


LEASE = """LEASE AGREEMENT

1. Definitions

“Premises” means the ground floor of the mill at Larch Lane, with its yard.

2. Rent

The Tenant shall pay $900 a month for the Premises, subject to Section 3 hereof and 42 U.S.C. § 3604.

3. Abatement

Nothing is due for any month in which the mill is flooded or has no power.
"""


def hostile():
    labels = dict.fromkeys(
        [
            "page_label_start",
            "footnote_label",
            "opinion_part",
            "type",
            "context",
            "defined_term",
            "speaker",
            "pinpoint",
            "cite_as",
            "legend",
        ],
        HOSTILE,
    )
    labels["links"] = (Link("citation", 0, 9, HOSTILE),)
    row = chunk(HOSTILE, HOSTILE, section_path=(HOSTILE,), role="footnote", issues=(HOSTILE,), **labels)
    return replace(
        opinion(),
        **dict.fromkeys(["doc_id", "court", "docket_number", "case_name", "title"], HOSTILE),
        text=HOSTILE * 3,
        pages=(Page(0, 1, HOSTILE),),
        chunks=(row,),
        sections=(Section(HOSTILE, HOSTILE, None, 0, HOSTILE, HOSTILE, (), 0, 1),),
        removed=(Removal(HOSTILE, len(HOSTILE), 2 * len(HOSTILE), HOSTILE, HOSTILE),),
    )
