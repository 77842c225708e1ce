"""A stand-in for the NLI model: `from ..nli import fake_nli  # noqa: F401`."""

import pytest


@pytest.fixture
def fake_nli(monkeypatch):
    """Entail each hypothesis whose premise has "founded" or "established". Return the list of all queries."""
    from spacy_rclus.models.entailment import NLIModel

    received = []

    def score_queries(self, queries, progress=int):
        received.extend(queries)
        self.inference_count += len(queries)
        return [
            0.9999 if "founded" in premise or "established" in premise else 0.0001 for premise, _ in queries
        ]

    monkeypatch.setattr(NLIModel, "__call__", score_queries)
    return received
