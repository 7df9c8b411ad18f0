"""Digests of Arrow tables. Every row of a job passes through here, so the work is done on whole columns."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexchunk.display.strings import clip, page_range
from lexchunk.tables.digest import EXAMPLES_KEPT, LINES_KEPT, MOST_SENTENCES, Digest, DocumentFigures, ErrorRow, Example
from lexchunk.tables.schemas import SCHEMAS

LINE_CHARS = 120
EXCERPT_CHARS = 400
NAME_CHARS = 300
WIDEST_GAP = 5  # a longer jump starts a new series, as from § 104 to § 201
KEPT_AS_COLUMNS = ["heading", "footnote_label", "court", "docket_number", "case_name", "date_filed", "title"]
PAGE_COLUMNS = ["page_start", "page_end", "page_label_start", "page_label_end"]


def digest_of(tables: Mapping[str, pa.Table]) -> Digest:
    """Summarise whichever of the output's tables are given."""
    chunks, documents, removed, sections, errors = (
        tables[name] if name in tables else SCHEMAS[name].empty_table()
        for name in ("chunks", "documents", "removed", "sections", "errors")
    )
    parts = _scan_chunks(chunks), _scan_removed(removed), _scan_documents(documents, chunks, removed, sections)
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


def _scan_documents(documents: pa.Table, chunks: pa.Table, removed: pa.Table, sections: pa.Table) -> Digest:
    ids = documents["doc_id"].combine_chunks()
    lengths = pc.subtract(removed["end_char"], removed["start_char"])
    is_lost = pc.invert(pc.is_in(removed["reason"], pa.array(KEPT_AS_COLUMNS)))
    removers = _places(ids, removed)
    columns = (
        [clip(doc_id, NAME_CHARS) for doc_id in ids.to_pylist()],
        pc.utf8_length(documents["text"]).fill_null(0).to_pylist(),
        _sums(ids, removers, pc.if_else(is_lost, lengths, 0)),
        documents["chunk_count"].to_pylist(),
        _sums(ids, _places(ids, chunks), pc.list_value_length(chunks["issues"])),
        _sums(ids, removers, pc.if_else(pc.equal(removed["reason"], "heading"), lengths, 0)),
        _count_gaps(ids, sections),
    )
    figures = list(map(DocumentFigures, *columns))
    totals = Counter(
        documents=len(figures),
        source_chars=sum(document.chars for document in figures),
        empty_documents=sum(not document.chunks for document in figures),
    )
    return Digest(totals=totals, documents=figures)


def _places(ids: pa.Array, rows: pa.Table) -> NDArray[np.int32]:
    """For each row, its document's place among `ids`."""
    places: NDArray[np.int32] = pc.index_in(rows["doc_id"], value_set=ids).fill_null(len(ids)).to_numpy()
    return places


def _sums(ids: pa.Array, places: NDArray[np.int32], values: pa.ChunkedArray) -> list[int]:
    sums = np.bincount(places, values.fill_null(0).to_numpy(), minlength=len(ids))
    return [int(total) for total in sums[: len(ids)]]


def _count_gaps(ids: pa.Array, sections: pa.Table) -> list[int]:
    """For each document, how often a count of provisions jumps, as from `4.2` to `4.5` or from `(a)` to `(c)`."""
    encoded = pc.dictionary_encode(pc.binary_join(sections["designation"], " ").fill_null("").combine_chunks())
    counts: dict[str, int] = {}
    readings = [_count_and_value(designation) for designation in encoded.dictionary.to_pylist()]
    numbered = np.array([(counts.setdefault(count, len(counts)), value) for count, value in readings], np.int64)
    count, value = numbered.reshape(-1, 2)[encoded.indices.to_numpy()].T
    places = _places(ids, sections)
    order = np.lexsort((count, places))  # stable, so each count stays in source order
    places, count, value = places[order], count[order], value[order]
    jumps = np.diff(value)
    is_gap = (np.diff(places) == 0) & (np.diff(count) == 0) & (value[:-1] > 0) & (jumps > 1) & (jumps <= WIDEST_GAP)
    return [int(total) for total in np.bincount(places[1:][is_gap], minlength=len(ids))[: len(ids)]]


def _count_and_value(designation: str) -> tuple[str, int]:
    """`4.` and 2 for `4.2`, and `4.2` and 3 for `4.2 c`. The value is 0 if it is neither a number nor a letter."""
    count = designation.rstrip("0123456789")
    if count != designation:
        return count, int(designation[len(count) :][-9:])
    count, _, last = designation.rpartition(" ")
    return count, ascii_lowercase.find(last.lower()) + 1 if len(last) == 1 else 0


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
