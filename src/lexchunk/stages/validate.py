"""Stage 6: each window's issues, and under `strict` the trimming that ends them."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from lexchunk.config import Config
from lexchunk.links.columns import link_columns
from lexchunk.model.rows import ChunkedDocument
from lexchunk.model.stages import Cut, OwnHeader, Validated, Window, Windowed, WindowedParagraph
from lexchunk.stages import checks
from lexchunk.stages.assemble import Assembler, to_records
from lexchunk.stages.cap import Cap
from lexchunk.stages.rows import chunk_text_of, rows_in
from lexchunk.stages.unwrap import source_spans

log = logging.getLogger(__name__)


def validate_chunks(document: Windowed, config: Config) -> ChunkedDocument:
    return to_records(validate_columns(document, config))


def validate_columns(document: Windowed, config: Config) -> Validated:
    """As `validate_chunks`, for the job, which needs no record for each row."""
    frame = document.frame
    assembler = Assembler(frame, config)
    strict_cap = Cap(frame, config) if config.strict else None
    cuts = list(frame.cuts)
    for number, paragraph in enumerate(document.paragraphs):
        windows = paragraph.windows
        issues = [_issues(paragraph, window, frame.headers, config.min_chars) for window in windows]
        if strict_cap and any(set(found) - {"sentence_cut"} for found in issues):
            windows, reasons = _fix(paragraph, frame.headers, strict_cap, config.min_chars)
            issues = [_issues(paragraph, window, frame.headers, config.min_chars) for window in windows]
            for cut in _dropped(paragraph, windows, reasons, frame.source.text):
                log.debug("%s: strict removed %d-%d (%s)", frame.source.doc_id, *cut)
                cuts.append(cut)
        assembler.add(number, paragraph, windows, issues)
    rows = assembler.finish(cuts)
    links = link_columns(frame, [paragraph.paragraph for paragraph in document.paragraphs], rows, config.citations)
    return replace(rows, chunks={**rows.chunks, **links})


def _issues(
    paragraph: WindowedParagraph, window: Window, headers: Sequence[OwnHeader], min_chars: int
) -> tuple[str, ...]:
    text, first, stop = window.text, window.first, window.stop
    if not text:
        return ()
    cut_before = first > 0 and paragraph.cut_at(first)
    cut_after = stop < len(paragraph.sentences) and paragraph.cut_at(stop)
    body, edges = paragraph.paragraph, paragraph.edges
    # A row is no sentence, and a statute's definition may start in lower case.
    rows = body.rows and rows_in(body, edges[first], edges[stop])
    may_start_anyhow = cut_before or (rows and rows[0].start_char <= edges[first]) or (body.is_provision and not first)
    may_end_anyhow = cut_after or (rows and rows[-1].end_char + 1 >= edges[stop])
    # A mail's headers, sign-off and one-line answers are no sentences.
    is_mail = body.place.quote_depth is not None
    issues = []
    if not text[0].isupper() and not (may_start_anyhow or is_mail) and checks.starts_badly(text):
        issues.append("bad_start")
    if headers and checks.holds_header(text, headers):
        issues.append("embedded_header")
    if not may_end_anyhow:
        if text[-1] != "." and not is_mail and checks.ends_badly(text):
            issues.append("bad_end")
        if checks.dangles(text) or checks.has_splice(body.text, edges[stop - 1] + 3, edges[stop]):
            issues.append("incomplete_sentence")
    is_complete = body.is_provision or is_mail or body.place.role == "footnote"
    if cut_before or cut_after:
        issues.append("sentence_cut")
    elif len(text) < min_chars and not (is_complete and not first and stop == len(paragraph.sentences)):
        issues.append("too_short")
    return tuple(issues)


def _unit(paragraph: WindowedParagraph, index: int) -> str:
    return chunk_text_of(paragraph.paragraph, paragraph.edges[index], paragraph.edges[index + 1])


def _fix(
    paragraph: WindowedParagraph, headers: Sequence[OwnHeader], cap: Cap, min_chars: int
) -> tuple[list[Window], dict[int, str]]:
    """The windows trimmed until they have no issue, and why each unit was let go."""
    fixed: list[Window] = []
    reasons: dict[int, str] = {}
    for original in paragraph.windows:
        first, stop = original.first, original.stop
        while first < stop:
            window = cap.window(paragraph.paragraph, paragraph.edges, first, stop)
            issues = _issues(paragraph, window, headers, min_chars) if window else ("too_long",)
            issue = next((issue for issue in issues if issue != "sentence_cut"), None)
            if window and issue is None:
                if not fixed or stop > fixed[-1].stop:
                    fixed.append(window)
                break
            if issue == "bad_start" or (
                issue == "embedded_header" and checks.holds_header(_unit(paragraph, first), headers)
            ):
                reasons[first], first = issue, first + 1
            else:
                stop -= 1
                reasons[stop] = issue or ""
    return fixed, reasons


def _dropped(
    paragraph: WindowedParagraph, windows: Sequence[Window], reasons: dict[int, str], source: str
) -> Iterator[Cut]:
    """What no window holds any longer. A sentence trimmed from one window may live on in its neighbour."""
    kept = {unit for window in windows for unit in range(window.first, window.stop)}
    units = range(len(paragraph.sentences))
    for reason, run in groupby(units, lambda unit: None if unit in kept else reasons.get(unit, "bad_start")):
        if reason is not None:
            lost = list(run)
            spans = source_spans(paragraph.paragraph, paragraph.edges[lost[0]], paragraph.edges[lost[-1] + 1], source)
            yield from (Cut(start, end, reason) for start, end in spans)
