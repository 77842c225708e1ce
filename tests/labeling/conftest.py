from functools import partial

import pytest

from spacy_rclus import Schema
from spacy_rclus.pipeline.analysis import Analyzer


@pytest.fixture(scope="session")
def annotate(rules):
    """Converts a text to a Doc with mentions, and without votes or relations."""
    return partial(rules, disable=["rclus_pattern_labeler"])


@pytest.fixture(scope="session")
def build_table(annotate):
    return lambda *texts, schema=None: Analyzer(Schema.load(schema)).build_table(map(annotate, texts))
