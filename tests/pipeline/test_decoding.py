import numpy as np

from spacy_rclus.pipeline.decoding import MAX_MENTION_PAIRS, select_best_mentions


def test_only_the_best_mention_pairs_of_two_entities_are_selected(rules):
    text = "Tom Reed said that he knew that he and his friends had his house in Oslo and his office in Lima."
    table = rules.get_pipe("rclus_triples").analyzer.build_table([rules(text), rules(text)])
    scores = np.random.default_rng(0).random(table.label_mask.shape)
    groups = {}
    for row, (document, candidate) in enumerate(table.get_rows(np.arange(len(table)))):
        for column in np.flatnonzero(table.label_mask[row]):
            key = id(document), candidate.head.entity, candidate.tail.entity, column
            groups.setdefault(key, []).append(scores[row, column])
    assert max(map(len, groups.values())) > MAX_MENTION_PAIRS
    expected = [score for group in groups.values() for score in sorted(group)[-MAX_MENTION_PAIRS:]]
    assert sorted(scores[select_best_mentions(table, scores, table.label_mask)]) == sorted(expected)
    assert not select_best_mentions(table, scores, np.zeros_like(table.label_mask)).any()
