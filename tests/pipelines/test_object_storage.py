"""The job from one bucket folder to another, against servers on loopback."""

import gzip
import json
import time

import fsspec
import pytest

from lexchunk import read_changes
from lexchunk.errors import LexchunkError, UsageError
from tests.pipelines.servers import free_port, program, serving
from tests.pipelines.support import jsonl, lexchunk, records, rows, run, tables, text_on

KEY, SECRET = "dummy-key-1234", "dummy-secret-5678"
OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET,
    "GCSFS_NO_TELEMETRY": "1",
    "NO_GCE_CHECK": "true",
    "GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT": "false",
}
MINIO = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
FILES = {
    "split.jsonl": jsonl(records("a", 30)) + b"{broken\n",
    "spooled.jsonl.gz": gzip.compress(jsonl(records("b", 40) + records("a", 1)), 0),
    "deep/er/é [1].txt": text_on("one").encode(),
    "deep/two.txt": text_on("two").encode(),
    ".git/config": b"hidden",
}


@pytest.fixture(
    params=["moto", pytest.param("minio", marks=pytest.mark.servers), pytest.param("gcs", marks=pytest.mark.servers)]
)
def bucket(request, tmp_path, monkeypatch):
    """The protocol, the options, and a file system on which the bucket `corpus` exists."""
    port, environment = free_port(), {}
    endpoint = f"http://127.0.0.1:{port}"
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)
    protocol, options = "s3", {"key": KEY, "secret": SECRET, "endpoint_url": endpoint}
    if request.param == "moto":
        arguments = [program("moto_server"), "-H", "127.0.0.1", "-p", port]
    elif request.param == "minio":
        arguments = [program("minio"), "server", tmp_path / "minio", "--address", f"127.0.0.1:{port}"]
        environment = {**MINIO, "MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET}
    else:
        arguments = [program("gcp-storage-emulator"), "start", "-H", "127.0.0.1", "--port", port, "--in-memory"]
        arguments += ["--default-bucket", "corpus"]
        protocol, options = "gs", {"token": "anon", "endpoint_url": endpoint, "project": "test-project"}
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", endpoint)
    pytest.importorskip("s3fs" if protocol == "s3" else "gcsfs")
    with serving(arguments, port, environment):
        fs = fsspec.filesystem(protocol, **options, use_listings_cache=False)
        for patience in reversed(range(100 if protocol == "s3" else 0)):
            try:
                fs.mkdir("corpus")
                break
            except OSError:  # MinIO listens before it is ready
                assert patience
                time.sleep(0.2)
        yield protocol, options, fs


def test_bucket_to_bucket(bucket, src, out, tmp_path):
    protocol, options, fs = bucket
    for name, data in FILES.items():
        fs.pipe_file(f"corpus/in/{name}", data)
        (src / name).parent.mkdir(parents=True, exist_ok=True)
        (src / name).write_bytes(data)
    fs.pipe_file("corpus/inner/not-ours.txt", b"A folder whose name only begins the same way.")
    source, output, config = f"{protocol}://corpus/in", f"{protocol}://corpus/in/out", tmp_path / "config.toml"
    config.write_text(f"[storage_options.{protocol}]\n" + "".join(f'{k} = "{v}"\n' for k, v in options.items()))

    result = lexchunk("run", source, "--output", output, "--config", config, "--unit-mb", 0.012, "--workers", 1, "-v")
    run(src, out)
    assert tables(output, without=["source"], storage_options=options) == tables(out, without=["source"])
    assert {row["source"] for row in rows(output, "errors", storage_options=options)} == {f"{source}/split.jsonl"}
    written = [
        fs.cat_file(f"corpus/in/out/{name}").decode() for name in ("manifest.json", "report.json", "report.html")
    ]
    assert not any(secret in text for text in [*written, result.stdout, result.stderr] for secret in (KEY, SECRET))

    assert run(source, output, storage_options=options)["processed_documents"] == 0
    fs.pipe_file("corpus/in/deep/two.txt", text_on("owt").encode())  # the same size
    assert run(source, output, storage_options=options)["processed_documents"] == 1
    changed = [row["change"] for batch in read_changes(output, 1, storage_options=options) for row in batch.to_pylist()]
    assert sorted(changed) == ["added", "removed"]
    named = json.loads(fs.cat_file("corpus/in/out/manifest.json"))["files"]["chunks"]
    assert sorted(fs.find("corpus/in/out/chunks")) == sorted(f"corpus/in/out/{name}" for name in named)
    assert not fs.find("corpus/in/out/_lexchunk/staging")

    assert run(f"{source}/**/*.txt", tmp_path / "globbed", storage_options=options)["documents"] == 2
    with pytest.raises(UsageError, match="did not write"):
        run(src, f"{protocol}://corpus/inner", storage_options=options)
    if protocol == "s3":
        with pytest.raises(LexchunkError, match="bucket"):
            run(src, "s3://no-such-bucket/out", storage_options=options)
