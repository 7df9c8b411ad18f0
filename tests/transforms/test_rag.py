"""Chunks are embedded by MiniLM and written to Qdrant, both through `apache_beam.ml.rag`."""

import json
from contextlib import closing

import apache_beam as beam
import pytest
from apache_beam.ml.inference.base import ModelHandler, RunInference
from apache_beam.ml.rag.embeddings.base import create_text_adapter
from apache_beam.ml.rag.ingestion.base import VectorDatabaseWriteTransform
from apache_beam.ml.transforms.base import EmbeddingsManager, MLTransform, _TextEmbeddingHandler
from apache_beam.options.pipeline_options import PipelineOptions

from lexchunk import Config, Failure, chunk_text
from lexchunk.transforms import ChunkDocuments, ToRagChunks
from tests.transforms.test_stages import gives

RENT = "RENT\n\nThe tenant shall pay two thousand dollars on the first day of each month. Late payments bear interest."
PETS = "ANIMALS\n\nThe tenant shall keep no dog or cat in the apartment. A guide dog is allowed with written notice."


def test_an_item_holds_the_chunk_in_plain_values():
    document = chunk_text(f"{RENT}\n\n{PETS}", Config(embed_context=True), doc_id="lease")

    def summary(item):
        columns = json.loads(json.dumps(item.metadata))
        assert columns == item.metadata
        assert None not in columns.values()
        return item.id, item.index, item.content.text, columns["text"], columns["spans"]

    expected = [
        (chunk.chunk_id, index, chunk.embed_text, chunk.text, [span._asdict() for span in chunk.spans])
        for index, chunk in enumerate(document.chunks)
    ]
    assert len(expected) == 2
    elements = [document, document.chunks[0], Failure("a.pdf", None, None, "corrupt", "damaged")]
    gives(elements, ToRagChunks() | beam.Map(summary), [*expected, expected[0]])


@pytest.mark.servers
def test_chunks_are_embedded_stored_and_found(tmp_path):
    """Beam's own Hugging Face embedder needs PyTorch, so this one runs the same model with ONNX."""
    pytest.importorskip("onnxruntime")
    qdrant = pytest.importorskip("qdrant_client")
    from apache_beam.ml.rag.ingestion.qdrant import QdrantConnectionParameters, QdrantWriteConfig

    from benchmarks.minilm import MiniLM

    class Handler(ModelHandler):
        def load_model(self):
            return MiniLM()

        def run_inference(self, batch, model, inference_args=None):
            return model.embed(batch)

    class Embeddings(EmbeddingsManager):
        def get_model_handler(self):
            return Handler()

        def get_ptransform_for_processing(self, **options):
            return RunInference(_TextEmbeddingHandler(self))

    folder, models = str(tmp_path / "qdrant"), qdrant.models
    with closing(qdrant.QdrantClient(path=folder)) as client:
        client.create_collection("chunks", {"dense": models.VectorParams(size=384, distance="Cosine")})
    leases = [
        (client, f"{RENT}\n\n{PETS}", {"client": client, "date_filed": "2024-03-05"}) for client in ("Acme", "Birch")
    ]
    with beam.Pipeline("FnApiRunner", PipelineOptions([])) as pipeline:
        embed = MLTransform(write_artifact_location=str(tmp_path / "artifacts"))
        _ = (
            pipeline
            | beam.Create(leases)
            | ChunkDocuments()
            | ToRagChunks()
            | embed.with_transform(Embeddings(type_adapter=create_text_adapter()))
            | VectorDatabaseWriteTransform(QdrantWriteConfig(QdrantConnectionParameters.local(folder), "chunks"))
        )

    of_birch = models.Filter(must=models.FieldCondition(key="metadata.client", match=models.MatchValue(value="Birch")))
    (question,) = MiniLM().embed(["May I have pets?"])
    with closing(qdrant.QdrantClient(path=folder)) as client:
        assert client.count("chunks").count == 4
        hits = client.query_points("chunks", question, using="dense", query_filter=of_birch).points
    found = [(hit.payload["doc_id"], hit.payload["date_filed"], hit.payload["section_path"]) for hit in hits]
    assert found == [("Birch", "2024-03-05", ["ANIMALS"]), ("Birch", "2024-03-05", ["RENT"])]
