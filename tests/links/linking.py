from operator import attrgetter

from lexchunk import Config, chunk_text
from lexchunk.rules import ChunkRow, RemovedRow, SectionRow, broken_rules

FILLER = "The parties shall act in good faith and keep a record of all that they do under it."


def links_of(document, kind):
    """Each link's words, with its target's designation or label, its target's text, or what it cites."""
    targets = {chunk.chunk_id: chunk.text for chunk in document.chunks}
    targets |= {row.section_id: " ".join(row.designation) or row.label for row in document.sections}
    tables = (ChunkRow, document.chunks), (RemovedRow, document.removed), (SectionRow, document.sections)
    rows = [[kind(*attrgetter(*kind._fields)(record)) for record in records] for kind, records in tables]
    assert not list(broken_rules(document.text, *rows))
    found = sorted({link for chunk in document.chunks for link in chunk.links if link.kind == kind}, key=lambda x: x[1])
    return [
        (" ".join(document.text[start:end].split()), targets.get(target, target)) for _, start, end, target in found
    ]


def linked(text, kind, **settings):
    return links_of(chunk_text(text, Config(**settings)), kind)
