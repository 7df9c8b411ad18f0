"""The job from one bucket folder to another, against servers on loopback."""

import base64
import gzip
import json
import time
import uuid
from contextlib import nullcontext
from types import SimpleNamespace

import fsspec
import pytest

from lexchunk import chunk_file, read_changes
from lexchunk.config import Config
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import StorageError, open_storage, remote
from tests.pipelines.servers import OFFLINE, free_port, program, serving
from tests.pipelines.support import jsonl, lexchunk, records, rows, run, tables, text_on

KEY, SECRET = OFFLINE["AWS_ACCESS_KEY_ID"], OFFLINE["AWS_SECRET_ACCESS_KEY"]
MINIO = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
STORES = ["moto", *(pytest.param(name, marks=pytest.mark.servers) for name in ("minio", "gcs", "azurite"))]
FILES = {
    "split.jsonl": jsonl(records("a", 30)) + b"{broken\n",
    "spooled.jsonl.gz": gzip.compress(jsonl(records("b", 40) + records("a", 1)), 0),
    "deep/er/é [1].txt": text_on("one").encode(),
    "deep/two.txt": text_on("two").encode(),
    ".git/config": b"hidden",
}


@pytest.fixture(scope="module", params=STORES)
def store(request, tmp_path_factory):
    """A server with the bucket `corpus`, which the tests share."""
    port, folder, environment = free_port(), tmp_path_factory.mktemp(request.param), {}
    endpoint = f"http://127.0.0.1:{port}"
    protocol, options = "s3", {"key": KEY, "secret": SECRET, "endpoint_url": endpoint}
    if request.param == "moto":
        arguments = [program("moto_server"), "-H", "127.0.0.1", "-p", port]
    elif request.param == "minio":
        arguments = [program("minio"), "server", folder, "--address", f"127.0.0.1:{port}"]
        environment = {**MINIO, "MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET}
    elif request.param == "gcs":
        arguments = [program("gcp-storage-emulator"), "start", "-H", "127.0.0.1", "--port", port, "--in-memory"]
        protocol, options = "gs", {"token": "anon", "endpoint_url": endpoint, "project": "test-project"}
    else:
        arguments = [program("azurite-blob"), "--blobHost", "127.0.0.1", "--blobPort", port, "--location", folder]
        arguments += ["--silent", "--skipApiVersionCheck", "--disableTelemetry"]
        key = base64.b64encode(SECRET.encode()).decode()
        environment = {"AZURITE_ACCOUNTS": f"tests:{key}"}
        connection = f"DefaultEndpointsProtocol=http;AccountName=tests;AccountKey={key};BlobEndpoint={endpoint}/tests"
        protocol, options = "az", {"connection_string": connection}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {**OFFLINE, "STORAGE_EMULATOR_HOST": endpoint}.items():
            patch.setenv(name, value)
        pytest.importorskip({"s3": "s3fs", "gs": "gcsfs", "az": "adlfs"}[protocol])
        with serving(arguments, port, environment):
            fs = fsspec.filesystem(protocol, **options, use_listings_cache=False)
            for patience in reversed(range(100)):
                try:
                    fs.mkdir("corpus")
                    break
                except OSError:  # MinIO listens before it is ready.
                    assert patience
                    time.sleep(0.2)
            yield SimpleNamespace(protocol=protocol, options=options, fs=fs)


@pytest.fixture
def folder(store):
    return f"corpus/{uuid.uuid4().hex}"


def test_bucket_to_bucket(store, folder, src, out, tmp_path):
    options, fs, url = store.options, store.fs, f"{store.protocol}://{folder}"
    for name, data in FILES.items():
        fs.pipe_file(f"{folder}/in/{name}", data)
        (src / name).parent.mkdir(parents=True, exist_ok=True)
        (src / name).write_bytes(data)
    fs.pipe_file(f"{folder}/inner/not-ours.txt", b"A folder whose name only begins the same way.")
    source, output = f"{url}/in", f"{url}/in/out"

    run(source, output, storage_options=options, unit_mb=0.012)
    run(src, out)
    assert repr(tables(output, storage_options=options)).replace(source, str(src)) == repr(tables(out))

    assert run(source, output, storage_options=options)["processed_documents"] == 0
    fs.pipe_file(f"{folder}/in/deep/two.txt", text_on("owt").encode())  # the same size
    assert run(source, output, storage_options=options)["processed_documents"] == 1
    changed = [row["change"] for batch in read_changes(output, 1, storage_options=options) for row in batch.to_pylist()]
    assert sorted(changed) == ["added", "removed"]
    named = json.loads(fs.cat_file(f"{folder}/in/out/manifest.json"))["files"]["chunks"]
    assert sorted(fs.find(f"{folder}/in/out/chunks")) == sorted(f"{folder}/in/out/{name}" for name in named)
    assert not fs.find(f"{folder}/in/out/_lexchunk/staging")

    assert run(f"{source}/**/*.txt", tmp_path / "globbed", storage_options=options)["documents"] == 2
    with pytest.raises(UsageError, match="did not write"):
        run(src, f"{url}/inner", storage_options=options)
    if store.protocol == "s3":
        with pytest.raises(LexchunkError, match="bucket"):
            run(src, "s3://no-such-bucket/out", storage_options=options)


@pytest.mark.parametrize("store", STORES[:1], indirect=True)
def test_workers_get_the_credentials_and_nothing_shows_them(store, folder, tmp_path):
    store.fs.pipe_file(f"{folder}/in/a.txt", text_on("costs").encode())
    config = tmp_path / "config.toml"
    config.write_text("[storage_options.s3]\n" + "".join(f'{k} = "{v}"\n' for k, v in store.options.items()))
    result = lexchunk("run", f"s3://{folder}/in", "--output", f"s3://{folder}/out", "--config", config, "-v")
    assert len(rows(f"s3://{folder}/out", "documents", storage_options=store.options)) == 1
    names = ("manifest.json", "report.json", "report.html")
    shown = [result.stdout, result.stderr, *(store.fs.cat_file(f"{folder}/out/{name}").decode() for name in names)]
    assert not any(secret in text for text in shown for secret in (KEY, SECRET))


@pytest.mark.parametrize("block", [100, 1 << 20], ids=["large", "small"])
def test_an_object_stored_with_a_content_encoding_is_read_whole(store, folder, src, out, tmp_path, monkeypatch, block):
    monkeypatch.setattr(remote, "BLOCK_BYTES", block)
    for name, data in {"a.txt": text_on(*"abcdefgh").encode(), "b.jsonl": jsonl(records("b", 40))}.items():
        (src / name).write_bytes(data)
        store_encoded(store, f"{folder}/{name}", gzip.compress(data))
    run(src, tmp_path / "local")
    run(f"{store.protocol}://{folder}", out, storage_options=store.options, unit_mb=0.002)
    assert tables(out, without=["source"]) == tables(tmp_path / "local", without=["source"])
    (document,) = chunk_file(f"{store.protocol}://{folder}/a.txt", Config(storage_options=store.options))
    assert document.text == (src / "a.txt").read_text()


def store_encoded(store, path, data):
    if store.protocol == "s3":
        store.fs.pipe_file(path, data, ContentEncoding="gzip")
    elif store.protocol == "gs":
        store.fs.pipe_file(path, data, fixed_key_metadata={"content_encoding": "gzip"})
    else:
        from azure.storage.blob import ContentSettings

        store.fs.pipe_file(path, data, content_settings=ContentSettings(content_encoding="gzip"))


def test_folder_markers_are_no_files(store, folder, out):
    store.fs.pipe_file(f"{folder}/in/cases/a.txt", text_on("costs").encode())
    store.fs.pipe_file(f"{folder}/in/empty.txt", b"")
    for marker in ("in/", "in/cases/", "in/nothing here/"):
        store_marker(store, f"{folder}/{marker}")
    storage = open_storage(f"{store.protocol}://{folder}/in", store.options)
    assert sorted(file.name for file in storage.walk()) == ["cases/a.txt", "empty.txt"]


def store_marker(store, path):
    """As the stores' consoles make a folder. The libraries' own calls would drop the slash."""
    bucket, _, key = path.partition("/")
    if store.protocol == "s3":
        store.fs.call_s3("put_object", Bucket=bucket, Key=key, Body=b"")
    elif store.protocol == "gs":
        store.fs.pipe_file(path, b"")
    else:
        fsspec.asyn.sync(store.fs.loop, store.fs.service_client.get_blob_client(bucket, key).upload_blob, b"")


@pytest.mark.parametrize("end", ["success", "failed"])
@pytest.mark.parametrize("store", STORES[-1:], indirect=True)
def test_a_copy_on_azure_is_waited_for(store, folder, monkeypatch, end):
    """Azurite copies at once, so its answers are changed to those of a slow copy."""
    from azure.storage.blob.aio import BlobClient

    real, states = BlobClient.get_blob_properties, ["pending", "pending", end]

    async def get_blob_properties(client, **options):
        properties = await real(client, **options)
        assert properties.copy.status == "success"
        properties.copy.status = states.pop(0)
        return properties

    storage = open_storage(f"az://{folder}", store.options)
    storage.write("staged", b"rows")
    monkeypatch.setattr("lexchunk.storage.azure.POLL_SECONDS", 0)
    monkeypatch.setattr(BlobClient, "get_blob_properties", get_blob_properties)
    with pytest.raises(StorageError, match="the copy failed") if end == "failed" else nullcontext():
        storage.copy([("staged", "published")])
    assert states == []
