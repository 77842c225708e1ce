import pytest
import spacy

from spacy_rclus.pipeline.normalization.components import add_normalization


@pytest.fixture(scope="session")
def build_pipeline(base):
    """Returns a function that adds components, each a factory name and a config, to the base's components."""

    def build(*components):
        nlp = spacy.blank("en", vocab=base.vocab)
        for name in base.pipe_names:
            nlp.add_pipe(name, source=base)
        for index, (factory, config) in enumerate(components):
            nlp.add_pipe(
                factory, f"{factory}_{index}" if factory in nlp.pipe_names else factory, config=config
            )
        return nlp

    return build


@pytest.fixture(scope="session")
def normalizing(build_pipeline):
    """The rules-only pipeline with the normalizer and the restorer, as in a packaged pipeline. Do not change it."""
    nlp = build_pipeline(("rclus_triples", {}), ("rclus_pattern_labeler", {}))
    add_normalization(nlp)
    return nlp
