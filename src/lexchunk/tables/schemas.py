"""The columns of the output tables. When they change, raise `manifest.REVISION`."""

import pyarrow as pa

_STRING, _INTEGER = pa.string(), pa.int64()
_BOX = pa.struct([("page", _INTEGER), *((edge, pa.float64()) for edge in ("left", "top", "right", "bottom"))])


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
        section_id=_STRING,
        pinpoint=_STRING,
        line_start=_INTEGER,
        line_end=_INTEGER,
        speaker=_STRING,
        defined_term=_STRING,
        context=_STRING,
        boxes=pa.list_(_BOX),
        doc_type=_STRING,
        title=_STRING,
        court=_STRING,
        docket_number=_STRING,
        case_name=_STRING,
        date_filed=pa.date32(),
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
        doc_type=_STRING,
        title=_STRING,
        parties=pa.list_(_STRING),
        metadata=_STRING,
        ocr_pages=pa.list_(_INTEGER),
    ),
    "sections": _schema(
        doc_id=_STRING,
        section_id=_STRING,
        parent_id=_STRING,
        depth=_INTEGER,
        label=_STRING,
        title=_STRING,
        designation=pa.list_(_STRING),
        start_char=_INTEGER,
        end_char=_INTEGER,
    ),
    "removed": _schema(doc_id=_STRING, start_char=_INTEGER, end_char=_INTEGER, text=_STRING, reason=_STRING),
    "errors": _schema(source=_STRING, record=_STRING, doc_id=_STRING, reason=_STRING, message=_STRING),
    "changes": _schema(run=_INTEGER, chunk_id=_STRING, doc_id=_STRING, change=_STRING),
}
