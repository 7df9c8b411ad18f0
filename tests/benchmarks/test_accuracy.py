import pytest

from benchmarks import accuracy, retrieval, scoring
from benchmarks.files import read_rows
from benchmarks.peers import OVERLAP, PEERS, SIZE, pack
from tests.benchmarks.labelled import OTHER, SEAM, write


@pytest.fixture
def data(tmp_path):
    text = f"{SEAM}\n\n{OTHER}"
    spans = [[0, 2], [3, 10], [11, 27], [28, 35], [36, 40]]
    write(
        tmp_path / "sentences/legal.jsonl.gz",
        [{"text": "1. It ran. Dr. Ames saw it. We won. Yes.", "sentences": spans}],
    )
    write(tmp_path / "cases/basic.jsonl", [{"text": "It ran. We won.", "sentences": ["It ran.", "We won."]}])
    write(tmp_path / "pages/courts_docs.jsonl.gz", [{"id": "a", "text": text}])
    probe = {"set": "courts", "doc": "a"}
    probes = [
        probe | {"kind": "seam", "text": "PAID the-rent"},
        probe | {"kind": "seam", "text": "paid no rent"},
        probe | {"kind": "paragraph", "text": "without notice. A jury"},
        probe | {"kind": "furniture", "text": "Page 2", "doc": "never chunked"},
    ]
    write(tmp_path / "pages/probes.jsonl.gz", probes)
    write(tmp_path / "retrieval/docs.jsonl.gz", [{"id": "a", "text": "rent " * 500 + "jury " * 500}])
    question = {"set": "leases", "doc": "a", "about": "The lease", "question": "Which jury?", "spans": [[4000, 5000]]}
    write(tmp_path / "retrieval/queries.jsonl.gz", [question])
    return tmp_path


def job_cutting(cut):
    return lambda inputs: accuracy.peer_job(cut, inputs)


def test_sentence_ends_are_scored_except_after_a_bare_label(data):
    figures = scoring.sentences(data, lambda text: [(0, 2), (3, 9), (11, 14), (15, 40)])
    assert figures == {"legal_precision": 1 / 2, "legal_recall": 1 / 3, "legal_f1": 2 / 5}


def test_probes_compare_letters_and_fail_for_a_missing_document(data):
    whole = job_cutting(lambda text: [(text, 0)])
    assert scoring.pages(data, whole) == {"courts_furniture": 0, "courts_paragraph": 0, "courts_seam": 0.5}


def test_retrieval_stops_at_the_budget(data):
    text = next(read_rows(data / "retrieval/docs.jsonl.gz"))["text"]
    halves = {"a": retrieval.peer_rows(lambda text: [(text[:2500], 0), (text[2500:], 2500)], text)}
    questions = read_rows(data / "retrieval/queries.jsonl.gz")
    assert retrieval.recalls(questions, halves, retrieval.bm25, together=False) == {"leases": [0.5]}


def test_the_retrieval_command_prints_both_settings(data, capsys):
    retrieval.main([str(data), "--peers"])
    rows = [line.replace("|", " ").split() for line in capsys.readouterr().out.splitlines() if "| lexchunk" in line]
    assert len(rows) == 4
    assert all(0 < float(row[-1 if "embed_text" in row[1] else -4]) <= 1 for row in rows)


def test_a_difference_has_the_standard_error_of_paired_questions():
    ours, theirs = {"a": [1, 1, 0, 1], "b": [1, 0]}, {"a": [1, 0, 0, 0], "b": [1, 0]}
    assert retrieval.difference(ours, theirs) == pytest.approx((0.25, (1 / 12) ** 0.5 / 2))


def test_the_command_prints_our_figures(data, capsys):
    accuracy.main([str(data), "--peers", "--only", "cases", "pages"])
    rows = [line.replace("|", " ").split() for line in capsys.readouterr().out.splitlines()]
    assert ["basic_passed", "1"] in rows
    assert ["courts_paragraph", "1.0000"] in rows
    assert ["courts_seam", "0.5000"] in rows


def test_a_folder_without_labels_is_a_usage_error(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        accuracy.main([str(tmp_path), "--peers"])
    assert "holds no labelled data" in capsys.readouterr().err


def test_packed_sentences_fit_and_overlap():
    chunks = list(pack([(at, at + 99) for at in range(0, 3000, 100)]))
    assert chunks == [(0, SIZE - 1), (1000, 2199), (2000, 2999)]
    assert chunks[0][1] - chunks[1][0] <= OVERLAP


@pytest.mark.parametrize("name", [name for name, peer in PEERS.items() if peer.chunker])
def test_a_peers_offsets_point_at_its_chunks(name):
    pytest.importorskip(PEERS[name].package.replace("-", "_"))
    text = " ".join(f"Witness {number} said that the rent was paid." for number in range(100))
    pieces = PEERS[name].chunker()(text)
    assert len(pieces) > 3
    assert all(text.startswith(piece.text, piece.start) and len(piece.text) <= SIZE for piece in pieces)
