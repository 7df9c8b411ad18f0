"""The pass that scores the lines."""

from __future__ import annotations

import numpy as np

from lexchunk.layout import odds
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import LONG_LINE
from lexchunk.layout.paragraphs.breaks import ends_citation
from lexchunk.layout.scorer.wording import LOWER, SIGN
from lexchunk.layout.run_in import DECLARED
from lexchunk.layout.scorer.features import Features
from lexchunk.layout.scorer.nesting import Headings
from lexchunk.layout.scorer.network import ONE, Array, Network, load_model, probabilities
from lexchunk.layout.scorer.table import LineTable

_SURE = 0.65
"""How sure the scorer must be for a line to leave the body."""
_SWITCH, _SLACK = 8, 0.01
_NEARLY_CERTAIN = 0.95
_WORDS_OF_PROSE, _SMALL = 3, 0.9
_SURE_COVER = 0.6
_FEWEST_DECLARED = 3
_UNDECLARED = 0.2
"""Where markup declares the headings, a line that it passes over, in the body's type, is seldom one."""
_LONGEST_HEADING = 600
_BEFORE_SECOND_TITLE = 1500
_CERTAIN = np.eye(len(odds.ROLES))


def score_lines(draft: Draft) -> None:
    if not any(sheet.lines for sheet in draft.sheets):
        return
    model, table = load_model(draft.settings.weights), LineTable(draft)
    features = Features(table)
    scored = probabilities(model.roles.logits(features.inputs(model.roles), features.neighbours()))
    chances = _with_markup(scored, features)
    roles = _roles(chances, features)
    titled = np.where(roles < odds.CONTENTS, chances[:, odds.HEADING] + chances[:, odds.RUN_IN], 0)
    rows = ((titled >= odds.POSSIBLE) & (roles != odds.CONTINUED)).nonzero()[0]
    runs_in = chances[:, odds.RUN_IN] > chances[:, odds.HEADING]
    if len(rows) > 1:
        others = np.append(((roles != odds.CONTINUED) & (roles < odds.FURNITURE)).nonzero()[0], len(roles))
        ends = others[others.searchsorted(rows, "right")]
        draft.nesting = _nesting(model.nesting, features, Headings(features, rows, ends, runs_in[rows]))
    draft.odds = odds.LineOdds(table.start[table.firsts], scored, roles, titled, runs_in, table.openings)


def _with_markup(chances: Array, features: Features) -> Array:
    """What markup declares wins, but for a heading's style on a cover. A later instrument's title heads it."""
    chances, draft = chances.copy(), features.table.draft
    is_later = features.prose[:-1] > _BEFORE_SECOND_TITLE
    chances[is_later, odds.HEADING] += chances[is_later, odds.TITLE]
    chances[is_later, odds.TITLE] = 0
    if (features.level > 0).sum() >= _FEWEST_DECLARED:
        chances[features.is_plain & (features.counts.style == 0), odds.HEADING] *= _UNDECLARED
    chances[features.table.is_row[features.table.firsts] & (features.counts.style == 0), odds.HEADING : odds.TITLE] = 0
    table = features.table
    for row in (table.initial[table.firsts] == SIGN).nonzero()[0].tolist() if draft.style.wrapped else ():
        if (first := table.firsts[row]) and ends_citation(*table.lines[first - 1 : first + 1], draft.style.width):
            chances[row] = _CERTAIN[odds.BODY]
    is_cover = (chances[:, odds.FRONT : odds.FURNITURE].sum(axis=1) > _SURE_COVER) & bool(draft.source.looks)
    is_heading = (features.level > 0) & ~is_cover
    is_second = (chances[:, odds.CONTINUED] > 0.5) & np.roll(is_heading & (features.own == 0), 1)
    chances[features.sign == DECLARED] = _CERTAIN[odds.RUN_IN]
    chances[features.is_quoted | bool(draft.declared.marks["message"])] = _CERTAIN[odds.BODY]
    is_heading &= ~features.is_quoted
    chances[is_heading] = _CERTAIN[np.where(is_second, odds.CONTINUED, odds.HEADING)[is_heading]]
    return chances


def _roles(chances: Array, features: Features) -> Array:
    """The likeliest role of each stretch that fits with those round it."""
    draft, fitting = features.table.draft, chances.copy()
    is_paged = len(draft.sheets) > 1 or draft.source.has_boxes
    is_in_place = features.is_outside | (features.twins.size > 2) & (chances[:, odds.FURNITURE] > _NEARLY_CERTAIN)
    is_in_place &= (features.text.word_count > 0) | (features.counts.style > 0)  # a rule may stand above notes
    is_prose = (features.text.uncapitalised >= _WORDS_OF_PROSE) | (features.text.first == LOWER)
    is_in_place &= ~is_prose | (features.twins.size > 2) | (features.size > 0) & (features.size < _SMALL)
    is_in_place &= (features.chars < LONG_LINE) & (features.table.firsts == features.table.lasts) | draft.source.has_boxes
    fitting[:, odds.FURNITURE] *= (chances[:, odds.FURNITURE] >= _SURE) & is_paged & is_in_place
    fitting[:, odds.NOTE] *= (chances[:, odds.NOTE] >= (_SURE if draft.source.looks else _NEARLY_CERTAIN)) & is_paged & (not draft.declared.has_notes)
    fitting[:, odds.CONTENTS] = _in_contents(chances) * (1 - fitting[:, odds.FURNITURE])
    fitting[features.chars > _LONGEST_HEADING, odds.HEADING : odds.RUN_IN] = 0
    roles = fitting.argmax(axis=1)
    for row in (roles == odds.CONTINUED).nonzero()[0].tolist():
        if not row or roles[row - 1] not in (odds.HEADING, odds.CONTINUED):
            roles[row] = odds.BODY
            chances[row, odds.HEADING] += chances[row, odds.CONTINUED] / 2
    return np.asarray(roles)


def _in_contents(chances: Array) -> Array:
    """The likeliest runs of stretches. It costs to start or end one, so no line is taken for contents alone."""
    inside = np.zeros(len(chances), bool)
    likely = (chances[:, odds.CONTENTS] > 0.5).nonzero()[0]
    if not len(likely):
        return inside
    first = max(0, int(likely[0]) - 1)
    own = chances[first : likely[-1] + 2]
    ratios = (own[:, odds.CONTENTS] + own[:, odds.FURNITURE] + _SLACK) / (1 - own[:, odds.CONTENTS] + _SLACK)
    lead, leads = 0.0, []  # how much likelier the best reading that ends inside is than the best that ends outside
    for ratio in (ratios * (1 - _SURE) / _SURE).tolist():
        leads.append(lead := min(max(lead, 1 / _SWITCH), _SWITCH) * ratio)
    is_inside = False
    for row, lead in reversed(list(enumerate(leads, first))):
        inside[row] = is_inside = lead > (1 / _SWITCH if is_inside else _SWITCH)
    return inside


def _nesting(network: Network, features: Features, headings: Headings) -> dict[tuple[int, int], float]:
    outer, inner = headings.pairs()
    logits = network.logits(headings.inputs(network, outer, inner))
    pairs = zip(headings.rows[outer].tolist(), headings.rows[inner].tolist(), strict=True)
    return dict(zip(pairs, ((logits[:, 1] - logits[:, 0]) / ONE).tolist(), strict=True))
