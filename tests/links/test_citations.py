import pytest

from lexchunk import chunk_text
from tests.links.linking import FILLER, linked

ALDER = "Alder v. Birch, 550 U. S. 544, 555, 127 S. Ct. 1955 (2007)"


def test_a_link_has_the_cited_documents_own_citation():
    cited = chunk_text(f"Neutral Citation Number: [2019] UKSC 41\n\nJUDGMENT\n\n{FILLER}")
    citing = chunk_text(f"See [2019]\nUKSC 41 at [12], and [2019] UKSC 41 again. {FILLER}")
    assert citing.chunks[0].cites == (cited.citation,) == ("[2019] UKSC 41",)
    assert not any(chunk.cites for chunk in cited.chunks)


def test_reporters_are_read_only_when_asked():
    assert linked(f"{ALDER}. {FILLER}", "citation") == []


@pytest.mark.parametrize(
    ("words", "targets"),
    [
        ("Id. at 556.", ["550 U.S. 544"]),
        ("Id. at 1960.", ["127 S. Ct. 1955"]),
        ("Ibid.", ["550 U.S. 544"]),
        ("See Alder, 550 U.S., at 560.", ["550 U.S. 544"]),
        ("See 9 F.3d 12. Alder, supra, at 560.", ["9 F.3d 12", "550 U.S. 544"]),
        ("See 9 F.3d 12 (quoting 8 F.2d 10). Id. at 14.", ["9 F.3d 12", "8 F.2d 10", "9 F.3d 12"]),
        ("See 42 U.S.C. § 1983. Id. § 1988.", ["42 U.S.C.", "42 U.S.C. § 1983", "42 U.S.C. § 1988"]),
        ("See Mont. Code Ann. §85–2–102.", ["Mont. Code Ann. § 85-2-102"]),
        ("He lied. App. 507. Id. at 560.", []),
        ("He lied. Compl. ¶ 4. Id.", []),
        ("Id. at 12. Id. at 560.", []),
        ("See 551 U.S., at 560, and Cedar, supra.", []),
    ],
)
def test_a_short_form_leads_to_its_authority_or_nowhere(words, targets):
    pytest.importorskip("eyecite")
    found = linked(f"{FILLER} {ALDER}. {FILLER} {words}", "citation", citations=True)
    assert [target for _, target in found] == ["550 U.S. 544", "127 S. Ct. 1955", *targets]
