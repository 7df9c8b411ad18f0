"""Stops a run that would lose too much."""

from collections.abc import Sequence
from itertools import islice

from lexchunk.errors import Refused
from lexchunk.tables.manifest import Group

from .ids import IdMatcher

MOST_DELETED = 0.2
_KEEP_BOTH = "to keep both, pass --scope-ids or name a unique field with --id-field"
_LOSSES = {
    "gone": "are gone",
    "displaced": "lose their id to another text",
    "lost_fields": "lose a field of the metadata file",
    "gutted": "lose most of their text",
}


def check_duplicates(matcher: IdMatcher) -> None:
    replaced = matcher.counts["newly_replaced"]
    if replaced > MOST_DELETED * (total := replaced + matcher.counts["shown"]):
        raise Refused(
            f"{replaced:,} of {total:,} documents would be replaced by others that have the same id and another text "
            f"({_examples(matcher, 'replaced_documents')}), so nothing was committed: {_KEEP_BOTH}; "
            "to keep only the last, pass --allow-deletes"
        )


def check_deletions(matcher: IdMatcher, before: Sequence[Group], url: str, *, same_settings: bool) -> None:
    """Other settings may rightly give fewer chunks, so a document's chunks are weighed only under the same ones."""
    counts, documents = matcher.counts.copy(), sum(group.documents for group in before)
    # Without a group's index we know only how many documents it had, and take new ones to be the same.
    unknown = max(documents - counts["were_shown"] - counts["new"], 0)
    counts.update(gone=unknown, harmed=unknown)
    chunks = counts["lost_chunks"] + counts["cut_chunks"] * same_settings
    for lost, total, what in (
        (counts["harmed"], documents, "documents"),
        (chunks, sum(group.chunks for group in before), "chunks"),
        (counts["lost_chars"], counts["chars"], "characters"),
    ):
        if lost > MOST_DELETED * total:
            causes = ", ".join(f"{counts[kind]:,} {words}" for kind, words in _LOSSES.items() if counts[kind])
            advice = "check the inputs"
            if counts["lost_fields"]:
                advice += f" and what --metadata says of {_examples(matcher, 'lost_fields')}"
            if counts["displaced"]:
                advice += f"; {_KEEP_BOTH}"
            raise Refused(
                f"this run would drop {lost:,} of the {total:,} {what} in {url}{causes and f' (documents: {causes})'}, "
                f"so nothing was committed: {advice}, or pass --allow-deletes"
            )


def _examples(matcher: IdMatcher, kind: str) -> str:
    return ", ".join(map(repr, dict.fromkeys(islice(matcher.named(kind), 5))))
