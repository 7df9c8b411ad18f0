"""The columns of the output tables."""

import pyarrow as pa

_STRING, _INTEGER = pa.string(), pa.int64()


def _schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(list(columns.items()))


SCHEMAS: dict[str, pa.Schema] = {
    "chunks": _schema(
        chunk_id=_STRING,
        doc_id=_STRING,
        text=_STRING,
        embed_text=_STRING,
        start_char=_INTEGER,
        end_char=_INTEGER,
        spans=pa.list_(pa.struct([("start_char", _INTEGER), ("end_char", _INTEGER)])),
        page_start=_INTEGER,
        page_end=_INTEGER,
        page_label_start=_STRING,
        page_label_end=_STRING,
        section_path=pa.list_(_STRING),
        role=_STRING,
        footnote_label=_STRING,
        opinion_part=_STRING,
        type=_STRING,
        paragraph=_INTEGER,
        chunk_index=_INTEGER,
        sentence_start=_INTEGER,
        sentence_end=_INTEGER,
        sentence_count=_INTEGER,
        is_buffered=pa.bool_(),
        overlap_with=_STRING,
        split_by=_STRING,
        token_count=_INTEGER,
        issues=pa.list_(_STRING),
        metadata=_STRING,
    ),
    "documents": _schema(
        doc_id=_STRING,
        source=_STRING,
        text=_STRING,
        encoding=_STRING,
        chunk_count=_INTEGER,
        pages=pa.list_(pa.struct([("start_char", _INTEGER), ("page", _INTEGER), ("label", _STRING)])),
        court=_STRING,
        docket_number=_STRING,
        case_name=_STRING,
        date_filed=pa.date32(),
    ),
    "removed": _schema(doc_id=_STRING, start_char=_INTEGER, end_char=_INTEGER, text=_STRING, reason=_STRING),
    "errors": _schema(source=_STRING, record=_STRING, doc_id=_STRING, reason=_STRING, message=_STRING),
    "changes": _schema(run=_INTEGER, chunk_id=_STRING, doc_id=_STRING, change=_STRING),
}
