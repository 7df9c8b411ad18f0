"""The pass that scores the lines, takes out those that are surely no text, and sets each heading apart."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from lexchunk.layout import odds
from lexchunk.layout.draft import Draft
from lexchunk.layout.notes.scored import take_scored_notes
from lexchunk.layout.passage import Opening, Passage
from lexchunk.layout.scorer.features import Features
from lexchunk.layout.scorer.nesting import Headings
from lexchunk.layout.scorer.network import ONE, Array, Network, load_model, probabilities
from lexchunk.layout.scorer.table import LineTable
from lexchunk.model.stages import Cut

_SURE = {odds.CONTENTS: 0.6, odds.FURNITURE: 0.7, odds.NOTE: 0.7}
"""How sure the scorer must be for a line to leave the body."""
_SURE_COVER = 0.6
_DECLARED = 6
"""The log of the odds that a level is as markup declares it."""
_LONGEST_HEADING = 600
_BEFORE_SECOND_TITLE = 1500


def score_lines(draft: Draft) -> list[Cut]:
    if not draft.passages:
        return []
    model, table = load_model(draft.settings.weights), LineTable(draft)
    features = Features(table)
    chances = probabilities(model.roles.logits(features.inputs(model.roles), features.neighbours()))
    draft.odds = odds.LineOdds(table.start[table.firsts].tolist(), chances)
    chances = _with_markup(chances, features)
    roles = _roles(chances, features)
    titled = np.where(roles < odds.CONTENTS, chances[:, odds.HEADING] + chances[:, odds.RUN_IN], 0)
    rows = ((titled >= odds.POSSIBLE) & (roles != odds.CONTINUED)).nonzero()[0]
    runs_in = chances[:, odds.RUN_IN] > chances[:, odds.HEADING]
    others = np.append((roles != odds.CONTINUED).nonzero()[0], len(roles))
    ends = others[others.searchsorted(rows, "right")]
    if len(rows) > 1:
        draft.nesting = _nesting(model.nesting, features, Headings(features, rows, ends, runs_in[rows]))
    draft.passages = _passages(table, roles, titled, runs_in)
    return _taken(draft, features, roles)


def _with_markup(chances: Array, features: Features) -> Array:
    """What markup declares wins. A later instrument's title heads that instrument."""
    chances = chances.copy()
    is_later = features.prose[:-1] > _BEFORE_SECOND_TITLE
    chances[is_later, odds.HEADING] += chances[is_later, odds.TITLE]
    chances[is_later, odds.TITLE] = 0
    certain = np.eye(len(odds.ROLES))
    chances[features.is_quoted | bool(features.table.draft.declared.marks["message"])] = certain[odds.BODY]
    is_cover = chances[:, odds.FRONT : odds.FURNITURE].sum(axis=1) > _SURE_COVER  # writers use the style for its look
    is_heading = (features.level > 0) & ~features.is_quoted & ~(is_cover & bool(features.table.draft.source.looks))
    is_second = (chances[:, odds.CONTINUED] > 0.5) & np.roll(is_heading & (features.own == 0), 1)
    chances[is_heading] = certain[np.where(is_second, odds.CONTINUED, odds.HEADING)[is_heading]]
    chances[(features.sign == 1) & ~is_heading & ~features.is_quoted] = certain[odds.RUN_IN]
    return chances


def _roles(chances: Array, features: Features) -> Array:
    """The likeliest role of each stretch that fits with those round it."""
    draft, fitting = features.table.draft, chances.copy()
    may_leave = {odds.FURNITURE: len(draft.sheets) > 1, odds.NOTE: not draft.declared.has_notes}
    for role, least in _SURE.items():
        fitting[:, role] *= (chances[:, role] >= least) & may_leave.get(role, True)
    fitting[features.chars > _LONGEST_HEADING, odds.HEADING : odds.RUN_IN] = 0
    roles = fitting.argmax(axis=1)
    for row in (roles == odds.CONTINUED).nonzero()[0].tolist():
        if not row or roles[row - 1] not in (odds.HEADING, odds.CONTINUED):
            roles[row] = odds.BODY
            chances[row, odds.HEADING] += chances[row, odds.CONTINUED] / 2
    return np.asarray(roles)


def _nesting(network: Network, features: Features, headings: Headings) -> dict[tuple[int, int], float]:
    outer, inner = headings.pairs()
    logits = network.logits(headings.inputs(network, outer, inner))
    outer, inner = headings.rows[outer], headings.rows[inner]
    above, below = features.level[outer], features.level[inner]
    declared = np.where(above < below, _DECLARED, -_DECLARED)
    holds = np.where((above > 1) & (below > 1), declared, (logits[:, 1] - logits[:, 0]) / ONE)
    return dict(zip(zip(outer.tolist(), inner.tolist(), strict=True), holds.tolist(), strict=True))


def _passages(table: LineTable, roles: Array, titled: Array, runs_in: Array) -> list[Passage]:
    """A heading is one passage, whole, and no passage holds lines of two roles."""
    kinds = np.where(roles == odds.RUN_IN, odds.BODY, np.where(roles == odds.CONTINUED, odds.HEADING, roles))
    opens = (table.place[table.firsts] == 0) | (kinds != np.roll(kinds, 1))
    opens = (opens | (roles == odds.HEADING) | (roles == odds.RUN_IN)) & (roles != odds.CONTINUED)
    rows = opens.nonzero()[0]
    firsts = table.firsts[rows]
    facts = (rows, roles[rows], titled[rows], runs_in[rows], table.passage[firsts], table.place[firsts])
    spans = pairwise([*firsts.tolist(), len(table.lines)])
    passages, olds = [], table.draft.passages
    for (first, stop), row, role, chance, is_run_in, index, place in zip(
        spans, *(f.tolist() for f in facts), strict=True
    ):
        if role >= odds.CONTENTS:
            continue
        passage = olds[index]
        if place or len(passage.lines) != stop - first:
            passage = Passage(table.lines[first:stop], passage.kind)
        if role == odds.HEADING:
            passage.kind = "text"
        passage.role, passage.titled = odds.ROLES[role], chance
        if table.labels[row] or chance >= odds.POSSIBLE:
            passage.opening = Opening(row, table.labels[row], *table.label_spans[row], table.run_ins[row], is_run_in)
        passages.append(passage)
    return passages


def _taken(draft: Draft, features: Features, roles: Array) -> list[Cut]:
    table, cuts, notes = features.table, [], []
    for row in (roles >= odds.CONTENTS).nonzero()[0].tolist():
        lines = table.lines[table.firsts[row] : table.lasts[row] + 1]
        if roles[row] == odds.NOTE:
            notes.append((row, lines))
            continue
        is_above = features.on_page[0][row] < features.on_page[1][row]
        reason = "contents" if roles[row] == odds.CONTENTS else "running_header" if is_above else "running_footer"
        cuts += [line.cut(reason) for line in lines]
    return cuts + take_scored_notes(draft, notes) if notes else cuts
