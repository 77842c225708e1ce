from spacy_rclus.labeling.gold import vote_gold


def test_gold_votes_only_within_its_scope(build_table):
    table = build_table("Tom Reed runs Microsoft.")
    (document,) = table.documents
    relations = [{"head": [14, 23], "tail": [0, 8], "label": "ceo"}]
    votes = vote_gold(document, table.schema, relations, ["ceo", "founded_by"])
    forward = {(v.label, v.value) for v in votes if document.candidates[v.candidate].head.start > 0}
    assert forward == {("ceo", 1), ("founded_by", -1)}
