"""The Bates numbers and legends of the pages that each chunk lies on."""

from bisect import bisect_right
from collections.abc import Sequence

from lexchunk.layout.bates import LEGEND, STAMP_REASONS
from lexchunk.model.stages import Cut, Frame
from lexchunk.text import prose

_MARGINS = ("running_header", "running_footer", "watermark")


def markings(frame: Frame, starts: Sequence[int], ends: Sequence[int]) -> dict[str, Sequence[str | None]]:
    """`bates_start`, `bates_end` and `legend` for the chunks with those offsets; no columns if no page is marked."""
    text = frame.source.text
    stamps = [cut for cut in frame.cuts if cut.reason in STAMP_REASONS]
    # A Word file's header and a PDF's watermark were set aside by the reader.
    margins = [mark for mark in frame.source.marks if mark.label in _MARGINS]
    declared = [Cut(*found.span(), "legend") for mark in margins if (found := LEGEND.fullmatch(text, *mark[1:3]))]
    if not stamps and not declared:
        return {}
    numbers = [cut for cut in stamps if cut.reason == "bates_number"]
    breaks = [page.start_char for page in frame.pages if page.start_char and "\f" in text[page.start_char - 1]]
    breaks = breaks or [cut.end for cut in numbers]  # With no form feeds, each number ends its page.
    bates = {bisect_right(breaks, cut.start): text[cut.start : cut.end] for cut in numbers}
    legends: dict[int, list[str]] = {}
    for start, end, _ in [*(cut for cut in stamps if cut.reason == "legend"), *declared]:
        legends.setdefault(bisect_right(breaks, start), []).append(prose.squeeze(text[start:end]).strip("[]*"))
    firsts, lasts = [bisect_right(breaks, at) for at in starts], [bisect_right(breaks, at - 1) for at in ends]
    pages = map(range, firsts, (last + 1 for last in lasts))
    return {
        "bates_start": list(map(bates.get, firsts)),
        "bates_end": list(map(bates.get, lasts)),
        "legend": ["; ".join(dict.fromkeys(x for page in on for x in legends.get(page, ()))) or None for on in pages],
    }
