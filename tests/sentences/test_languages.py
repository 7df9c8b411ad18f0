import pytest

from lexchunk import SentenceBoundaryDetector, chunk_text

TEXTS = {
    "de": "Die 4. Zivilkammer hat die Klage am 12. März 2024 gem. § 5 Abs. 2 Ziff. 3 abgewiesen, vgl. BGBl. I S. 42.|"
    "Das gilt z. B. auch nach Absatz 2.|Mieter haben die Kosten bzw. Gebühren zu tragen.",
    "fr": "Selon l’art. 12 al. 2, MM. Roux et Petit ont signé le 3 sept. 2021 le bail tel qu’il est.|"
    "Voir Cass. Civ. 3e, 12 janv. 2020, p. 4.|Le juge a rejeté la demande.",
    "es": "Según el art. 12 y la pág. 4, la Sra. Ruiz y D. Juan Gil firmaron el contrato junto al mar.|"
    "Artículo 5. Duración del contrato y de sus prórrogas.|El plazo es de un año.",
    "pt": "Conforme o art. 5º, inc. II, e as fls. 12, a Dra. Silva assinou o contrato de locação.|"
    "O Exmo. Sr. Juiz não julgou o pedido procedente.",
    "it": "Ai sensi dell’art. 3, cpv. 2, del d.lgs. 231 del 5 ago. 2001, l’avv. Rossi ha proposto ricorso.|"
    "Si veda Cass. Sez. Lavoro n. 12 del 2020.|Il ricorso è respinto.",
    "nl": "Volgens art. 7 jo. 12 heeft mr. Jansen de overeenkomst op 3 okt. 2021 opgezegd, o.a. Wegens wanbetaling.|"
    "De rechtbank wijst de vordering af.",
}


@pytest.mark.parametrize("language", TEXTS)
def test_no_sentence_ends_at_an_ordinal_or_an_abbreviation(language):
    sentences = TEXTS[language].split("|")
    text = " ".join(sentences)
    assert [text[b.start : b.end] for b in SentenceBoundaryDetector().get_boundaries(text)] == sentences
    document = chunk_text(text)
    assert (document.language, document.chunks[-1].sentence_end + 1) == (language, len(sentences))


@pytest.mark.parametrize(
    ("text", "wanted"), [("12 34", None), ("The mot\x00ion is denied \ud800 in all of its parts.", "en")]
)
def test_the_language_is_right_or_null(text, wanted):
    assert chunk_text(text).language == wanted
