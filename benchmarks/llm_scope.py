"""How much the default LLM scope sends, and how many of the rules' errors lie in what it sends.

    python -m benchmarks.llm_scope DATA/sentences/legal.jsonl.gz

The file has one document a line: `text`, and `sentences` as [start, end] pairs. Paragraphs are the job's own. An error
is a sentence end inside one that only the rules or only the labels have, matched as in `benchmarks.scoring`.
"""

from __future__ import annotations

import argparse
import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.files import Row, read_rows
from benchmarks.scoring import _BARE_LABEL, _next_words
from lexchunk.config import Config
from lexchunk.llm.scope import is_unsure, verdicts_on
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Paragraph
from lexchunk.sentences.splitter import splitter_for
from lexchunk.stages.detect import detect_sentences
from lexchunk.stages.normalize import normalize
from lexchunk.stages.rescue import rescue_fragments
from lexchunk.stages.strip import strip_headers

_MARKER_BEFORE = re.compile(r"(?<=\D[.!?])[\"'”’)\]]*\d{1,3} +\Z")


def errors_by_paragraph(document: Row) -> Iterator[tuple[Paragraph, list[int]]]:
    """Each paragraph, with where in its text the rules are wrong and a model could put them right."""
    config, text = Config(), document["text"]
    stripped = strip_headers(normalize(SourceDocument("labelled", text)), config)
    split = detect_sentences(rescue_fragments(stripped, config), config)
    ends = [(end, bool(_BARE_LABEL.fullmatch(text[start:end]))) for start, end in document["sentences"]]
    for paragraph, starts in zip(split.paragraphs, split.starts, strict=True):
        inside = [(at, is_label) for end, is_label in ends if (at := _position_of(end, paragraph)) is not None]
        line = paragraph.text
        settled = _places(line, [0, len(line), *paragraph.breaks, *(at for at, is_label in inside if is_label)])
        yield paragraph, sorted((_places(line, (at for at, _ in inside)) ^ _places(line, starts)) - settled)


def _position_of(end: int, paragraph: Paragraph) -> int | None:
    """Where in the paragraph's text an end in the source lies, if it does."""
    if not any(span.start_char < end <= span.end_char for span in paragraph.spans):
        return None
    piece = bisect_right(paragraph.origins, end - 1) - 1
    return min(len(paragraph.text), paragraph.anchors[piece] + end - paragraph.origins[piece])


def _places(line: str, positions: Iterable[int]) -> set[int]:
    """The labels put a note number on either side of the boundary, so both sides are one place."""
    places = _next_words(line, positions)
    return {
        at - len(marker[0].lstrip("\"'”’)]")) if (marker := _MARKER_BEFORE.search(line, max(0, at - 12), at)) else at
        for at in places
    }


def measure(documents: Iterable[Row]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for document in documents:
        for paragraph, errors in errors_by_paragraph(document):
            amounts = {"paragraphs": 1, "characters": len(paragraph.text), "errors": len(errors)}
            counts.update(amounts)
            if is_unsure(paragraph, verdicts_on(paragraph, splitter_for(()))):
                counts.update({f"{name}_sent": amount for name, amount in amounts.items()})
    totals = {name: counts[name] for name in ("paragraphs", "characters", "errors")}
    return totals | {f"share_of_{name}": round(counts[f"{name}_sent"] / max(1, n), 3) for name, n in totals.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path)
    print(json.dumps(measure(read_rows(parser.parse_args().labelled))))
