"""A geology schema, model-written text, and a fake NLI model that knows a few names."""

import re
from itertools import product

import pytest

from spacy_rclus.models.entailment import NLIModel

MINERALS = ["quartz", "calcite", "pyrite", "gypsum", "feldspar", "mica", "olivine", "garnet", "magnetite"]
ROCKS = ["granite", "basalt", "limestone", "shale", "marble", "gneiss", "sandstone", "slate", "oil shale"]
FRAMES = [
    "The survey found that {rock} contains {mineral}.",
    "In the northern valley, {rock} contains {mineral} and little water.",
    "Most {rock} contains {mineral}, according to the report.",
]


@pytest.fixture(scope="session")
def geology_schema():
    return {
        "entities": {"MINERAL": {"description": "a mineral"}, "ROCK": {"description": "a rock or stone"}},
        "relations": {"contains": {"head": "ROCK", "tail": "MINERAL", "phrase": "{head} contains {tail}"}},
    }


@pytest.fixture(scope="session")
def geology_texts():
    pairs = product(ROCKS, MINERALS)
    return [FRAMES[i % 7 % 3].format(rock=rock, mineral=mineral) for i, (rock, mineral) in enumerate(pairs)]


def score_query(premise, hypothesis):
    """As a real model does, accept any phrase that has a name in it, the exact name most."""
    if not (match := re.fullmatch(r'"?(.+?)"? is (?:the name of )?(an? .+)\.', hypothesis)):
        return 0.99 if "contains" in premise else 0.01
    phrase, description = match[1].lower(), match[2]
    if description == "a thing":
        return 0.99
    names = [*MINERALS, "mineral"] if "mineral" in description else ROCKS if "rock" in description else []
    if phrase in names:
        return 0.999 if " " in phrase else 0.99
    return 0.9 if any(name in phrase for name in names) else 0.001


@pytest.fixture(scope="module")
def geology_nli():
    """Return the list of all queries."""
    received = []

    def score_queries(self, queries, progress=int):
        received.extend(queries)
        self.inference_count += len(queries)
        return [score_query(*query) for query in queries]

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(NLIModel, "__call__", score_queries)
        yield received
