"""Loading pipelines, and running them over records."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus import Record, make_doc
from ..errors import RclusError, suggest_choice
from ..pipeline.extractor import Extractor
from ..pipeline.normalization.components import add_normalization
from .batching import BATCH_CHARACTERS, batch_records
from .settings import Settings, locate_pipeline


def load_pipeline(name_or_path: str | Path, *, gpu: int = -1) -> Language:
    """Load any spaCy pipeline, onto the GPU with index `gpu` unless that is -1.

    Its base components then parse normalized text, and long Docs in chunks.
    """
    locate_pipeline(name_or_path)
    if gpu >= 0:
        try:
            spacy.require_gpu(gpu)
        except (ValueError, RuntimeError) as error:
            raise RclusError(
                f"GPU {gpu} cannot be used: {str(error).rstrip('.')}. Install CuPy for the CUDA version of "
                "torch, as in `pip install cupy-cuda13x`, or run on the CPU."
            ) from None
    nlp = spacy.load(str(name_or_path))
    add_normalization(nlp)
    return nlp


def load_extractor(settings: Settings) -> Language:
    """Load a pipeline that extracts relations, with the settings' schema and thresholds."""
    nlp = load_pipeline(settings.pipeline, gpu=settings.gpu)
    if settings.schema is not None or settings.zero_shot:
        _add_components(nlp, settings)
    if not (extractors := get_extractors(nlp)):
        raise RclusError(
            f'The pipeline "{settings.pipeline}" has no component that extracts relations. Use one that has, '
            "such as en_rclus, or add the components with --schema FILE, --schema default or --zero-shot."
        )
    labels = {label for extractor in extractors for label in extractor.labels}
    for label in settings.thresholds:
        if label not in labels:
            raise RclusError(f'--threshold: there is no relation "{label}". {suggest_choice(label, labels)}')
    for extractor in extractors:
        if settings.threshold is not None:
            extractor.threshold, extractor.thresholds = settings.threshold, {}
        overrides = {
            label: value for label, value in settings.thresholds.items() if label in extractor.labels
        }
        extractor.thresholds = extractor.thresholds | overrides
    return nlp


def get_extractors(nlp: Language) -> list[Extractor]:
    """Return the enabled components that extract relations, in pipeline order."""
    return [component for _, component in nlp.pipeline if isinstance(component, Extractor)]


def _add_components(nlp: Language, settings: Settings) -> None:
    """Add the rule components or `rclus` where the pipeline lacks them, and give them the settings' schema."""
    required = ["rclus"] if settings.zero_shot else ["rclus_triples", "rclus_pattern_labeler"]
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    for extractor in get_extractors(nlp):
        if factories[extractor.name] not in ("rclus", "rclus_pattern_labeler"):
            raise RclusError(
                f'The component "{extractor.name}" of "{settings.pipeline}" has its own schema. Omit --schema '
                "and --zero-shot, or use them with a base pipeline such as en_core_web_md."
            )
    for factory in required:
        if {factory, "rclus"}.isdisjoint(factories.values()):
            nlp.add_pipe(factory)
    if (schema := settings.schema) is None:
        return
    for extractor in get_extractors(nlp):
        extractor.schema = schema
        extractor.thresholds = {k: v for k, v in extractor.thresholds.items() if k in schema.labels}


def annotate_records(
    nlp: Language, records: Iterable[Record], *, batch_characters: int = BATCH_CHARACTERS
) -> Iterator[tuple[Doc, Record]]:
    """Run the pipeline over records, in order, with one batch in memory at a time."""
    for batch in batch_records(records, batch_characters):
        docs = [make_doc(nlp, record) for record in batch]
        yield from zip(nlp.pipe(docs, batch_size=len(docs)), batch)
