"""Keeps apart the words of a mail's different writers."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from lexchunk.model.source import Mark
from lexchunk.model.stages import Block


def divide_at_messages(blocks: Sequence[Block], messages: Sequence[Mark], text: str) -> list[Block]:
    """The blocks, divided where a `message` mark starts. No two messages share a place, so none are ever joined."""
    if not messages:
        return list(blocks)
    starts = [0, *(message.start for message in messages[1:]), len(text)]
    places: dict[tuple[int, int], int] = {}
    divided = []
    for block in blocks:
        for index in range(bisect_right(starts, block.start) - 1, bisect_right(starts, block.end - 1)):
            start, end = max(block.start, starts[index]), min(block.end, starts[index + 1])
            if words := text[start:end].rstrip():
                number = places.setdefault((index, block.place.section), len(places))
                place = block.place._replace(section=number, quote_depth=messages[index].level)
                kind = "line" if messages[index].label == "headers" else block.kind
                divided.append(Block(start + len(words) - len(words.lstrip()), start + len(words), place, kind))
    return divided
