import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from lexchunk.errors import UsageError
from lexchunk.storage import StorageError, open_storage, remote
from lexchunk.storage.secrets import public_url, redact


class Flaky(MemoryFileSystem):
    """Each listed fault strikes one call."""

    protocol = "flaky"
    faults = []  # noqa: RUF012

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("flaky://"))

    def _strike(self):
        if self.faults and (fault := self.faults.pop(0)):
            raise fault

    def cat_file(self, *arguments, **options):
        self._strike()
        return super().cat_file(*arguments, **options)

    def ls(self, *arguments, **options):
        self._strike()
        return super().ls(*arguments, **options)


@pytest.fixture
def storage(tmp_path, monkeypatch):
    fsspec.register_implementation("flaky", Flaky, clobber=True)
    monkeypatch.setattr(remote, "PAUSES", (0, 0))
    storage = open_storage(f"flaky:/{tmp_path}", {"flaky": {"password": "hunter2"}, "s3": {"anon": True}})
    storage.write("a/b.txt", b"0123456789" * 20_000)
    yield storage
    Flaky.faults.clear()


def test_only_this_protocols_options_are_passed(storage):
    assert storage.fs.storage_options == {"password": "hunter2"}


def test_passing_faults_are_retried_and_secrets_kept_out(storage, monkeypatch):
    Flaky.faults += [ConnectionError("reset")]
    with pytest.raises(ConnectionError):  # fsspec alone does not try again
        storage.fs.cat_file(storage.path("a/b.txt"))
    warnings = []
    monkeypatch.setattr(remote.log, "warning", lambda *parts: warnings.append(str(parts)))
    Flaky.faults += [ConnectionError("reset"), RuntimeError("hunter2 was refused")]
    assert storage.read("a/b.txt", 2, 5) == b"234"
    Flaky.faults += [TimeoutError("hunter2")] * 3
    with pytest.raises(StorageError, match=r"cannot read flaky://.*b\.txt: TimeoutError: \*\*\*"):
        storage.read("a/b.txt")
    assert len(warnings) == 4
    assert "hunter2" not in "".join(warnings)


def test_a_refusal_is_not_retried(storage):
    Flaky.faults += [PermissionError("denied")]
    with pytest.raises(StorageError, match="denied"):
        storage.read("a/b.txt")


def test_a_folder_that_cannot_be_listed_is_not_taken_for_empty(storage):
    Flaky.faults += [None, PermissionError("denied")]
    with pytest.raises(StorageError, match="cannot list"):
        list(storage.walk())


def test_a_broken_read_carries_on_where_it_was(storage, monkeypatch):
    monkeypatch.setattr(remote, "BLOCK_BYTES", 1000)

    class Broken:
        def tell(self):
            raise ConnectionError

    with storage.open("a/b.txt") as stream:
        start = stream.read(70_001)
        stream.raw._file = Broken()
        assert start + stream.read() == b"0123456789" * 20_000


def test_an_unknown_protocol_is_a_usage_error():
    with pytest.raises(UsageError, match="nonesuch"):
        open_storage("nonesuch://bucket/folder")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("sftp://ann:p@ss@host/in", "sftp://host/in"),
        ("https://host/a.pdf?sig=abc&se=1", "https://host/a.pdf"),
        ("abfs://box@account.example/in", "abfs://box@account.example/in"),
        ("s3://bucket/a?.txt", "s3://bucket/a?.txt"),
    ],
)
def test_urls_are_shown_without_credentials(url, shown):
    assert public_url(url) == shown


def test_secrets_from_the_environment_are_hidden(monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "abcd1234")
    assert redact("anon signed with abcd1234", {"token": "anon"}) == "anon signed with ***"
