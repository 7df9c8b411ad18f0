from datetime import date

import apache_beam as beam
import pytest
from apache_beam.io.filesystem import FileMetadata
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.util import assert_that, equal_to

from lexchunk import Config, Failure, chunk_file, chunk_text, transforms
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


def test_a_third_item_is_the_documents_metadata():
    def summary(result):
        if isinstance(result, Failure):
            return result.doc_id, result.message
        return result.doc_id, {(chunk.court, str(chunk.date_filed), chunk.metadata) for chunk in result.chunks}

    elements = [
        ("a", TEXT, {"court": "Tax Court", "date_filed": date(2024, 3, 5), "client": "Acme", "seen": date(2025, 1, 2)}),
        ("b", TEXT, None),
        ("c", TEXT, "Acme"),
        ("d", TEXT, {"date_filed": "soon"}),
    ]
    expected = [
        ("a", {("Tax Court", "2024-03-05", '{"client": "Acme", "seen": "2025-01-02"}')}),
        ("b", {(None, "None", None)}),
        ("c", "metadata must be a dict, not str"),
        ("d", "date_filed is 'soon': write one full date, as YYYY-MM-DD"),
    ]
    gives(elements, transforms.ChunkDocuments(CONFIG) | beam.Map(summary), expected)


def test_a_metadata_file_applies_to_texts_and_to_files(tmp_path):
    (tmp_path / "fields.csv").write_text("doc_id,court\na.txt,Tax Court\n")
    config, court = Config(metadata=str(tmp_path / "fields.csv")), lambda document: document.court
    gives([("a.txt", TEXT), ("b.txt", TEXT)], transforms.ChunkDocuments(config) | beam.Map(court), ["Tax Court", None])
    gives([("a.txt", TEXT.encode())], transforms.ChunkFiles(config) | beam.Map(court), ["Tax Court"])


def test_files_give_what_the_library_gives(tmp_path):
    for name in ("a.txt", "b.html"):
        (tmp_path / name).write_text(f"<p>{TEXT}</p>" if name == "b.html" else TEXT)
    a, b, missing = tmp_path / "a.txt", tmp_path / "b.html", tmp_path / "missing.pdf"
    elements = [str(a), b, FileMetadata(str(b), 1), ("x/a.txt", a), ("c.txt", TEXT.encode()), missing]
    expected = [result for file in (a, b, b) for result in chunk_file(file, CONFIG)]
    expected += [*chunk_file(a, CONFIG, name="x/a.txt"), *chunk_file(TEXT.encode(), CONFIG, name="c.txt")]
    expected += [Failure(str(missing), None, None, "unreadable", f"cannot read the file ({missing} is not a file)")]
    gives(elements, transforms.ChunkFiles(CONFIG), expected)


@pytest.mark.parametrize(
    ("transform", "element", "message"),
    [
        (transforms.ChunkDocuments, "brief.pdf", r"takes \(doc_id, text\) pairs.*ChunkFiles.*this str: 'brief.pdf'"),
        (transforms.ChunkDocuments, {"id": "a"}, "this dict: {'id': 'a'}"),
        (transforms.ChunkFiles, ("a", TEXT), r"ChunkFiles takes paths.*ChunkDocuments.*this tuple: \('a', 'FACTS"),
        (transforms.StripHeaders, ("a", TEXT), "StripHeaders takes the output of NormalizeText, but got this tuple"),
        (transforms.ToRagChunks, 7, "ToRagChunks takes the output of ChunkDocuments.*this int: 7"),
    ],
)
def test_a_wrong_element_is_named(transform, element, message):
    with pytest.raises(Exception, match=message):
        gives([element], transform(), [])


def test_results_are_counted():
    pipeline = beam.Pipeline("FnApiRunner", PipelineOptions([]))
    _ = pipeline | beam.Create([("a", TEXT), ("b", None)]) | transforms.ChunkDocuments(CONFIG)
    counters = pipeline.run().metrics().query(beam.metrics.MetricsFilter().with_namespace("lexchunk"))["counters"]
    found = {counter.key.metric.name: counter.committed for counter in counters}
    assert (found["documents"], found["chunks"], found["errors"]) == (1, chunk_text(TEXT, CONFIG).chunk_count, 1)
