"""The `label` stage: every labeling function except the NLI model and the clusterer votes on the table."""

from collections.abc import Iterator
from functools import partial

import spacy
from spacy.util import import_file
from tqdm import tqdm

from ..corpus import read_facts
from ..data.document import AnalyzedDoc
from ..data.types import Vote
from ..errors import RclusError, suggest_choice
from ..extraction.parallel import map_batches
from ..files import write_atomically
from ..label_model.matrix import LabelMatrix
from ..labeling.base import LabelingFunction, collect_votes
from ..labeling.functions import apply_registered_function, list_registered_functions
from ..labeling.gold import GOLD, vote_gold
from ..labeling.kb import KnowledgeBase
from ..labeling.patterns import Patterns
from ..labeling.structure import label_inverse, label_modality, label_structure
from ..review.votes import DecisionVotes
from ..text.lexicon import get_lexicon
from .candidates import Shard, load_table, read_candidate_shards, store_candidates
from .corpus import MATRIX_PATH, SOURCES, load_corpus_table
from .parsing import GOLD_KEY
from .project import Project


def label_corpus(project: Project) -> None:
    store_candidates(project)
    fingerprint, shards = load_corpus_table(project).fingerprint, read_candidate_shards(project)
    worker = partial(LabelingWorker, project)
    matrices = map_batches(worker, shards, n_process=None if project.ray else 1, ray_address=project.ray)
    progress = tqdm(matrices, desc="Labeling", total=len(shards), disable=None)
    matrix = LabelMatrix.concatenate(list(progress), stack_rows=True)
    with write_atomically((project.root / MATRIX_PATH).parent) as temporary_directory:
        temporary_directory.mkdir()
        matrix.save(temporary_directory / MATRIX_PATH.name, fingerprint)


class LabelingWorker:
    """Converts a shard of the candidate table to its label matrix."""

    def __init__(self, project: Project) -> None:
        self.project, self.vocab = project, spacy.blank(project.language).vocab
        schema, lexicon = project.relations, get_lexicon(project.language)
        self.matchers: list[LabelingFunction] = [Patterns(schema, lexicon)]
        """The functions that the inverse function complements."""
        if project.kb:
            self.matchers.append(KnowledgeBase(read_facts(project.kb, schema.labels), schema, lexicon))
        self.functions: list[LabelingFunction] = [
            label_structure,
            label_modality,
            partial(collect_votes, vote=self._vote_gold, overrides=[GOLD]),
        ]
        if project.decisions:
            self.functions.append(DecisionVotes(project.decisions))
        self.functions += [partial(apply_registered_function, name) for name in _import_functions(project)]

    def _vote_gold(self, document: AnalyzedDoc) -> Iterator[Vote]:
        if gold := document.parse.doc.user_data.get(GOLD_KEY):
            schema = self.project.relations
            for label in {relation["label"] for relation in gold["relations"]} - set(schema.labels):
                raise RclusError(
                    f'{self.project.gold}: the relation "{label}" is not in the schema. '
                    f"{suggest_choice(label, schema.labels)}"
                )
            yield from vote_gold(document, schema, gold["relations"], gold["scope"])

    def __call__(self, shard: Shard) -> LabelMatrix:
        table = load_table([shard], self.project.relations, self.vocab)
        matches = LabelMatrix.concatenate([function(table) for function in self.matchers])
        others = (function(table) for function in self.functions)
        return LabelMatrix.concatenate([matches, label_inverse(table, matches), *others])


def _import_functions(project: Project) -> list[str]:
    """Run the file of the `functions` var, and return the names of all registered functions."""
    if not project.functions:
        return []
    import_file("rclus_user_functions", project.functions)
    if not (names := list_registered_functions()):
        raise RclusError(
            f"{project.functions} registers no labeling function. Decorate each with "
            '@spacy_rclus.labeling_functions.register("name").'
        )
    for name in SOURCES.intersection(names):
        raise RclusError(
            f'{project.functions}: "{name}" is the name of a built-in labeling function. Rename it.'
        )
    return names
