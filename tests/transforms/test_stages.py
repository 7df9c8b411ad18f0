import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.util import assert_that, equal_to

from lexchunk import Config, Failure, chunk_text, transforms
from lexchunk.model.source import SourceDocument
from lexchunk.transforms.base import Batch

CONFIG = Config(window=2, overlap=1, min_chars=10)
TEXT = "FACTS\n\nMr. Lee sued on Jan. 3. The court\n\ndismissed the case. He appealed. We affirm."


def gives(elements, transform, expected):
    with beam.Pipeline("FnApiRunner", PipelineOptions([])) as pipeline:
        assert_that(pipeline | beam.Create(elements) | transform, equal_to(expected))


def test_one_result_for_each_document_as_the_library_gives_it():
    bad = Failure(None, None, "c", "bad_record", "doc_id and text must be str, not str and NoneType")
    expected = [chunk_text(TEXT, CONFIG, doc_id="a"), chunk_text("", CONFIG, doc_id="b"), bad]
    gives([("a", TEXT), ("b", ""), ("c", None)], transforms.ChunkDocuments(CONFIG), expected)


def test_the_stages_chain_even_across_a_shuffle():
    chain = transforms.NormalizeText(CONFIG) | transforms.StripHeaders(CONFIG) | transforms.RescueFragments(CONFIG)
    chain = chain | transforms.DetectSentences(CONFIG) | beam.Reshuffle()
    chain = chain | transforms.WindowSentences(CONFIG) | transforms.ValidateChunks(CONFIG)
    gives([("a", TEXT)], chain, [chunk_text(TEXT, CONFIG, doc_id="a")])


def test_a_fault_in_a_stage_is_that_documents_failure(monkeypatch):
    monkeypatch.setattr("lexchunk.transforms.stages.rescue_fragments", lambda document, config: 1 // 0)
    summary = beam.Map(lambda failure: (failure.doc_id, failure.reason))
    gives([("a", TEXT)], transforms.ChunkDocuments() | summary, [("a", "internal_error")])


def test_batches_are_never_pickled_between_stages():
    class Unpicklable:
        def __reduce__(self):
            raise AssertionError("a batch was pickled")

    make = beam.Map(lambda pair: Batch((SourceDocument(*pair),), context=Unpicklable())).with_output_types(Batch)
    chain = make | transforms.ChunkDocuments(CONFIG) | beam.FlatMap(lambda batch: batch.documents)
    gives([("a", TEXT)], chain, [chunk_text(TEXT, CONFIG, doc_id="a")])


def test_settings_are_checked_at_construction():
    with pytest.raises(TypeError, match=r"lexchunk\.Config"):
        transforms.ChunkDocuments({"window": 3})
    with pytest.raises(ValueError, match="llm_url"):
        transforms.ReviseSentences(Config())
