"""Training, on a few invented documents: the weights that it writes are used, and teach what the labels say."""

import json
import shutil

import numpy as np
import pytest

from lexchunk import Config, LexchunkError, chunk_file, chunk_text
from lexchunk.layout.scorer.network import SHIPPED, Network, load_model
from tests.readers.pdf.building import line, pdf
from tests.samples import FILE, PLAN, REVIEW
from training import train
from training.labels import read_records

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler's pdftotext")
TOPICS = ("storage", "carriage", "weighing", "sampling", "payment", "notices", "disputes")


def paper(topics):
    """This firm's headings are whole sentences in the body's type, which nothing but labels could teach."""
    lines, labels = [], []
    for at, topic in enumerate(topics):
        y = 700 - 110 * at
        lines += [
            line(f"We now turn to {topic}.", y),
            *(line(text, y - 30 - 14 * n) for n, text in enumerate((PLAN, FILE, REVIEW))),
        ]
        labels.append([1, 72, 792 - y - 10, 200, 792 - y + 2, "heading", 1])
    return pdf(lines), labels


def paths(config):
    (document,) = chunk_file(paper(("pallets", "keys", "fuel"))[0], config, name="new.pdf")
    return [chunk.section_path for chunk in document.chunks]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, records = tmp_path_factory.mktemp("papers"), []
    for number in range(4):
        data, labels = paper(TOPICS[number : number + 3])
        (folder / f"{number}.pdf").write_bytes(data)
        records.append({"file": f"{number}.pdf", "pdf": f"{number}.pdf", "pages": 1, "lines": labels})
    (folder / "labels.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))

    def run(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(train.PLANS, "roles", train.PLANS["roles"]._replace(batch=40))
            train.main([str(folder), "--labels", str(folder / "labels.jsonl"), "--output", str(folder / name)])
        return folder / name

    return run


@needs_poppler
def test_a_firms_labels_teach_its_headings_and_training_is_seeded(trained):
    weights = trained("first.npz")
    assert paths(Config(weights=str(weights))) == [
        (f"We now turn to {topic}.",) for topic in ("pallets", "keys", "fuel")
    ]
    assert paths(Config()) != paths(Config(weights=str(weights)))
    with np.load(weights) as first, np.load(trained("second.npz")) as second:
        assert all(np.array_equal(first[name], second[name]) for name in first)


def test_missing_documents_are_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        train.main([str(tmp_path), "--output", str(tmp_path / "weights.npz")])
    assert read_records(train.LABELS)[0].file in capsys.readouterr().err


@pytest.mark.parametrize("content", [None, b"", b"no weights", "old"])
def test_a_bad_file_of_weights_is_named(tmp_path, content):
    path = tmp_path / "weights.npz"
    if content == "old":
        np.savez(path, format=0)
    elif content is not None:
        path.write_bytes(content)
    with pytest.raises(LexchunkError, match=r"weights\.npz"):
        chunk_text(PLAN, Config(weights=str(path)))


def test_the_shipped_weights_are_small_and_their_sums_exact():
    """Below 2**24 a float holds every whole number, so no processor or order of adding can change a result."""
    assert SHIPPED.stat().st_size < 5_000_000
    with np.load(SHIPPED) as weights:
        layers = [weights[name].astype(int) for name in weights if weights[name].ndim == 2 and "words" not in name]
        inputs = np.random.default_rng(0).integers(-127, 128, (100, len(weights["nesting.in"]))).astype(np.float32)
    assert max(255 * np.abs(layer).sum(axis=0).max() for layer in layers) < 1 << 23
    network: Network = load_model(None).nesting
    assert np.array_equal(network.logits(inputs), np.vstack([network.logits(row[None]) for row in inputs]))
