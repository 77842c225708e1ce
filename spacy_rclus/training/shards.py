"""The directories of numbered files through which the stages pass a corpus."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..files import write_atomically


def write_shards(
    shards: Iterable[Mapping[str, bytes]], directory: Path, files: Mapping[str, bytes] = {}
) -> None:
    """Each shard maps a suffix to the content of its file. `files` are further files, by name."""
    with write_atomically(directory) as temporary_directory:
        temporary_directory.mkdir()
        for index, shard in enumerate(shards):
            for suffix, content in shard.items():
                (temporary_directory / f"{index:06}{suffix}").write_bytes(content)
        for name, content in files.items():
            (temporary_directory / name).write_bytes(content)


def read_shards(directory: Path, suffix: str = ".spacy") -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(directory.glob(f"*{suffix}")))


def serialize_docs(docs: Iterable[Doc]) -> bytes:
    return DocBin(docs=docs, store_user_data=True).to_bytes()


def deserialize_docs(content: bytes, vocab: Vocab) -> Iterator[Doc]:
    return DocBin(store_user_data=True).from_bytes(content).get_docs(vocab)
