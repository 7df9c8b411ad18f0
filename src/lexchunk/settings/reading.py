"""Settings of the readers."""

from dataclasses import dataclass

from lexchunk.errors import UsageError
from lexchunk.settings.fields import setting

DOCUMENT_FIELDS = (
    "doc_type", "title", "parties", "court", "docket_number", "case_name", "date_filed", "opinion_part", "citation",
)  # fmt: skip
_MAPPABLE = ("text", "doc_id", *DOCUMENT_FIELDS)


@dataclass(frozen=True, kw_only=True)
class ReadSettings:
    text_field: str | None = setting(None, "the field that holds a record's text (a dotted path)")
    id_field: str | None = setting(None, "the field that holds a record's id (a dotted path)")
    scope_ids: bool = setting(False, "put each record's file before its id, as in acme.jsonl#1")
    field_map: tuple[str, ...] = setting(
        (), "NAME=PATH: where records may hold text, doc_id, court, title or the like", flag="field"
    )
    keep_fields: tuple[str, ...] = setting((), "a field to carry into metadata (a dotted path)", flag="keep-field")
    encoding: str | None = setting(None, "the encoding of files with no BOM (default: detected)")
    max_document_mb: int = setting(100, "the largest document or record, in MB after decompression", minimum=1)
    max_expansion: int = setting(500, "how many times its own size a compressed file may expand to", minimum=1)
    max_nesting: int = setting(2000, "the deepest nesting of markup or JSON", minimum=1, maximum=2000)
    max_archive_depth: int = setting(5, "the most layers of archives and compression round a document", minimum=1)
    # A run redoes only the documents that need OCR when this changes, so it is kept out of the general fingerprint.
    ocr: bool = setting(False, "read scanned and garbled PDF pages with Tesseract", affects_rows=False)

    def _check_reading(self) -> None:
        paths = [("text_field", self.text_field), ("id_field", self.id_field)]
        for name, path in paths + [("keep_fields", path) for path in self.keep_fields]:
            if path is not None and not path.strip():
                raise UsageError(f"{name} must name a field, not {path!r}")
        for entry in self.field_map:
            name, _, path = entry.partition("=")
            if name.strip() not in _MAPPABLE or not path.strip():
                raise UsageError(f"field_map takes NAME=PATH, with a NAME from {', '.join(_MAPPABLE)}, not {entry!r}")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding).decode(self.encoding, "replace")
            except (LookupError, ValueError):
                raise UsageError(
                    f"encoding must be a text encoding such as utf-8, cp1252 or shift_jis, not {self.encoding!r}"
                ) from None
