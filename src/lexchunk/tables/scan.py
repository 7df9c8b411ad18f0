"""Digests of Arrow tables. Every row of a job passes through here, so the work is done on whole columns."""

from __future__ import annotations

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
NAME_CHARS = 300
KEPT_AS_COLUMNS = ["heading", "footnote_label", "court", "docket_number", "case_name", "date_filed"]
PAGE_COLUMNS = ["page_start", "page_end", "page_label_start", "page_label_end"]


def digest_of(tables: Mapping[str, pa.Table]) -> Digest:
    """Summarise whichever of `chunks`, `documents`, `removed` and `errors` are given."""
    chunks, documents, removed, errors = (
        tables[name] if name in tables else SCHEMAS[name].empty_table()
        for name in ("chunks", "documents", "removed", "errors")
    )
    parts = _scan_chunks(chunks), _scan_removed(removed), _scan_documents(documents, chunks, removed)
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


def _scan_documents(documents: pa.Table, chunks: pa.Table, removed: pa.Table) -> Digest:
    ids = documents["doc_id"].combine_chunks()
    is_kept = pc.is_in(removed["reason"], pa.array(KEPT_AS_COLUMNS))
    lost = removed.select(["doc_id", "start_char", "end_char"]).filter(pc.invert(is_kept))
    columns = (
        [clip(doc_id, NAME_CHARS) for doc_id in ids.to_pylist()],
        pc.utf8_length(documents["text"]).fill_null(0).to_pylist(),
        _sum_by_document(ids, lost["doc_id"], pc.subtract(lost["end_char"], lost["start_char"])),
        documents["chunk_count"].to_pylist(),
        _sum_by_document(ids, chunks["doc_id"], pc.list_value_length(chunks["issues"])),
    )
    figures = list(map(DocumentFigures, *columns))
    totals = Counter(
        documents=len(figures),
        source_chars=sum(document.chars for document in figures),
        empty_documents=sum(not document.chunks for document in figures),
    )
    return Digest(totals=totals, documents=figures)


def _sum_by_document(ids: pa.Array, owners: pa.ChunkedArray, values: pa.ChunkedArray) -> list[int]:
    places = pc.index_in(owners, value_set=ids).fill_null(len(ids)).to_numpy()
    sums = np.bincount(places, values.fill_null(0).to_numpy(), minlength=len(ids))
    return [int(total) for total in sums[: len(ids)]]


def _scan_errors(errors: pa.Table) -> Digest:
    rows = defaultdict(list)
    for row in errors.to_pylist():
        rows[row["reason"]].append(ErrorRow(*(clip(row[name] or "", EXCERPT_CHARS) for name in ErrorRow._fields)))
    return Digest(totals=Counter(errors=len(errors)), tallies={"errors": _tally(errors["reason"])}, errors=rows)


def _tally(column: pa.ChunkedArray) -> Counter[str]:
    found = pc.value_counts(column)
    pairs = zip(found.field("values").to_pylist(), found.field("counts").to_pylist(), strict=True)
    return Counter({str(value): count for value, count in pairs if value is not None})


def _sum(column: pa.ChunkedArray) -> int:
    return int(pc.sum(column).as_py() or 0)
