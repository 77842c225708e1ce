"""The candidate table and label matrix of a project, as the stages after `label` read them."""

from functools import cached_property
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.vocab import Vocab

from ..data.table import CandidateTable
from ..errors import RclusError, suggest_choice
from ..extraction.pipelines import load_pipeline
from ..files import write_atomically
from ..label_model.matrix import LabelMatrix, get_source
from ..label_model.model import PRIOR, LabelModel
from ..labeling.gold import GOLD
from ..labeling.stored_votes import RULE_SOURCES
from ..models.rehession.model import Inputs
from ..pipeline.extractor import Extractor
from ..pipeline.rehession import ReHession
from .candidates import load_table, read_candidate_shards
from .project import Project

MATRIX_PATH = Path("corpus/labelled/matrix.npz")
SOURCES = frozenset({*RULE_SOURCES, "kb", "entailment", "estimate", "review", GOLD})
"""The sources of the built-in labeling functions."""


def load_corpus_table(project: Project) -> CandidateTable:
    table = load_table(read_candidate_shards(project), project.relations, spacy.blank(project.language).vocab)
    if not len(table):
        raise RclusError(
            f"No sentence of {project.corpus} has two mentions with a relation's types. Run `rclus check`."
        )
    return table


class TrainingCorpus:
    """All of the workflow's arrays share the rows of `table`."""

    def __init__(self, project: Project) -> None:
        if project.gpu >= 0:
            spacy.require_gpu(project.gpu)
        self.project, self.schema, self.table = project, project.relations, load_corpus_table(project)

    @cached_property
    def matrix(self) -> LabelMatrix:
        """The votes of the `label` stage."""
        matrix = self.load_matrix(MATRIX_PATH)
        preset, known = self.project.preset, SOURCES | {*matrix.functions, "review:path", "review:mention"}
        for key, names in (
            ("training.without", preset.training.without),
            ("label_model.weights", preset.label_model.weights),
        ):
            for name in names:
                source, _, label = name.partition(":")
                if name not in known and not (source in SOURCES and label in self.schema.labels):
                    choices = suggest_choice(name, {*known, *map(get_source, known)} - {PRIOR})
                    raise RclusError(
                        f'The preset\'s {key} names "{name}", which is no labeling function. {choices}'
                    )
        return matrix

    @cached_property
    def label_model(self) -> LabelModel:
        settings = self.project.preset.label_model
        return LabelModel.load_fitted(settings.held_out).with_weights(settings.weights)

    def load_matrix(self, path: str | Path) -> LabelMatrix:
        return LabelMatrix.load(self.project.root / path, self.table.fingerprint)

    def save_matrix(self, matrix: LabelMatrix, path: str | Path) -> None:
        with write_atomically(self.project.root / path) as temporary_path:
            matrix.save(temporary_path, self.table.fingerprint)

    def create_component[T: Extractor](
        self, factory: str, cls: type[T], **config: object
    ) -> tuple[Language, T]:
        """Return a blank pipeline and its one component, which has the project's schema."""
        nlp = spacy.blank(self.project.language)
        component = nlp.add_pipe(factory, config=config)
        assert isinstance(component, cls)
        component.schema = self.schema
        return nlp, component

    def create_rehession(self) -> tuple[Language, ReHession, Inputs]:
        """Return an untrained extractor with features from this corpus, its pipeline, and its inputs."""
        preset = self.project.preset
        settings = preset.rehession.model_dump()
        nlp, extractor = self.create_component("rclus_rehession", ReHession, model={"settings": settings})
        extractor.label_model = self.label_model
        extractor.prepare_model(self.table, self._base_vocab, preset.seed)
        return nlp, extractor, extractor.build_inputs(self.table)

    @cached_property
    def _base_vocab(self) -> Vocab:
        return load_pipeline(self.project.base).vocab
