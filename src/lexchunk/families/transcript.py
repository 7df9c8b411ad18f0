"""Transcripts of depositions, trials, hearings and oral arguments."""

from lexchunk.families.family import Family
from lexchunk.families.papers import PAPERS
from lexchunk.layout.captions.fields import take_fields
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.pages.passes import FURNITURE_PASSES, MARGIN_PASSES, take_rules
from lexchunk.layout.transcripts.passes import group_turns, take_word_index
from lexchunk.layout.transcripts.speakers import spoken_weight
from lexchunk.model.stages import Habits

TRANSCRIPT = Family(
    name="transcript",
    doc_type="transcript",
    shape=spoken_weight,
    habits=Habits(quotes_definitions=True, cites_lines=True),
    courts=Courts(PAPERS),
    passes=(
        *MARGIN_PASSES,
        take_word_index,
        *FURNITURE_PASSES,
        take_fields,
        take_rules,
        group_turns,
    ),
)
