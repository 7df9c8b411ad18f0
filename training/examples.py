"""Turns labelled documents into what the networks learn from, through the product's own readers and features."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexchunk import Config
from lexchunk.layout import odds
from lexchunk.layout.passes import BEFORE_SCORING
from lexchunk.layout.scorer.features import WORD_GROUPS, Features
from lexchunk.layout.scorer.nesting import Headings
from lexchunk.layout.scorer.network import Array, Neighbours
from lexchunk.layout.scorer.table import LineTable
from lexchunk.model.source import SourceDocument
from lexchunk.stages.normalize import normalize
from lexchunk.stages.strip import start_draft
from training import copies
from training.fitting import Example
from training.labels import UNKNOWN, Piece, Record, declared_pieces, printed_pieces, read_document, roles_of

_EXCERPTS = 4
_PAST_LABELS = 60


class Lesson(NamedTuple):
    """One copy of one document."""

    record: Record
    form: str
    roles: Example
    nesting: Example | None


def lessons_of(record: Record, folder: Path) -> list[Lesson]:
    chance, original = random.Random(record.file), read_document(folder / record.file)
    forms = [("original", original)]
    if record.pdf:
        pdf = original if record.pdf == record.file else read_document(folder / record.pdf)
        pieces = printed_pieces(record, pdf, folder / record.pdf)
        forms += [("printed", pdf)] * (pdf is not original)
        forms.append(("layout", copies.extracted(folder / record.pdf, keeps_layout=True)))
        forms += [("raw", copies.extracted(folder / record.pdf, keeps_layout=False))] * (chance.random() < 0.3)
    else:
        pieces = list(declared_pieces(original))
    if not (table := _table(original)):
        return []
    paragraphs = copies.paragraphs_of(table, [role for role, _ in _roles(table, pieces)])
    paragraphs = [paragraph for paragraph in paragraphs if paragraph.role != UNKNOWN or not record.pdf]
    forms.append(("unwrapped", copies.unwrapped(paragraphs, chance)))
    forms += [("blocks", copies.as_blocks(paragraphs, original))] * (original.has_boxes and chance.random() < 0.6)
    forms += [("excerpt", excerpt) for excerpt in copies.excerpts(paragraphs, _EXCERPTS, chance)]
    return [Lesson(record, form, *_examples(table, pieces)) for form, copy in forms if (table := _table(copy))]


def _table(document: SourceDocument) -> LineTable | None:
    draft, _ = start_draft(normalize(document), Config())
    for step in BEFORE_SCORING:
        step(draft)
    return LineTable(draft) if draft.passages else None


def _roles(table: LineTable, pieces: Sequence[Piece]) -> list[tuple[int, int]]:
    texts = [" ".join(table.texts[first : last + 1]) for first, last in zip(table.firsts, table.lasts, strict=True)]
    return roles_of(texts, pieces)


def _examples(table: LineTable, pieces: Sequence[Piece]) -> tuple[Example, Example | None]:
    roles, levels = np.array(_roles(table, pieces)).T
    last = table.passage[table.firsts[(roles != UNKNOWN).nonzero()[0][-1:]]].sum() + _PAST_LABELS
    if last < len(table.draft.passages):  # the unlabelled rest would only slow training down
        del table.draft.passages[last:]
        table = LineTable(table.draft)
        roles, levels = np.array(_roles(table, pieces)).T
    features = Features(table)
    slots = np.arange(features.count * WORD_GROUPS).reshape(-1, WORD_GROUPS)
    lines = _example(features.columns, features.word_numbers(), slots, roles, features.neighbours())
    rows = np.isin(roles, (odds.HEADING, odds.RUN_IN)).nonzero()[0]
    if len(rows) < 2:
        return lines, None
    others = np.append((roles != odds.CONTINUED).nonzero()[0], len(roles))
    headings = Headings(features, rows, others[others.searchsorted(rows, "right")], roles[rows] == odds.RUN_IN)
    outer, inner = np.array(list(_open_pairs(levels[rows].tolist()))).T
    holds = (levels[rows][outer] < levels[rows][inner]).astype(int)
    holds[(levels[rows][outer] == 0) | (levels[rows][inner] == 0)] = UNKNOWN
    pairs = np.stack([outer, inner], axis=1)
    return lines, _example(headings.columns(outer, inner), headings.word_numbers(), pairs, holds, None)


def _example(
    columns: Array, words: tuple[Array, Array], slots: Array, wanted: Array, neighbours: Neighbours | None
) -> Example:
    return Example(np.ascontiguousarray(columns.T, np.int8), *words, slots, wanted, neighbours)


def _open_pairs(levels: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each heading, with each of those that are open when it comes."""
    stack: list[int] = []
    for number, level in enumerate(levels):
        yield from ((other, number) for other in stack)
        stack = [*(other for other in stack if levels[other] < level), number]
