"""The scorer's arithmetic and its reading of words, against plain Python."""

import numpy as np
import pytest

import lexchunk
from lexchunk.layout.scorer import wording
from lexchunk.layout.scorer.network import MOST, ONE, WEIGHT_ONE, Neighbours, Network
from tests.samples import FILE, PLAN
from tests.training.test_train import paths


@pytest.mark.parametrize("text", ["a", "ab", "1", ".", "§", "(a)"])
def test_the_shortest_texts_are_chunked(text):
    assert [chunk.text for chunk in lexchunk.chunk_text(text).chunks] == [text]


@pytest.mark.parametrize(
    ("opening", "path"), [("", ()), ("4. Benefits. ", ("4. Benefits",)), ("# Plan\n\n", ("Plan",))]
)
def test_a_record_of_one_paragraph_has_only_the_heading_that_it_shows(opening, path):
    (chunk,) = lexchunk.chunk_text(f"{opening}{PLAN} {FILE}").chunks
    assert (chunk.section_path, chunk.text) == (path, f"{PLAN} {FILE}")


def test_a_short_sentence_in_the_bodys_type_is_no_heading():
    assert set(paths(lexchunk.Config())) == {()}


def test_a_text_is_read_alike_whatever_is_read_with_it():
    texts = ["The tenant shall pay. It is due in", "", "12 Notices", "RENT"]
    words, (_, together) = wording.read_wordings(["Fees and costs"], texts)
    for at, text in enumerate(texts):
        own_words, (alone,) = wording.read_wordings([text])
        assert words[together.low[at] : together.high[at]].tolist() == own_words.tolist()
        for name in ("counts", "classes", "first", "capitalised", "uncapitalised", "sentences", "last_class", "key"):
            assert getattr(together, name)[..., at].tolist() == getattr(alone, name)[..., 0].tolist()
    assert together.word_count.tolist() == [8, 0, 2, 1]
    assert together.sentences.tolist() == [1, 0, 0, 0]
    assert together.classes[wording.VERB].tolist() == [2, 0, 0, 0]
    assert together.last_class.tolist() == [wording.SMALL, 0, 0, 0]


def test_training_and_scoring_see_the_same_words():
    groups = Neighbours(np.array([2, 0, 1, 1]), np.array([0, 2, 0, 3]), np.array([1, 2, 3, 4]))
    assert [each.tolist() for each in groups.members()] == [[2, 2, 0, 1, 1], [0, 2, 2, 2, 3]]
    assert groups.means(np.array([[-9], [4], [3]], np.int8)).tolist() == [[3], [0], [-1], [4]]


@pytest.mark.parametrize("rows", [1, 16, 101])
def test_the_network_gives_what_whole_numbers_do(rows):
    chance = np.random.default_rng(rows)
    shapes = {"in": (284, 112), "in+": 112, "out": (112, 10), "out+": 10, "words": (4, 2)}
    weights = {name: chance.integers(-300, 300, shape) for name, shape in shapes.items()}
    inputs = chance.integers(-2 * ONE, 3 * ONE, (rows, 284))

    def layer(name, values):
        return (values @ weights[name] + weights[f"{name}+"] * ONE + WEIGHT_ONE // 2) // WEIGHT_ONE

    network = Network({f"roles.{name}": value for name, value in weights.items()}, "roles")
    wanted = layer("out", layer("in", inputs).clip(0, MOST))
    assert network.logits(np.asfortranarray(inputs, np.float32)).tolist() == wanted.tolist()
