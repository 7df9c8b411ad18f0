"""Transcripts of depositions, trials, hearings and oral arguments."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.families.papers import PAPERS
from lexchunk.layout.captions.titles import find_title
from lexchunk.layout.captions.zone import take_captions
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.notes.passes import take_declared_notes
from lexchunk.layout.pages.passes import FURNITURE_PASSES, MARGIN_PASSES, take_rules
from lexchunk.layout.paragraphs.passes import find_style
from lexchunk.layout.transcripts.passes import group_turns, take_word_index
from lexchunk.layout.transcripts.speakers import spoken_weight
from lexchunk.model.stages import Habits

_NUMBERED_QUESTION = re.compile(
    r"\d[ ·]+(?:q[.:· ]|the (?:court|witness):|(?:chief )?(?:m[rs]s?\.?|justice) [\w'’-]+:)"
)

TRANSCRIPT = Family(
    doc_type="transcript",
    signs=(
        Sign(6, re.compile(r"^\W*(?:\d+\W+)?(?:q[.:]|by m[rs]s?\. |the court:)"), within=40),
        Sign(4, _NUMBERED_QUESTION, times=3),
        Sign(2, "transcript of |deposition of |p r o c e e d i n g s|a p p e a r a n c e s|came on for", within=2500),
        Sign(1, "court reporter|shorthand reporter|reported by|official reporter|reporting company|stenograph"),
        Sign(-30, "we affirm|we reverse|¶1. |¶ 1 |{¶ 1}|{¶1}"),  # an opinion that quotes a long exchange
    ),
    shape=spoken_weight,
    habits=Habits(quotes_definitions=True, cites_lines=True),
    courts=Courts(PAPERS),
    passes=(
        *MARGIN_PASSES,
        take_word_index,
        *FURNITURE_PASSES,
        find_style,
        take_declared_notes,
        take_captions,
        find_title,
        take_rules,
        group_turns,
    ),
)
