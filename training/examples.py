"""Turns labelled documents into what the networks learn from, through the product's own readers and features."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexchunk import Config
from lexchunk.layout import odds, run_in
from lexchunk.layout.pages.passes import BEFORE_SCORING, MARGIN_PASSES
from lexchunk.layout.scorer.features import WORD_GROUPS, Features
from lexchunk.layout.scorer.nesting import Headings
from lexchunk.layout.scorer.network import Array, Neighbours
from lexchunk.layout.scorer.table import LineTable
from lexchunk.model.source import SourceDocument
from lexchunk.stages.normalize import normalize
from lexchunk.stages.strip import start_draft
from lexchunk.text import prose
from training import copies
from training.copies import Paragraph
from training.fitting import Example
from training.invented import Invented
from training.labels import UNKNOWN, Piece, Record, declared_pieces, key_of, printed_pieces, read_document, roles_of

_EXCERPTS, _STRAYS = 10, 6
_PAST_LABELS = 4
_INNERMOST = 99


class Lesson(NamedTuple):
    """One copy of one document."""

    record: Record
    form: str
    roles: Example
    nesting: Example | None


def lessons_of(record: Record, folder: Path, invented: Invented) -> list[Lesson]:
    chance, original = random.Random(record.file), read_document(folder / record.file)
    printed = [("original", original)]
    if record.pdf:
        pdf = original if record.pdf == record.file else read_document(folder / record.pdf)
        pieces = printed_pieces(record, pdf, folder / record.pdf)
        printed += [("printed", pdf)] * (pdf is not original)
        printed.append(("layout", copies.extracted(folder / record.pdf, keeps_layout=True)))
        printed += [("raw", copies.extracted(folder / record.pdf, keeps_layout=False))] * (chance.random() < 0.3)
    else:
        pieces = list(declared_pieces(original))
    if not (table := _table(original)):
        return []
    paragraphs = copies.paragraphs_of(table, _roles(table, pieces))
    paragraphs = [paragraph for paragraph in paragraphs if paragraph.role != UNKNOWN or not record.pdf]
    clean = [paragraph for paragraph in paragraphs if paragraph.role != odds.FURNITURE]
    if original.has_boxes and chance.random() < 0.6:
        printed.append(("blocks", copies.as_blocks(clean, original)))
    for own in copies.excerpts(clean, _EXCERPTS // 2, chance) if original.has_boxes else ():
        printed += [("printed excerpt", copies.printed_excerpt(own, original))] if own else []
    fillers = [paragraph.text for paragraph in paragraphs if paragraph.is_prose] or ["It is so."]

    def disturbed(own: Sequence[Paragraph]) -> list[Paragraph]:
        return copies.disturbed(own, lambda: invented.stray(fillers, chance), chance)

    plain = [
        ("plain", disturbed(paragraphs)),
        *(("excerpt", own) for own in copies.excerpts(disturbed(clean), _EXCERPTS, chance)),
    ]
    plain += [("invented", own) for own in invented.documents(fillers, chance)]
    strays = [invented.stray(fillers, chance) for _ in range(_STRAYS)]
    plain += [
        ("stray", [*own[:at], line, *own[at:]])
        for line, (own, at) in zip(strays, _gaps(clean, chance), strict=False)
        if line
    ]
    forms = [(form, copy, pieces) for form, copy in printed]
    forms += [(form, copies.plain(own, chance), _pieces(own)) for form, own in plain]
    if record.pdf and chance.random() < 0.3:
        forms.append(("run together", copies.run_together(paragraphs, chance), _pieces(paragraphs)))
    return [Lesson(record, form, *_examples(table, own)) for form, copy, own in forms if (table := _table(copy))]


def _gaps(paragraphs: Sequence[Paragraph], chance: random.Random) -> Iterator[tuple[Sequence[Paragraph], int]]:
    """A few paragraphs round a place where prose follows a full stop, and that place."""
    places = [at for at, own in enumerate(paragraphs) if at and own.is_prose and paragraphs[at - 1].text[-1] == "."]
    for at in chance.choices(places, k=_STRAYS) if places else ():
        first = max(0, at - chance.randint(1, 4))
        yield paragraphs[first : at + 1], at - first


def _pieces(paragraphs: Sequence[Paragraph]) -> list[Piece]:
    return [Piece(key_of(paragraph.text), paragraph.role, paragraph.level) for paragraph in paragraphs]


def _table(document: SourceDocument) -> LineTable | None:
    draft, _ = start_draft(normalize(document), Config())
    for step in (*MARGIN_PASSES, *BEFORE_SCORING):
        step(draft)
    return LineTable(draft) if any(sheet.lines for sheet in draft.sheets) else None


def _roles(table: LineTable, pieces: Sequence[Piece]) -> list[tuple[int, int]]:
    texts = [" ".join(table.texts[first : last + 1]) for first, last in zip(table.firsts, table.lasts, strict=True)]
    roles = roles_of(texts, pieces)
    for row in _passed_over(table, roles):
        roles[row] = odds.RUN_IN, 0
    return roles


def _passed_over(table: LineTable, roles: Sequence[tuple[int, int]]) -> Iterator[int]:
    """Labellers often left out the titles that run in at the deeper levels. Such a count has them nearly throughout."""
    counts: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    for row, (label, _, start, found) in enumerate(table.openings):
        if label and roles[row][0] in (odds.BODY, odds.RUN_IN) and not table.place[table.firsts[row]]:
            words = table.heads[row][start : found.stop]
            is_phrase = 0 < found.sign < run_in.CAPITALS and words.count(" ") < 9 and not prose.has_verb(words)
            is_titled = is_phrase and words[0].isupper() and (found.sign <= run_in.STOP or prose.is_title(words))
            counts[label.readings[0].style].append((row, is_titled and len(prose.last_word(words)) > 3))
    for count in counts.values():
        for at, (row, is_titled) in enumerate(count):
            if (
                is_titled
                and roles[row][0] == odds.BODY
                and sum(other for _, other in count[max(0, at - 1) : at + 2]) > 1
            ):
                yield row


def _examples(table: LineTable, pieces: Sequence[Piece]) -> tuple[Example, Example | None]:
    roles, levels = np.array(_roles(table, pieces)).T
    last = table.page[table.firsts[(roles != UNKNOWN).nonzero()[0][-1:]]].sum() + _PAST_LABELS
    if last < len(table.draft.sheets):  # the unlabelled rest would only slow training down
        del table.draft.sheets[last:]
        table = LineTable(table.draft)
        roles, levels = np.array(_roles(table, pieces)).T
    features = Features(table)
    slots = np.arange(features.count * WORD_GROUPS).reshape(-1, WORD_GROUPS)
    lines = _example(features.columns, features.word_numbers(), slots, roles, features.neighbours())
    is_heading = np.isin(roles, (odds.HEADING, odds.RUN_IN))
    # A line of the cover is sometimes taken for a heading. It holds nothing.
    stands_out = (features.is_capitals | (features.look["bold"] > 0) | (features.counts.tier == 1)) & features.is_short
    covers = (np.isin(roles, (odds.TITLE, odds.FRONT, odds.CONTENTS)) & stands_out).nonzero()[0][-1:]
    is_heading[covers], levels[covers] = features.count % 2, _INNERMOST
    rows = is_heading.nonzero()[0]
    if len(rows) < 2:
        return lines, None
    headings = Headings(features, rows, roles, roles[rows] == odds.RUN_IN)
    outer, inner = np.array(list(_open_pairs(levels[rows].tolist())), int).reshape(-1, 2).T
    if not len(outer):
        return lines, None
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
        stack = [*(other for other in stack if levels[other] < level), number] if level else stack
