"""The `rclus.Corpus.v1` reader."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example


class ExampleReader:
    """Reads parsed Docs with their mentions and votes, which `spacy.Corpus.v1` drops."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __call__(self, nlp: Language) -> Iterator[Example]:
        docs = DocBin(store_user_data=True).from_disk(self.path)
        for predicted, reference in zip(docs.get_docs(nlp.vocab), docs.get_docs(nlp.vocab)):
            yield Example(predicted, reference)
