import multiprocessing
from functools import cache

import pytest
import spacy
from hypothesis import settings

from spacy_rclus.garbage_collection import tune_garbage_collector

from .browser import chromium  # noqa: F401
from .workflow import run_workflow, write_small_project

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
tune_garbage_collector()
# Children still import spacy_rclus and unpickle their pipeline, as under "spawn".
multiprocessing.set_forkserver_preload(["spacy", "spacy_transformers", "transformers.modeling_utils"])

SLOW_GROUPS = ("built", "test_cluster", "test_docs", "test_zero_shot", "test_parallel")
"""These start first, so that the two workers finish together."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep a module's tests in one worker, and likewise all tests that need `built`, so that it runs once."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(
                pytest.mark.xdist_group("built" if "built" in item.fixturenames else item.path.stem)
            )
    ranks = {group: rank for rank, group in enumerate(SLOW_GROUPS)}
    items.sort(key=lambda item: ranks.get(item.get_closest_marker("xdist_group").args[0], len(ranks)))


@pytest.fixture(scope="session", autouse=True)
def share_base_vocab():
    """Give each `spacy.load("en_core_web_md")` the same vocabulary, which takes most of the time to load."""
    load = spacy.load
    get_vocab = cache(lambda: load("en_core_web_md").vocab)

    def load_pipeline(name, **options):
        if name == "en_core_web_md" and not options:
            return load(name, vocab=get_vocab(), exclude=["vocab"])
        return load(name, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spacy, "load", load_pipeline)
        yield


@pytest.fixture(scope="session")
def base():
    """The base pipeline, shared: do not add components to it."""
    return spacy.load("en_core_web_md")


@pytest.fixture(scope="session")
def rules():
    """The rules-only pipeline with the default schema, shared: do not change it."""
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("rclus_triples")
    nlp.add_pipe("rclus_pattern_labeler")
    return nlp


@pytest.fixture(scope="session")
def rules_path(rules, tmp_path_factory):
    path = tmp_path_factory.mktemp("rules")
    rules.to_disk(path)
    return path


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A small run of the real workflow, in a directory with a space in its name, and what it printed."""
    root = write_small_project(tmp_path_factory.mktemp("built") / "my project")
    result = run_workflow(root)
    assert result.returncode == 0, result.stdout + result.stderr
    return root, result.stdout
