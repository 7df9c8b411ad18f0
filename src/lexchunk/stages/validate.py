"""Stage 6: each window's issues, and under `strict` the trimming that ends them."""

import logging
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from lexchunk.config import Config
from lexchunk.model.rows import ChunkedDocument
from lexchunk.model.stages import Cut, OwnHeader, Paragraph, Validated, Window, Windowed
from lexchunk.stages.assemble import assemble, to_records
from lexchunk.stages.cap import Cap
from lexchunk.stages.checks import holds_header, issues_of
from lexchunk.stages.rows import chunk_text_of
from lexchunk.stages.unwrap import source_spans

log = logging.getLogger(__name__)


def validate_chunks(document: Windowed, config: Config) -> ChunkedDocument:
    return to_records(validate_columns(document, config))


def validate_columns(document: Windowed, config: Config) -> Validated:
    """As `validate_chunks`, for the job, which needs no record for each row."""
    frame, paragraphs = document.frame, document.split.paragraphs
    windows, cuts = document.windows, list(frame.cuts)
    if config.strict:
        cap, windows = Cap(frame, config), []
        for number, own in groupby(document.windows, attrgetter("paragraph")):
            kept, dropped = _trim(paragraphs[number], list(own), frame.headers, cap, config.min_chars)
            windows += kept
            for start, end, reason in dropped:
                for span in source_spans(paragraphs[number], start, end, frame.source.text):
                    log.debug("%s: strict removed %d-%d (%s)", frame.source.doc_id, *span, reason)
                    cuts.append(Cut(*span, reason))
    windows = [window for window in windows if window.text]  # A paragraph may have only invisible characters.
    issues = [issues_of(window, paragraphs[window.paragraph], frame.headers, config.min_chars) for window in windows]
    return assemble(document.split, windows, issues, cuts, config)


def _trim(
    paragraph: Paragraph, windows: list[Window], headers: Sequence[OwnHeader], cap: Cap, min_chars: int
) -> tuple[list[Window], list[Cut]]:
    """The windows trimmed until they have no issue, and the ranges of the paragraph that none holds any longer."""
    if all(issue == "sentence_cut" for window in windows for issue in issues_of(window, paragraph, headers, min_chars)):
        return windows, []
    kept: list[Window] = []
    reasons: dict[int, str] = {}
    for number, edges, sentences, first, stop, *_ in windows:
        while first < stop:
            contents = cap.contents(paragraph, edges[first], edges[stop])
            window = contents and Window(number, edges, sentences, first, stop, *contents)
            issues = issues_of(window, paragraph, headers, min_chars) if window else ("too_long",)
            issue = next((issue for issue in issues if issue != "sentence_cut"), "")
            if window and not issue:
                if not kept or stop > kept[-1].stop:
                    kept.append(window)
                break
            head = chunk_text_of(paragraph, edges[first], edges[first + 1])
            if issue == "bad_start" or (issue == "embedded_header" and holds_header(head, headers)):
                reasons[first], first = issue, first + 1
            else:
                stop -= 1
                reasons[stop] = issue
    # A sentence that was trimmed from one window may live on in its neighbour.
    dropped: list[Cut] = []
    for unit in sorted(set(range(len(sentences))).difference(*(range(one.first, one.stop) for one in kept))):
        start, reason = edges[unit], reasons.get(unit, "bad_start")
        if dropped and dropped[-1][1:] == (start, reason):
            start = dropped.pop().start
        dropped.append(Cut(start, edges[unit + 1], reason))
    return kept, dropped
