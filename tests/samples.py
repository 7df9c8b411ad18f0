"""Sentences to build test documents from, and short ways to look at the result."""

from textwrap import fill

from hypothesis import strategies as st

from lexchunk import Config, chunk_text

PLAN = "The plan pays benefits to any employee who cannot work for at least twenty-six weeks in a row."
FILE = "The administrator reviewed the medical file twice and denied the claim on both occasions."
REVIEW = "We review that decision afresh because the plan grants the administrator no discretion at all."

CHARACTERS = st.characters(exclude_categories=["Cs"])
"""Those of `st.text()`, which takes seconds to list them its own way."""


def chunks(text, **settings):
    return chunk_text(text, Config(**settings)).chunks


def texts(text, **settings):
    return [chunk.text for chunk in chunks(text, **settings)]


def removed(text, **settings):
    return [(removal.reason, removal.text) for removal in chunk_text(text, Config(**settings)).removed]


def wrap(text, indent=0, first=5, spacing=0, width=66):
    """A paragraph as a typewriter would set it."""
    lines = fill(text, width, initial_indent=" " * first, subsequent_indent=" " * indent, break_on_hyphens=False)
    return lines.replace("\n", "\n" * (spacing + 1))
