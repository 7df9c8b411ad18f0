"""The pass that scores the lines."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from lexchunk.layout import cases, odds
from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import SECTION
from lexchunk.layout.lines import LONG_LINE, ends_citation
from lexchunk.layout.run_in import DASH, DECLARED
from lexchunk.layout.scorer.features import Features
from lexchunk.layout.scorer.nesting import Headings
from lexchunk.layout.scorer.network import ONE, Array, Network, load_model, probabilities
from lexchunk.layout.scorer.stretches import SHORTEST_PROSE
from lexchunk.layout.scorer.table import LineTable
from lexchunk.layout.scorer.wording import LOWER, PERIOD, SIGN
from lexchunk.text import prose

_SWITCH, _SLACK = 8, 0.01
"""The odds against contents starting or ending at a line; and how far any one probability is doubted."""
_NEARLY_CERTAIN = 0.95
_FEW_STRETCHES = 12
_WORDS_OF_PROSE, _SMALL = 3, 0.9
_SURE_COVER = 0.6
_FEWEST_DECLARED = 3
_UNLIKELY = 0.2
_FOR_LARGER = 2.0
"""The least log of the odds that a heading holds one in smaller type, where neither has a label."""
_NEED_MORE = prose.words("the a an of to in by with from under")
_FULL_LINE, _LONGEST_HEADING = 80, 600
_BEFORE_SECOND_TITLE = 1500
_LIKELY_RUN_IN = odds.Odds(body=0.2, run_in=0.8)


def score_lines(draft: Draft) -> None:
    if not any(sheet.lines for sheet in draft.sheets):
        return
    model, table = load_model(draft.settings.weights), LineTable(draft)
    starts = table.start[table.firsts]
    draft.odds = odds.LineOdds.all_body(starts, table.openings)
    if _is_all_prose(table):
        return
    features = Features(table)
    scored = probabilities(model.roles.logits(features.inputs(model.roles), features.neighbours()))
    chances = _with_markup(_with_grammar(scored, features), features)
    roles = _roles(chances, features)
    titled = np.where(roles < odds.CONTENTS, chances[:, odds.HEADING] + chances[:, odds.RUN_IN], 0)
    rows = ((titled >= odds.POSSIBLE) & (roles != odds.CONTINUED)).nonzero()[0]
    runs_in = chances[:, odds.RUN_IN] > chances[:, odds.HEADING]
    if len(rows) > 1:
        draft.nesting = _nesting(model.nesting, Headings(features, rows, roles, runs_in[rows]), features)
    draft.odds = draft.odds._replace(chances=scored, roles=roles, titled=titled, runs_in=runs_in)


def _is_all_prose(table: LineTable) -> bool:
    """A short record is often a few whole paragraphs with no label, title or page, which leave nothing to decide."""
    draft = table.draft
    if len(table.firsts) > _FEW_STRETCHES or len(draft.sheets) > 1 or draft.source.looks or draft.source.marks:
        return False
    if draft.declared.marks["heading"] or any(label or found.sign for label, _, _, found in table.openings):
        return False
    edges = [*(table.place == 0).nonzero()[0].tolist(), len(table.texts)]
    blocks = (" ".join(table.texts[first:stop]) for first, stop in pairwise(edges))
    return all(len(text) > SHORTEST_PROSE and prose.ends_closed(text) and cases.is_prose(text) for text in blocks)


def _with_grammar(chances: Array, features: Features) -> Array:
    """No heading cuts a sentence in two, holds the next label of a count, or parts `Article 2` from its title."""
    table, counts, chances = features.table, features.counts, chances.copy()
    lines, width = table.lines, table.draft.style.width
    is_counted = (counts.before >= 0) & (counts.tier <= SECTION + 1)
    chances[is_counted, odds.HEADING] += chances[is_counted, odds.CONTINUED]
    chances[is_counted, odds.CONTINUED] = 0
    is_named = (features.own == 0) & (counts.style > 0) & (counts.tier <= SECTION + 1)
    is_its_title = np.append(False, (is_named & (chances[:, odds.HEADING] > 0.5))[:-1]) & (counts.style == 0)
    chances[is_its_title, odds.CONTINUED] += chances[is_its_title, odds.HEADING]
    chances[is_its_title, odds.HEADING] = 0
    chances[(features.sign == DASH) & (counts.style > 0) & (chances[:, odds.BODY] > 0.5)] = _LIKELY_RUN_IN
    goes_on = np.append((features.look["continues"] > 0)[1:] & (chances[1:, odds.BODY] > 0.5), False)
    is_open = (features.ending == LOWER) & (features.chars > _FULL_LINE)
    is_end = (features.ending == PERIOD) & (features.chars < _FULL_LINE) & (counts.style == 0)
    goes_on |= is_open & features.is_plain & (is_end & (chances[:, odds.BODY] > 0.5))[features.below]
    for row in (chances[:, odds.HEADING] + chances[:, odds.RUN_IN] >= odds.POSSIBLE).nonzero()[0].tolist():
        first = table.firsts[row]
        above = table.texts[first - 1] if first and chances[row - 1, odds.BODY] > 0.5 else "."
        if table.initial[first] == SIGN and first and ends_citation(lines[first - 1], lines[first], width):
            chances[row] = odds.CERTAIN[odds.BODY]
        elif goes_on[row] or (not counts.style[row] and prose.last_word(above) in _NEED_MORE):
            chances[row, odds.HEADING] *= _UNLIKELY
    return chances


def _with_markup(chances: Array, features: Features) -> Array:
    """What markup declares wins, but for a heading's style on a cover. A later instrument's title heads it."""
    table, draft = features.table, features.table.draft
    is_later, is_unlabelled = features.prose[:-1] > _BEFORE_SECOND_TITLE, features.counts.style == 0
    chances[is_later, odds.HEADING] += chances[is_later, odds.TITLE]
    chances[is_later, odds.TITLE] = 0
    if (features.level > 0).sum() >= _FEWEST_DECLARED:  # then a plain line that markup passes over is seldom one
        chances[features.is_plain & is_unlabelled, odds.HEADING] *= _UNLIKELY
    chances[table.is_row[table.firsts] & is_unlabelled, odds.HEADING : odds.TITLE] = 0
    is_cover = (chances[:, odds.FRONT : odds.FURNITURE].sum(axis=1) > _SURE_COVER) & bool(draft.source.looks)
    is_heading = (features.level > 0) & ~is_cover & ~features.is_quoted
    is_second = (chances[:, odds.CONTINUED] > 0.5) & np.append(False, (is_heading & (features.own == 0))[:-1])
    chances[features.sign == DECLARED] = odds.CERTAIN[odds.RUN_IN]
    chances[features.is_quoted | bool(draft.declared.marks["message"])] = odds.CERTAIN[odds.BODY]
    chances[is_heading] = odds.CERTAIN[np.where(is_second, odds.CONTINUED, odds.HEADING)[is_heading]]
    return chances


def _roles(chances: Array, features: Features) -> Array:
    """The likeliest role of each stretch that it can have there. To leave the body, a line must be sure of its role."""
    draft, fitting = features.table.draft, chances.copy()
    is_paged = len(draft.sheets) > 1 or draft.source.has_boxes
    is_note = chances[:, odds.NOTE] >= (odds.SURE if draft.source.looks else _NEARLY_CERTAIN)
    fitting[:, odds.NOTE] *= is_note & (is_paged and not draft.declared.has_notes)
    fitting[:, odds.FURNITURE] = is_paged and _are_furniture(chances[:, odds.FURNITURE], features)
    fitting[:, odds.CONTENTS] = _in_contents(chances) * (1 - fitting[:, odds.FURNITURE])
    fitting[features.chars > _LONGEST_HEADING, odds.HEADING : odds.RUN_IN] = 0
    roles = fitting.argmax(axis=1)
    for row in (roles == odds.CONTINUED).nonzero()[0].tolist():
        if not row or roles[row - 1] not in (odds.HEADING, odds.CONTINUED):
            roles[row] = odds.BODY
            chances[row, odds.HEADING] += chances[row, odds.CONTINUED] / 2
    return np.asarray(roles)


def _are_furniture(chances: Array, features: Features) -> Array:
    """Losing a line of text is worse than keeping a header. So prose must recur or be small, and a rule stays."""
    table, text, recurs = features.table, features.text, features.twins.size > 2
    is_in_place = features.is_outside | recurs & (chances > _NEARLY_CERTAIN)
    is_prose = (text.uncapitalised >= _WORDS_OF_PROSE) | (text.first == LOWER)
    is_small = (features.size > 0) & (features.size < _SMALL)
    is_one_line = (features.chars < LONG_LINE) & (table.firsts == table.lasts) | table.draft.source.has_boxes
    has_words = (text.word_count > 0) | (features.counts.style > 0)
    ends_sentence = (text.first == LOWER) & ((features.ending == PERIOD) | (table.place[table.firsts] > 0))
    is_sure = chances >= odds.SURE
    is_sure |= features.recurs_level & (2 * features.twins.total(is_sure) > features.twins.size)
    is_no_text = is_small | (~is_prose | recurs) & ~ends_sentence
    is_label = (features.own == 0) & (features.lines_above > 0) & (features.lines_below > 1)  # a note's, on its own
    is_label &= (table.gap[table.firsts] == 0)[features.below] & (not table.draft.source.has_boxes)
    return np.asarray(is_sure & is_in_place & is_no_text & is_one_line & has_words & ~is_label)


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
    for ratio in (ratios * (1 - odds.SURE) / odds.SURE).tolist():
        leads.append(lead := min(max(lead, 1 / _SWITCH), _SWITCH) * ratio)
    is_inside = False
    for row, lead in reversed(list(enumerate(leads, first))):
        inside[row] = is_inside = lead > (1 / _SWITCH if is_inside else _SWITCH)
    return inside


def _nesting(network: Network, headings: Headings, features: Features) -> dict[tuple[int, int], float]:
    outer, inner = headings.pairs()
    logits = network.logits(headings.inputs(network, outer, inner))
    pairs = zip(headings.rows[outer].tolist(), headings.rows[inner].tolist(), strict=True)
    sizes = np.where(features.counts.style, np.nan, features.size)[headings.rows]
    last = {size: number for number, size in enumerate(sizes.tolist())}
    returns = np.array([last.get(size, 0) for size in sizes.tolist()])[outer] > inner  # as a cover's type does not
    least = np.where((sizes[outer] * _SMALL > sizes[inner]) & returns, _FOR_LARGER, -np.inf)
    return dict(zip(pairs, np.maximum((logits[:, 1] - logits[:, 0]) / ONE, least).tolist(), strict=True))
