import shutil
from collections import Counter

import pytest

from benchmarks import unseen
from benchmarks.labels import Verdict
from benchmarks.parsers import PARSERS
from benchmarks.peers import Piece
from lexchunk.errors import UsageError
from lexchunk.families.guess import WEIGHTS
from lexchunk.layout.scorer.network import SHIPPED
from tests.benchmarks.labelled import LEASE, OTHER, SEAM, table_rows, write_set
from tests.readers.pdf.building import block, pdf


@pytest.fixture
def command(tmp_path):
    probes = [("pinpoint", SEAM, ["1"]), ("pinpoint", OTHER, ["7"])]
    write_set(tmp_path / "assorted", "lease.txt", LEASE.encode(), probes, "en-contract", fold=3)
    shutil.copyfile(WEIGHTS, tmp_path / "doc_types-3.npz")
    return [str(tmp_path), "--weights", str(tmp_path), "--peers"]


def test_a_document_is_scored_with_the_weights_of_its_fold(command, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        unseen.main(command)
    assert "3.npz is missing" in capsys.readouterr().err
    (tmp_path / "3.npz").write_bytes(b"no weights")
    with pytest.raises(UsageError, match=r"3\.npz"):
        unseen.main(command)
    shutil.copyfile(SHIPPED, tmp_path / "3.npz")
    unseen.main(command)
    assert ["pinpoint", "2", "0.5000", "0.5000"] in table_rows(capsys.readouterr().out)


def test_markdown_headings_nest_by_level():
    markdown = "one\n# Lease\n### Rent\nt<u>w</u>o\n## Term\nthree\n## Notices\n"
    document = unseen.from_markdown(markdown, lambda text: [Piece(word, 0) for word in text.split()[-1:]])
    paths = [chunk.section_path for chunk in document.chunks]
    assert (document.title, paths) == ("Lease", [(), ("Lease", "Rent"), ("Lease", "Term")])


def test_a_false_ancestor_leaves_the_nearest_heading_right():
    document = unseen.from_markdown(f"# Lease\n# Draft\n## Rent\n{SEAM}", lambda text: [Piece(text, 0)])
    want = {"path": [{"text": "Rent", "run_in": False}], "title": None, "openings": []}
    tally = unseen.compared_tally(document, [{"kind": "path", "text": SEAM, "want": want}])
    assert tally == {("path", Verdict.WRONG): 1, ("nearest heading", Verdict.RIGHT): 1}


def test_wrong_paths_are_counted_in_the_least_sure_fifth():
    documents = [
        (confidence, Counter({("path", Verdict.WRONG): wrong}))
        for wrong, confidence in enumerate([0.9, 0.8, 0.1, 0.7, 0.6])
    ]
    assert unseen.wrong_in_least_sure_fifth(documents) == "2 of 10 wrong paths"


@pytest.mark.parametrize("name", PARSERS)
def test_a_peer_reads_every_page(tmp_path, name):
    pytest.importorskip(name.replace("-", "_"))
    (tmp_path / "a.pdf").write_bytes(pdf(block(SEAM, y=500), block(OTHER, y=500)))
    text = " ".join(PARSERS[name]()(tmp_path / "a.pdf").split())
    assert "The tenant paid the rent" in text
    assert "A jury heard the evidence" in text
