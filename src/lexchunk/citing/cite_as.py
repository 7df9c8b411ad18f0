"""The one string that a lawyer can paste for each chunk."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any


def cite_chunks(document: Mapping[str, Any], chunks: Mapping[str, Sequence[Any]]) -> list[str]:
    known = filter(None, (document["case_name"] or document["title"], document["citation"]))
    name = ", ".join(known) or document["doc_id"].rpartition("/")[2]
    pages = chunks.get("page_label_start") or [None] * len(chunks["text"])
    places = (pinpoint or (page and f"at {page}") for pinpoint, page in zip(chunks["pinpoint"], pages, strict=True))
    return [f"{name} {place}" if place else name for place in places]
