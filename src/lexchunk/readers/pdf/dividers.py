"""The column of `)` or `§` that is typed between the two sides of a caption."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.readers.pdf.words import Layer, Piece, rows_of

_SIGNS = ")§:*|}]"
_SIGN = re.compile(rf"(?<!\S)[{re.escape(_SIGNS)}](?!\S)")
_FEWEST = 4
_WIDEST_STEP = 4.5
"""In type sizes, between one sign and the next."""


class Divided(NamedTuple):
    above: list[Piece]
    left: list[Piece]
    signs: list[Piece]
    right: list[Piece]
    below: list[Piece]


def divide_at_signs(layer: Layer, pieces: Sequence[Piece]) -> Divided | None:
    alone = [piece for piece in pieces if len(piece.text) == 1 and piece.text in _SIGNS]
    middle = [piece for piece in alone if 0.3 < piece.left / layer.view.width < 0.75]
    if len(middle) < 2:
        return None
    model = max(middle, key=lambda piece: sum(abs(piece.left - other.left) < 3 for other in middle[:100]))
    parts = {piece: _parts(layer, piece, model) for piece in pieces if piece.left - 3 < model.left < piece.right}
    signs = sorted((p for found in parts.values() for p in found if _is_like(p, model)), key=lambda p: p.baseline)
    signs = _run_with(model, signs)
    top, bottom = signs[0].baseline - 0.6 * model.size, signs[-1].baseline + 0.6 * model.size
    bottom = _last_beside(pieces, model, bottom)
    beside = [part for p in pieces if top < p.baseline < bottom for part in parts.get(p, [p]) if part not in signs]
    left = [piece for piece in beside if piece.left < model.left]
    right = [piece for piece in beside if piece.left >= model.left]
    # In a list of `Name : value`, every sign has text to its right.
    bare = sum(all(abs(piece.baseline - sign.baseline) > 3 for piece in right) for sign in signs)
    ends_caption = model.text == ")" and len(signs) > 1 and not left and signs[0].baseline < layer.view.height / 5
    if not ends_caption and (len(signs) < _FEWEST or 4 * bare < len(signs) or not left):
        return None
    above, below = [p for p in pieces if p.baseline <= top], [p for p in pieces if p.baseline >= bottom]
    return Divided(above, left, signs, right, below)


def _last_beside(pieces: Sequence[Piece], sign: Piece, bottom: float) -> float:
    """A long title on the right runs on below the last sign."""
    for row in rows_of(piece for piece in pieces if piece.baseline >= bottom):
        if row[0].left < sign.left or row[0].baseline > bottom + 1.8 * sign.size:
            break
        bottom = row[0].baseline + 0.6 * sign.size
    return bottom


def _is_like(piece: Piece, model: Piece) -> bool:
    return piece.text == model.text and abs(piece.left - model.left) < 0.6 * model.size


def _parts(layer: Layer, piece: Piece, model: Piece) -> list[Piece]:
    """A long name may run up to the sign: `ACME CORPORATION, )`."""
    parts = layer.divide(piece, (model.left - 2, model.right + 2)) if _SIGN.search(piece.text) else []
    return parts if len(parts) > 1 and any(_is_like(part, model) for part in parts) else [piece]


def _run_with(model: Piece, signs: Sequence[Piece]) -> list[Piece]:
    run: list[Piece] = []
    for sign in signs:
        if run and sign.baseline - run[-1].baseline > _WIDEST_STEP * model.size:
            if model in run:
                break
            run = []
        run.append(sign)
    return run
