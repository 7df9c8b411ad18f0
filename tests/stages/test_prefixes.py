import pytest

from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Caption, Frame
from lexchunk.stages.prefixes import Prefixes

LEASE = Caption(title="Ground Lease", parties=("Acme Inc.", "Birch LLC"))


def prefix(caption, most=1000, doc_type=None, place=((), None, None)):
    frame = Frame(SourceDocument("d", ""), caption, (), [], (), doc_type)
    return Prefixes(frame.caption, frame.doc_type, lambda text: len(text) <= most).prefix(*place).removesuffix("\n\n")


@pytest.mark.parametrize(
    ("caption", "doc_type", "identity"),
    [
        (LEASE, "contract", "Ground Lease between Acme Inc. and Birch LLC"),
        (Caption(title="Acme Privacy Policy", parties=("Acme",)), None, "Acme Privacy Policy"),
        (Caption(case_name="Ames v. Bell", title="Opinion", parties=("Ames", "Bell")), "opinion", "Ames v. Bell"),
        (Caption(case_name="Ames v. Bell", title="Motion to Dismiss"), "filing", "Ames v. Bell, Motion to Dismiss"),
        (Caption(title="An Act " * 100), "statute", ("An Act " * 17).strip()),
        (Caption(), None, ""),
    ],
)
def test_the_identity_is_short(caption, doc_type, identity):
    assert prefix(caption, doc_type=doc_type) == identity


def test_under_a_cap_the_identity_is_the_last_to_go():
    place = ("PART I", "1. Terms"), "Rent", "In this Lease:"
    identity = "Ground Lease between Acme Inc. and Birch LLC"
    assert list(dict.fromkeys(prefix(LEASE, most, place=place) for most in range(110, 0, -1))) == [
        f"{identity} › PART I › 1. Terms › Definition of Rent\nIn this Lease:",
        f"{identity} › 1. Terms › Definition of Rent\nIn this Lease:",
        f"{identity} › 1. Terms › Definition of Rent",
        f"{identity} › Definition of Rent",
        identity,
        "Ground Lease",
        "Ground",
        "",
    ]
