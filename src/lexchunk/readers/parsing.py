"""A raw record becomes a document, or a failure that says why not."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lexchunk.config import Config
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.readers.decoding import decode_record
from lexchunk.readers.fields import record_id, to_document
from lexchunk.readers.formats import FORMATS, load
from lexchunk.readers.limits import check_text, too_deep
from lexchunk.readers.raw import RawRecord, UnreadableError

# Python's JSON parser recurses. This is well short of where it gives up, which depends on the caller's stack.
_DEEPEST_JSON = 200
# Not strict: a raw tab or NUL inside a string is kept.
_DECODER = json.JSONDecoder(strict=False)
_JSON_NAMES = {list: "an array", str: "a string", bool: "true or false", type(None): "null"}


def parse_record(raw: RawRecord, config: Config) -> SourceDocument | Failure:
    record = None
    try:
        if raw.format == "record":
            text, encoding = decode_record(raw.payload, raw.encoding)
            record = parse_object(text, config)
            document = to_document(record, raw, encoding, config)
        else:
            document = load(FORMATS[raw.format].document)(raw.payload, raw.name, config)
            document = replace(document, source=raw.source, record=raw.locator)
        check_text(document.text, config)
        return document
    except UnreadableError as error:
        doc_id = raw.known_id
        with suppress(UnreadableError):
            doc_id = record_id(record, raw, config) if record else doc_id
        return Failure(raw.source, raw.locator, doc_id, error.reason, error.message)


def parse_object(text: str, config: Config) -> dict[str, Any]:
    limit = min(config.max_nesting, _DEEPEST_JSON)
    try:
        value, end = _DECODER.raw_decode(text)
        if text[end:].strip(" \t\r\n,"):  # A line taken from an array keeps its comma.
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 20, 0) : error.pos + 20].strip()
        problem = error.msg.removesuffix(" at")
        raise UnreadableError(
            "invalid_json", f"not JSON: {problem} at character {error.pos + 1}, near {near!r}"
        ) from None
    except ValueError:
        raise UnreadableError("invalid_json", "a number in the record has thousands of digits") from None
    except RecursionError:
        raise too_deep(limit) from None
    if not isinstance(value, dict):
        kind = _JSON_NAMES.get(type(value), "a number")
        raise UnreadableError("invalid_json", f'the record is {kind}, not an object such as {{"text": "…"}}')
    if len(text) > 2 * limit and _is_deeper(value, limit):
        raise too_deep(limit)
    return value


def _is_deeper(value: Any, limit: int) -> bool:
    level = [value]
    for _ in range(limit):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in children if isinstance(child, (dict, list))]
        if not level:
            return False
    return True
