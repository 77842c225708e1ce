"""The sections of speed.py. Each module's `measure_tables` takes a `Job` and yields tables."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from spacy_rclus.corpus import read_records

if TYPE_CHECKING:
    from spacy.language import Language

BASE, RULES, NORMALIZING_RULES = "The base pipeline", "Rules", "Rules with rclus_normalizer"
NUMPY_BASE = "The base pipeline on NumPy's BLAS"
"""Every pipeline with `rclus_normalizer` runs its base components so."""
DEBERTA = "One pass of DeBERTa-v3-base"
REPOSITORY = Path(__file__).resolve().parents[2]


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]
    figures: Mapping[str, float] = {}
    """The values that `targets.py` compares with their targets."""


class Job(NamedTuple):
    articles: Path
    pipelines: dict[str, str]
    """From each trained pipeline's name in the tables to what `spacy.load` takes."""
    scale: float
    has_baseline: bool
    clock: Callable[[], float]
    """Times the throughputs."""
    release_build_minutes: float

    def load_pipeline(self, name: str) -> Language:
        import spacy

        from spacy_rclus.pipeline.blas import use_numpy_blas

        nlp = spacy.load(self.pipelines.get(name, "en_core_web_md"))
        if name == NUMPY_BASE:
            use_numpy_blas(component for _, component in nlp.pipeline)
        if name in (RULES, NORMALIZING_RULES):
            nlp.add_pipe("rclus_triples")
            nlp.add_pipe("rclus_pattern_labeler")
        if name == NORMALIZING_RULES:
            nlp.add_pipe("rclus_normalizer", first=True)
            nlp.add_pipe("rclus_restorer", after="ner")
        return nlp

    def sample_texts(self, character_count: int, paragraph_count: int | None = None) -> list[str]:
        """Return evenly spaced articles, the last one truncated, with `character_count * scale` characters.

        With `paragraph_count`, each article is cut after that many paragraphs.
        """
        articles = [record["text"] for record in read_records(self.articles)]
        if paragraph_count:
            articles = ["".join(re.findall(r".+\n*", article)[:paragraph_count]) for article in articles]
        remaining, total = int(character_count * self.scale), sum(map(len, articles))
        if total < remaining:
            raise SystemExit(f"{self.articles} has {total:,} characters, not {remaining:,}. Lower --scale.")
        step = max(total // remaining // 2, 1)
        texts = []
        for article in (article for first in range(step) for article in articles[first::step]):
            if remaining > 0:
                texts.append(article[:remaining])
                remaining -= len(article)
        return texts


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)
