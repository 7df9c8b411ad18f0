"""Digests of Arrow tables. Every row of a job passes through here, so the work is done on whole columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.display.strings import clip, page_range
from lexchunk.tables.digest import EXAMPLES_KEPT, LINES_KEPT, MOST_SENTENCES, Digest, DocumentFigures, ErrorRow, Example
from lexchunk.tables.schemas import SCHEMAS

LINE_CHARS = 120
EXCERPT_CHARS = 400
NAME_CHARS = 1000
WHOLLY_SCANNED = ["needs_ocr", "garbled"]
"""Reasons for an error, whose message says how many pages went unread."""
_UNREAD_PAGES = re.compile(r"(\d+) (?:of \d+ )?page")
# These hold sentences that are rightly in no chunk.
_MEANT_TO_GO = pa.array(["struck", "hidden", "comment", "contents", "index", "boilerplate", "side_note", "legend"])
_PROSE = r"(?:[a-zà-ÿ]{2,}[,;]?\s+){5}"
_SHORTEST_PROSE, _FEWEST_PROSE_CHARS = 100, 200
"""Of one removal, and of all in a document."""
PAGE_COLUMNS = ["page_start", "page_end", "page_label_start", "page_label_end"]


def digest_of(tables: Mapping[str, pa.Table]) -> Digest:
    """Summarise whichever of the output's tables are given, with the documents' `index` if there is one."""
    chunks, documents, removed, errors = (
        tables[name] if name in tables else SCHEMAS[name].empty_table()
        for name in ("chunks", "documents", "removed", "errors")
    )
    unread = tables["index"]["scanned_pages"].to_pylist() if "index" in tables else [0] * len(documents)
    parts = _scan_chunks(chunks), _scan_removed(removed), _scan_documents(documents, removed, unread)
    return Digest.merge([*parts, _scan_errors(errors)])


def _scan_chunks(chunks: pa.Table) -> Digest:
    lengths = pc.utf8_length(chunks["text"])
    codes = pc.list_flatten(chunks["issues"])
    owners = pc.list_parent_indices(chunks["issues"])
    issues = _tally(codes)
    sizes: Counter[str] = Counter()
    for length, count in _tally(lengths).items():
        sizes[str(_size_bucket(int(length)))] += count
    sentences: Counter[str] = Counter()
    for number, count in _tally(chunks["sentence_count"]).items():
        sentences[str(min(int(number), MOST_SENTENCES))] += count
    return Digest(
        totals=Counter(
            chunks=len(chunks),
            chunk_chars=_sum(lengths),
            sentences=_sum(chunks["sentence_count"]),
            buffered=_sum(chunks["is_buffered"]),
            overlapping=len(chunks) - chunks["overlap_with"].null_count,
            pinpointed=len(chunks) - chunks["pinpoint"].null_count,
            flagged=len(pc.unique(owners)),
        ),
        tallies={
            "sizes": sizes,
            "sentences": sentences,
            "types": _tally(chunks["type"]),
            "roles": _tally(chunks["role"]),
            "parts": _tally(chunks["opinion_part"]),
            "issues": issues,
        },
        examples={code: _examples(chunks, owners.filter(pc.equal(codes, code))) for code in issues},
    )


def _size_bucket(length: int) -> int:
    """Round up to a multiple of 20, or past 2,000 to two figures, so that any cap gives few buckets."""
    step: int = 20 if length <= 2000 else 10 ** (len(str(length)) - 2)
    return -(-length // step) * step


def _examples(chunks: pa.Table, rows: pa.ChunkedArray) -> list[Example]:
    lowest = rows.take(pc.sort_indices(chunks["chunk_id"].take(rows))[:EXAMPLES_KEPT])
    columns = chunks.select(["chunk_id", "doc_id", "text", *PAGE_COLUMNS])
    return [
        Example(
            row["chunk_id"],
            clip(row["doc_id"], NAME_CHARS),
            page_range(*(row[name] for name in PAGE_COLUMNS)),
            clip(row["text"], EXCERPT_CHARS),
        )
        for at in lowest.to_pylist()
        for row in columns.slice(at, 1).to_pylist()
    ]


def _scan_removed(removed: pa.Table) -> Digest:
    removals = _tally(removed["reason"])
    lengths = pc.subtract(removed["end_char"], removed["start_char"])
    chars: Counter[str] = Counter()
    lines = {}
    for reason in removals:
        chosen = pc.equal(removed["reason"], reason)
        chars[reason] = _sum(lengths.filter(chosen))
        lines[reason] = _common_lines(removed["text"].filter(chosen))
    return Digest(tallies={"removed": chars, "removals": removals}, lines=lines)


def _common_lines(texts: pa.ChunkedArray) -> Counter[str]:
    """Numbers are folded, so that `Page 2 of 9` and `Page 3 of 9` count as one line."""
    distinct = pc.value_counts(texts)
    forms = pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(distinct.field("values")), 0, 4 * LINE_CHARS)
    forms = pc.binary_join(pc.utf8_split_whitespace(forms), " ")
    forms = pc.utf8_slice_codeunits(pc.replace_substring_regex(forms, "[0-9]+", "#"), 0, LINE_CHARS)
    forms = pc.dictionary_encode(forms)
    counts = np.bincount(forms.indices.to_numpy(), distinct.field("counts").to_numpy()).astype(np.int64)
    table = pa.table({"line": forms.dictionary, "count": counts})
    top = table.take(pc.sort_indices(table, [("count", "descending"), ("line", "ascending")])[:LINES_KEPT])
    return Counter(dict(zip(top["line"].to_pylist(), top["count"].to_pylist(), strict=True)))


def _scan_documents(documents: pa.Table, removed: pa.Table, unread: list[int]) -> Digest:
    prose, ids = _removed_prose(removed), documents["doc_id"].to_pylist()
    columns = (
        [doc_id[:NAME_CHARS] for doc_id in ids],
        pc.utf8_length(documents["text"]).fill_null(0).to_pylist(),
        documents["chunk_count"].to_pylist(),
        documents["confidence"].to_pylist(),
        pc.list_value_length(documents["pages"]).fill_null(0).to_pylist(),
        unread,
        [prose[doc_id] * (prose[doc_id] >= _FEWEST_PROSE_CHARS) for doc_id in ids],
    )
    figures = list(map(DocumentFigures, *columns))
    totals = Counter(
        documents=len(figures),
        source_chars=sum(document.chars for document in figures),
        empty_documents=sum(not document.chunks for document in figures),
        scanned_pages=sum(unread),
    )
    return Digest(totals=totals, documents=figures)


def _removed_prose(removed: pa.Table) -> Counter[str]:
    """For each document, the removed characters that read as running text. What recurs is page furniture."""
    is_long = pc.greater_equal(pc.binary_length(removed["text"]), _SHORTEST_PROSE)
    removed = removed.filter(pc.and_not(is_long, pc.is_in(removed["reason"], _MEANT_TO_GO)))
    prose = removed.filter(pc.match_substring_regex(removed["text"], _PROSE))
    texts = pc.replace_substring_regex(prose["text"], r"[\s\d]+", " ")
    chars: Counter[str] = Counter()
    for (doc_id, text), times in Counter(zip(prose["doc_id"].to_pylist(), texts.to_pylist(), strict=True)).items():
        chars[doc_id] += len(text) * (times == 1)
    return chars


def _scan_errors(errors: pa.Table) -> Digest:
    rows, totals = defaultdict(list), Counter(errors=len(errors))
    for row in errors.to_pylist():
        rows[row["reason"]].append(ErrorRow(*(clip(row[name] or "", EXCERPT_CHARS) for name in ErrorRow._fields)))
        if row["reason"] in WHOLLY_SCANNED:
            totals["scanned_pages"] += int(pages[1]) if (pages := _UNREAD_PAGES.search(row["message"])) else 1
    return Digest(totals=totals, tallies={"errors": _tally(errors["reason"])}, errors=rows)


def _tally(column: pa.ChunkedArray) -> Counter[str]:
    found = pc.value_counts(column)
    pairs = zip(found.field("values").to_pylist(), found.field("counts").to_pylist(), strict=True)
    return Counter({str(value): count for value, count in pairs if value is not None})


def _sum(column: pa.ChunkedArray) -> int:
    return int(pc.sum(column).as_py() or 0)
