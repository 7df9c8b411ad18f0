"""Which fields of a record hold its text, its id and its other facts, and the document that they make."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from lexchunk.config import Config
from lexchunk.model.source import SourceDocument
from lexchunk.readers import exports
from lexchunk.readers.content import Content
from lexchunk.readers.markup import read_field, read_markdown
from lexchunk.readers.raw import RawRecord, UnreadableError, storable
from lexchunk.readers.values import as_field, as_id, json_safe, warn_once

# Best first. Names are compared without case, spaces or punctuation.
TEXT_NAMES = (
    *("text", "plain_text", "full_text", "opinion_text", "document_text", "page_content", "content", "contents"),
    *("body", "markdown", "html", "xml"),
)
ID_NAMES = ("id", "doc_id", "document_id", "_id", "uuid")
FIELD_NAMES = {
    "doc_type": ("doc_type", "document_type"),
    "title": ("title",),
    "parties": ("parties",),
    "court": ("court", "court_name"),
    "docket_number": ("docket_number", "docket_no"),
    "case_name": ("case_name",),
    "date_filed": ("date_filed", "decision_date"),
    "opinion_part": ("opinion_part",),
    "citation": ("citation", "neutral_citation"),  # `citations` may as well be those of the cases that it cites.
}
EVERY_FIELD = "*"
"""Among `keep_fields`, it marks a metadata file: every column is kept, and every row must fit the header exactly."""
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=json_safe)

Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Plan:
    """Where things are in all records that have the same keys."""

    export: exports.Export | None
    texts: tuple[Path, ...]
    ids: tuple[Path, ...]
    fields: dict[str, tuple[Path, ...]]
    kept: dict[str, Path | None]
    unmapped: tuple[str, ...]
    """The names in `field_map` for which these records have nothing."""


def to_document(record: dict[str, Any], raw: RawRecord, encoding: str, config: Config) -> SourceDocument:
    plan = _plan_for(tuple(record), config)
    doc_id = record_id(record, raw, config)
    for name in plan.unmapped:
        warn_once(raw.source, name, f"no field that --field gives for {name} is there. {_listing(record)}")
    content = plan.export.content(record, config) if plan.export and not plan.texts else _content(record, plan, config)
    doc_id = doc_id or f"{raw.name}#{hashlib.sha256(content.text.encode()).hexdigest()[:16]}"
    if content.is_plain and not (plan.export or plan.fields or plan.kept):  # The usual record, of maybe millions.
        return SourceDocument(doc_id, content.text, raw.source, raw.locator, encoding)
    facts = plan.export.facts(record) if plan.export else exports.Facts({}, {})
    found = {name: _first_value(record, paths) for name, paths in plan.fields.items()}
    given = facts.case | {name: value for name, value in found.items() if value is not None}
    metadata = facts.metadata | {name: path and _follow(record, path) for name, path in plan.kept.items()}
    return content.document(
        doc_id,
        encoding,
        source=raw.source,
        record=raw.locator,
        metadata=storable(json.dumps(json_safe(metadata), ensure_ascii=False)) if metadata else None,
        **{name: as_field(name, value, raw.source) for name, value in given.items()},
    )


def record_id(record: dict[str, Any], raw: RawRecord, config: Config) -> str | None:
    """Anyone can send a mail, so the ids in its attachments are kept apart from all others."""
    plan = _plan_for(tuple(record), config)
    doc_id = as_id(_first_value(record, plan.ids))
    if doc_id is None and config.id_field is not None and all(_follow(record, path, ...) is ... for path in plan.ids):
        raise _no_id_field(record, config)
    doc_id = doc_id or (plan.export.doc_id(record) if plan.export else None)
    return f"{raw.name}#{doc_id}" if doc_id and (raw.in_mail or config.scope_ids) else doc_id


def has_text_field(names: tuple[str, ...], config: Config) -> bool:
    plan = _plan_for(names, config)
    return bool(plan.texts) or (plan.export is not None and config.text_field is None)


def count_known(names: tuple[str, ...], config: Config) -> int:
    """How many of these names say what their field holds."""
    plan = _plan_for(names, config)
    return len(names) if plan.export else len(plan.texts) + bool(plan.ids) + len(plan.fields)


def columns_used(names: tuple[str, ...], config: Config) -> list[str]:
    """The columns of a table that its documents are made from. Raises if the text or a named id is in none."""
    plan = _plan_for(names, config)
    if not has_text_field(names, config):
        raise no_text_field(dict.fromkeys(names), config)
    if not plan.ids and config.id_field is not None:
        raise _no_id_field(dict.fromkeys(names), config)
    if plan.export or EVERY_FIELD in config.keep_fields:
        return list(names)
    used = {path[0] for path in chain(plan.texts, plan.ids, plan.kept.values(), *plan.fields.values()) if path}
    return [name for name in names if name in used]


def to_payload(row: dict[str, Any]) -> bytes:
    """A table's row as a `RawRecord` holds it. Bytes that were escaped as surrogates become bytes again."""
    # Names are written in ASCII, since the values may be in another encoding.
    members = (f"{json.dumps(name)}:{_ENCODER.encode(value)}" for name, value in row.items())
    return f"{{{','.join(members)}}}".encode("utf-8", "surrogateescape")


def no_text_field(record: dict[str, Any], config: Config) -> UnreadableError:
    problem = f"no field {config.text_field!r}" if config.text_field else "no text field found"
    return UnreadableError("no_text_field", f"{problem}: name one with --text-field. {_listing(record)}")


def _no_id_field(record: dict[str, Any], config: Config) -> UnreadableError:
    return UnreadableError("no_id_field", f"no field {config.id_field!r}: check --id-field. {_listing(record)}")


def _listing(record: dict[str, Any]) -> str:
    names: list[str] = []
    for key, value in record.items():
        names += [f"{key}.{inner}" for inner in value] if isinstance(value, dict) and value else [key]
    listed = ", ".join(name[:60] for name in names[:60]) + (", …" if len(names) > 60 else "")
    return f"The fields are: {listed}" if names else "It has no fields"


def _plan_for(keys: tuple[str, ...], config: Config) -> _Plan:
    return _plan(keys, config.text_field, config.id_field, config.field_map, config.keep_fields)


@lru_cache(maxsize=256)
def _plan(
    keys: tuple[str, ...],
    text_field: str | None,
    id_field: str | None,
    field_map: tuple[str, ...],
    keep_fields: tuple[str, ...],
) -> _Plan:
    folded = {fold(key): key for key in reversed(keys)}

    def present(names: Iterable[str]) -> list[str]:
        return [name if name in keys else folded[fold(name)] for name in names if fold(name) in folded]

    def locate(dotted: str) -> Path | None:
        """A column may itself be called `meta.id`."""
        root, *rest = dotted.split(".")
        whole, nested = present([dotted]), present([root])
        return (whole[0],) if whole else (nested[0], *rest) if nested else None

    mapped = [(name.strip(), path.strip()) for name, _, path in (entry.partition("=") for entry in field_map)]

    def paths(name: str, usual: Iterable[str], named: str | None = None) -> tuple[Path, ...]:
        """A field that is `named` outright rules out the usual ones. Those that are mapped come before them."""
        own = ([named] if named else []) + [path for target, path in mapped if target == name]
        return (*filter(None, map(locate, own)), *((key,) for key in usual if not named))

    export = exports.recognise(keys)
    found = {name: paths(name, present(usual)[:1]) for name, usual in FIELD_NAMES.items()}
    texts = paths("text", () if export else present(TEXT_NAMES), text_field)
    ids = paths("doc_id", present(ID_NAMES)[:1], id_field)
    return _Plan(
        export=export if texts or text_field is None else None,
        texts=texts,
        ids=ids,
        fields={name: places for name, places in found.items() if places},
        kept={dotted: locate(dotted) for dotted in keep_fields},
        unmapped=tuple(name for name, _ in mapped if name != "text" and not found.get(name, ids)),
    )


def _first_value(record: dict[str, Any], paths: tuple[Path, ...]) -> Any:
    for path in paths:
        if (value := _follow(record, path)) not in (None, ""):
            return value
    return None


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """`Case Name` and `caseName` are the same as `case_name`."""
    return _NOT_ALPHANUMERIC.sub("", name).casefold() or name


def _follow(value: Any, path: Path, missing: Any = None) -> Any:
    """The value at a path. In a list, a number picks one item and a name is looked up in each."""
    for index, step in enumerate(path):
        if isinstance(value, dict):
            if step not in value:
                step = next((key for key in value if fold(str(key)) == fold(step)), step)
            value = value.get(step, missing)
        elif isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else missing
        elif isinstance(value, list):
            return [_follow(item, path[index:]) for item in value if isinstance(item, dict)]
        else:
            return missing
    return value


def _content(record: dict[str, Any], plan: _Plan, config: Config) -> Content:
    """The first of the text fields that holds any."""
    blank, other = None, ...
    for path in plan.texts:
        value = _follow(record, path, ...)
        if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
            value = "\n\n".join(value)
        if not isinstance(value, str):
            other = value if other is ... else other
        elif value and not value.isspace():
            return read_markdown(value, config) if path[-1].lower() == "markdown" else read_field(value, config)
        elif blank is None:
            blank = value
    if blank is not None:
        return Content(blank)
    if other is ... or isinstance(other, dict):
        raise no_text_field(record, config)
    held = json.dumps(other, ensure_ascii=False)[:40]
    raise UnreadableError("no_text", f"the field {'.'.join(plan.texts[0])!r} holds {held}, not text")
