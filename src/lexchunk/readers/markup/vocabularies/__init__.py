"""The vocabularies of markup, a publisher to a file."""

from lexchunk.readers.markup.elements import Element
from lexchunk.readers.markup.roles import Vocabulary
from lexchunk.readers.markup.vocabularies.akoma_ntoso import AKOMA_NTOSO
from lexchunk.readers.markup.vocabularies.bill import BILL
from lexchunk.readers.markup.vocabularies.canada import CANADA
from lexchunk.readers.markup.vocabularies.case_law import CASE_LAW
from lexchunk.readers.markup.vocabularies.clml import CLML
from lexchunk.readers.markup.vocabularies.eur_lex import EUR_LEX
from lexchunk.readers.markup.vocabularies.formex import FORMEX
from lexchunk.readers.markup.vocabularies.gpo import CFR, FEDERAL_REGISTER
from lexchunk.readers.markup.vocabularies.unknown import UNKNOWN
from lexchunk.readers.markup.vocabularies.uslm import USLM

_XML = (USLM, AKOMA_NTOSO, CLML, BILL, FEDERAL_REGISTER, CFR, FORMEX, CANADA)
_HTML = (EUR_LEX,)


def vocabulary_of(root: Element, *, is_xml: bool) -> Vocabulary:
    known = (each for each in (_XML if is_xml else _HTML) if each.recognises and each.recognises(root))
    return next(known, UNKNOWN if is_xml else CASE_LAW)
