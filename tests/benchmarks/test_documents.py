import runpy
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def test_each_gold_fact_is_matched_once(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    match_facts = runpy.run_path(BENCHMARKS / "documents.py")["match_facts"]
    offsets = [[[0, 8], [9, 13]], [[14, 22]], [[23, 27]], [[28, 32]]]
    record = {
        "text": "Ada Berg Berg Tom Lund Oslo Lima",
        "entities": [{"mentions": mentions} for mentions in offsets],
        "facts": [[0, "spouse", 1], [0, "born_in", 2], [1, "born_in", 3]],
        "arguable": [[0, "born_in", 3]],
        "scope": ["spouse", "born_in"],
    }
    predicted = [("Lund", "spouse", "Ada Berg"), ("Ada Berg", "born_in", "Oslo"), ("Berg", "born_in", "Oslo")]
    predicted += [("Ada Berg", "born_in", "Lima"), ("Tom Lund", "born_in", "Oslo"), ("Oslo", "near", "Lima")]
    assert list(match_facts(record, predicted)) == [
        ("true positive", ("Ada Berg", "born_in", "Oslo")),
        ("true positive", ("Lund", "spouse", "Ada Berg")),
        ("false positive", ("Tom Lund", "born_in", "Oslo")),
        ("false negative", ("Tom Lund", "born_in", "Lima")),
    ]
