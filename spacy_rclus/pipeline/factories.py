"""Everything that spaCy finds through entry points.

spaCy imports this module for every pipeline that it builds, so each function imports what it needs itself.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

SchemaSetting = str | dict[str, Any] | None
MENTIONS: dict[str, Any] = {"spans_key": "rclus", "extend": True, "max_neighbors": 30, "suggesters": []}
EXTRACTOR: dict[str, Any] = {"schema": None, "threshold": 0.35, "thresholds": {}}
LABELER: dict[str, Any] = {**EXTRACTOR, "threshold": 0.25, "weights": {}}
SINGLE_SOURCE: dict[str, Any] = {**LABELER, "threshold": 0.5}
"""A labeler with one source of votes has no prior, so an entry with no evidence has a probability of 0.5."""
NLI: dict[str, Any] = {"model": "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "cache": None}
ZERO_SHOT: dict[str, Any] = {"threshold": 0.35, "queries_per_sentence": None, "functions": [], "kb": None}
TRAINED_SCORES = {"rel_f": 1.0, "rel_p": 0.0, "rel_r": 0.0}
PARSE = ["token.dep", "token.head", "token.pos"]
DATA = ["doc._.rclus"]
RELATIONS = ["doc._.relations", "doc._.facts"]


def _register_extractor(name: str, default_config: dict[str, Any], **options: Any) -> Callable[..., Any]:
    return Language.factory(name, default_config=default_config, requires=DATA, assigns=RELATIONS, **options)


@Language.factory(
    "rclus",
    default_config={**LABELER, **MENTIONS, **NLI, **ZERO_SHOT, "annotate_ents": False},
    requires=PARSE,
    assigns=DATA + RELATIONS,
)
def make_rclus(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    weights: dict[str, float],
    spans_key: str,
    extend: bool,
    max_neighbors: int,
    suggesters: list[str],
    model: str,
    cache: str | None,
    queries_per_sentence: float | None,
    functions: list[str],
    kb: str | None,
    annotate_ents: bool,
) -> Any:
    from ..label_model.model import LabelModel
    from .entity_typers import ZeroShotTyper
    from .labeler import Labeler, build_nli_model

    config = {"schema": schema, "threshold": threshold, "thresholds": thresholds, "weights": weights}
    nli_model = build_nli_model(str(nlp.lang), model, cache)
    finder = make_triples(nlp, name, None, spans_key, extend, max_neighbors, suggesters)
    finder.typer = ZeroShotTyper(finder, nli_model, annotate_ents=annotate_ents)
    return Labeler(
        nlp,
        name,
        config | {"queries_per_sentence": queries_per_sentence, "functions": functions, "kb": kb},
        LabelModel.load_fitted(),
        use_rules=True,
        nli_model=nli_model,
        mention_finder=finder,
    )


@Language.factory(
    "rclus_entities",
    default_config={
        "threshold": 0.35,
        "annotate_ents": False,
        "model": {"@architectures": "rclus.SpanClassifier.v1"},
    },
    requires=PARSE,
    assigns=["doc.spans"],
)
def make_entities(nlp: Language, name: str, threshold: float, annotate_ents: bool, model: Model) -> Any:
    from .entity_typers import TrainedTyper

    return TrainedTyper(nlp, name, {"threshold": threshold, "annotate_ents": annotate_ents}, model)


@Language.factory("rclus_normalizer")
def make_normalizer(nlp: Language, name: str) -> Any:
    from .normalization.components import Normalizer

    return Normalizer(nlp, name)


@Language.factory("rclus_restorer", retokenizes=True)
def make_restorer(nlp: Language, name: str) -> Any:
    from .normalization.components import Restorer

    return Restorer()


@Language.factory("rclus_triples", default_config={"schema": None, **MENTIONS}, requires=PARSE, assigns=DATA)
def make_triples(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    spans_key: str,
    extend: bool,
    max_neighbors: int,
    suggesters: list[str],
) -> Any:
    from .mention_finder import MentionFinder

    config = {
        "spans_key": spans_key,
        "extend": extend,
        "max_neighbors": max_neighbors,
        "suggesters": suggesters,
    }
    return MentionFinder(nlp, name, {"schema": schema, **config})


@_register_extractor("rclus_pattern_labeler", LABELER)
def make_pattern_labeler(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    weights: dict[str, float],
) -> Any:
    from ..label_model.model import LabelModel
    from .labeler import Labeler

    config = {"schema": schema, "threshold": threshold, "thresholds": thresholds, "weights": weights}
    return Labeler(nlp, name, config, LabelModel.load_fitted(), use_rules=True)


@_register_extractor("rclus_function_labeler", {**SINGLE_SOURCE, "functions": []})
def make_function_labeler(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    weights: dict[str, float],
    functions: list[str],
) -> Any:
    from ..label_model.model import LabelModel
    from .labeler import Labeler

    config = {"schema": schema, "threshold": threshold, "thresholds": thresholds, "weights": weights}
    return Labeler(nlp, name, config | {"functions": functions}, LabelModel())


@_register_extractor("rclus_kb_labeler", {**SINGLE_SOURCE, "kb": None})
def make_kb_labeler(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    weights: dict[str, float],
    kb: str | None,
) -> Any:
    from ..label_model.model import UNFITTED_WEIGHTS, LabelModel
    from .labeler import Labeler

    config = {"schema": schema, "threshold": threshold, "thresholds": thresholds, "weights": weights}
    return Labeler(
        nlp, name, config | {"kb": kb}, LabelModel({"kb": UNFITTED_WEIGHTS["kb"]}), requires_kb=True
    )


@_register_extractor("rclus_entailment_labeler", {**SINGLE_SOURCE, **NLI, "budget": 5000})
def make_entailment_labeler(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    weights: dict[str, float],
    model: str,
    cache: str | None,
    budget: int,
) -> Any:
    from ..label_model.model import LabelModel, Weight
    from .labeler import Labeler, build_nli_model

    config = {"schema": schema, "threshold": threshold, "thresholds": thresholds, "weights": weights}
    label_model = LabelModel({"entailment": Weight(1)})
    nli_model = build_nli_model(str(nlp.lang), model, cache)
    return Labeler(nlp, name, config | {"budget": budget}, label_model, nli_model=nli_model)


@_register_extractor(
    "rclus_clusterer",
    {**EXTRACTOR, "threshold": LABELER["threshold"], "patterns": "rclus_pattern_labeler", "settings": {}},
)
def make_clusterer(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    patterns: str,
    settings: dict[str, Any],
) -> Any:
    from ..models.settings import ClusterSettings
    from .clusterer import Clusterer

    config = {"schema": schema, "threshold": threshold, "thresholds": thresholds, "patterns": patterns}
    return Clusterer(nlp, name, config, ClusterSettings(**settings))


@_register_extractor(
    "rclus_rehession",
    {**EXTRACTOR, "model": {"@architectures": "rclus.ReHessionModel.v1"}},
    default_score_weights=TRAINED_SCORES,
)
def make_rehession(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    model: Model,
) -> Any:
    from .rehession import ReHession

    return ReHession(nlp, name, {"schema": schema, "threshold": threshold, "thresholds": thresholds}, model)


@_register_extractor(
    "rclus_classifier",
    {
        **EXTRACTOR,
        "model": {"@architectures": "rclus.PromptModel.v1"},
        "rules_weight": 0.0,
        "gate": "rclus_rehession",
        "gate_threshold": 0.15,
        "gate_weight": 0.5,
    },
    default_score_weights=TRAINED_SCORES,
)
def make_classifier(
    nlp: Language,
    name: str,
    schema: SchemaSetting,
    threshold: float,
    thresholds: dict[str, float],
    model: Model,
    rules_weight: float,
    gate: str | None,
    gate_threshold: float,
    gate_weight: float,
) -> Any:
    from .classifier import PromptClassifier

    config = {
        "schema": schema,
        "threshold": threshold,
        "thresholds": thresholds,
        "rules_weight": rules_weight,
    }
    gating = {"gate": gate, "gate_threshold": gate_threshold, "gate_weight": gate_weight}
    return PromptClassifier(nlp, name, config | gating, model)


@registry.architectures("rclus.PromptModel.v1")
def make_prompt_model(
    name: str = "distilbert/distilroberta-base",
    packed: bool = True,
    relation_masks: int = 1,
    spell_mentions: bool = False,
    softmax: bool = False,
    max_length: int = 256,
    precision: str = "auto",
    context: int | None = None,
) -> Model:
    from ..models.prompt.layout import Layout
    from ..models.prompt.model import build_prompt_model

    layout = Layout(packed, relation_masks, spell_mentions, max_length, context)
    return build_prompt_model(name, layout, softmax=softmax, precision=precision)


@registry.architectures("rclus.ReHessionModel.v1")
def make_rehession_model(settings: dict[str, Any] | None = None) -> Model:
    from ..models.rehession.model import build_rehession_model
    from ..models.settings import ReHessionSettings

    return build_rehession_model(ReHessionSettings(**(settings or {})))


@registry.architectures("rclus.SpanClassifier.v1")
def make_span_classifier(width: int = 64, depth: int = 1, static_vectors: bool = True) -> Model:
    from ..models.span_classifier import build_span_classifier

    return build_span_classifier(width=width, depth=depth, static_vectors=static_vectors)


@registry.readers("rclus.Corpus.v1")
def make_corpus_reader(path: Path) -> Callable[[Language], Iterable[Example]]:
    from .examples import ExampleReader

    return ExampleReader(path)
