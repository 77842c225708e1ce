"""The `ask` stage: queries the NLI model under the preset's budget."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

from ..extraction.parallel import open_cluster_map
from ..label_model.matrix import LabelMatrix
from ..labeling.entailment import label_entailment_actively
from ..models.entailment import NLIModel
from .corpus import TrainingCorpus
from .project import Project

ENTAILMENT_PATH = "corpus/entailment.npz"


@contextmanager
def open_nli_model(project: Project) -> Iterator[NLIModel]:
    """Yield the preset's NLI model, with the project's cache. It runs on the Ray cluster, if there is one."""
    name = project.preset.entailment.model
    with open_cluster_map(partial(NLIModel, name), project.ray) if project.ray else nullcontext() as remote:
        yield NLIModel(name, project.cache or project.root / "cache", remote)


def query_nli_model(project: Project) -> None:
    corpus, budget = TrainingCorpus(project), project.preset.entailment.questions
    matrix = LabelMatrix.from_entries(corpus.matrix.label_mask)
    if budget:
        with open_nli_model(project) as model:
            matrix = label_entailment_actively(
                model,
                corpus.table,
                corpus.create_rehession()[2].features,
                corpus.matrix,
                corpus.label_model,
                budget=budget,
                seed=project.preset.seed,
            )
        print(f"Ran {model.inference_count:,} new NLI queries.")
    corpus.save_matrix(matrix, ENTAILMENT_PATH)
