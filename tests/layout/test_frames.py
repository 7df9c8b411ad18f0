"""Notices that plain text sets in a frame of characters."""

import textwrap

import pytest

from lexchunk import chunk_text
from tests.samples import FILE, PLAN, REVIEW, wrap


def framed(text, side, has_edges, width=72):
    inner = width - 2 * len(side) - 2
    lines = [f"{side} {line:{inner}} {side}" for line in ["", *textwrap.wrap(text, inner), ""]]
    return "\n".join([side[0] * width, *lines, side[0] * width] if has_edges else lines)


@pytest.mark.parametrize(("side", "has_edges"), [("*", True), ("**", False), ("#", True)])
def test_a_frame_is_removed_and_its_sentences_are_whole(side, has_edges):
    document = chunk_text("\n\n".join([wrap(PLAN), framed(f"{FILE} {REVIEW}", side, has_edges), wrap(PLAN)]))
    assert [chunk.text for chunk in document.chunks] == [PLAN, f"{FILE} {REVIEW}", PLAN]
    assert {removal.reason for removal in document.removed} == {"rule"}


def test_stars_that_stand_for_redacted_words_stay():
    stars = "*" * 40
    document = chunk_text(f"{PLAN}\n\nThe price is\n{stars}\n{stars}\n{stars}\nfor each ton.\n\n{FILE}")
    assert not document.removed
