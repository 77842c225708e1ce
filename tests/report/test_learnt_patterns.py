from functools import partial

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_rclus import Schema
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.labeling.patterns import Patterns
from spacy_rclus.pipeline.analysis import Analyzer
from spacy_rclus.report.learnt_patterns import LearntPattern, format_schema_fragment, learn_patterns
from spacy_rclus.schema.yaml_file import SchemaFile

PEOPLE = ["Maria Lopez", "John Carter", "Susan Miller", "David Chen"]
FOUNDED = {"head": "ORG", "tail": "PERSON", "phrase": "{head} was founded by {tail}"}
SPOUSE = {"head": "PERSON", "tail": "PERSON", "phrase": "{head} married {tail}", "symmetric": True}


def build_sentences(wording, probability=0.9, count=4):
    return {wording.format(name): probability for name in PEOPLE[:count]}


@pytest.fixture(scope="module")
def build_table(rules):
    annotate = partial(rules, disable=["rclus_pattern_labeler"])

    def build_table(texts, relation):
        return Analyzer(Schema.load({"relations": {"label": relation}})).build_table(map(annotate, texts))

    return build_table


@pytest.fixture(scope="module")
def learn_from_texts(build_table):
    """Learns from a probability for each text. The texts in `imputed` were not queried."""

    def learn_from_texts(probability_by_text, relation=FOUNDED, imputed=()):
        table = build_table(probability_by_text, relation)
        mask, row_counts = table.label_mask, np.diff(table.row_offsets)
        is_imputed = np.repeat([text in imputed for text in probability_by_text], row_counts)[:, None]
        votes = LabelMatrix.from_array(mask, ["entailment:label"], 3, mask & ~is_imputed)
        votes += LabelMatrix.from_array(mask, ["estimate:label"], 3, mask & is_imputed)
        probabilities = np.repeat(list(probability_by_text.values()), row_counts)[:, None]
        return learn_patterns(table, votes, probabilities).get("label", [])

    return learn_from_texts


def test_only_frequent_probable_and_new_wordings_are_learnt(learn_from_texts):
    sentences = (
        build_sentences("{} established Microsoft.")
        | {"David Chen established Microsoft.": 1.0}
        | build_sentences("Microsoft was founded by {}.")
        | build_sentences("{} sued Microsoft.", 0.6)
        | build_sentences("{} created Microsoft.", 1.0, count=2)
    )
    quote = [("David Chen", "tail"), (" established ", ""), ("Microsoft", "head"), (".", "")]
    assert learn_from_texts(sentences) == [("{tail} established {head}", 4, pytest.approx(0.925), quote)]


def test_imputed_entries_do_not_count(learn_from_texts):
    sentences = build_sentences("{} established Microsoft.")
    assert learn_from_texts(sentences, imputed=list(sentences)[:1])[0].sentence_count == 3
    assert learn_from_texts(sentences, imputed=list(sentences)[:2]) == []


def test_a_repeated_sentence_counts_once(learn_from_texts):
    assert learn_from_texts({"Maria Lopez established Microsoft. " * 5: 1.0}) == []


def test_a_rarer_pattern_needs_a_higher_mean(learn_from_texts):
    assert learn_from_texts(build_sentences("{} established Microsoft.", 0.82, count=3)) == []
    assert len(learn_from_texts(build_sentences("{} established Microsoft.", 0.82, count=4))) == 1


def test_inflections_are_one_pattern_and_their_negatives_count(learn_from_texts):
    sentences = build_sentences("{} established Microsoft.")
    (learnt,) = learn_from_texts(sentences | build_sentences("{} establishes Microsoft.", count=3))
    assert learnt[:2] == ("{tail} established {head}", 7)
    assert learn_from_texts(sentences | build_sentences("{} establishes Microsoft.", 0.1)) == []


@pytest.mark.parametrize(
    ("wording", "relation", "expected"),
    [
        ("{} quietly established Microsoft.", FOUNDED, "{tail} established {head}"),
        ("Microsoft was launched in Seattle by {}.", FOUNDED, "{head} launched by {tail}"),
        ("{} is the creator of Microsoft.", FOUNDED, "{tail} is creator of {head}"),
        ("Microsoft's {} spoke.", FOUNDED, "{head} 's {tail}"),
        ("{} divorced Peter Smith.", SPOUSE, "{head} divorced {tail}"),
    ],
)
def test_a_learnt_pattern_matches_its_sentences_from_a_schema_file(
    learn_from_texts, build_table, tmp_path, wording, relation, expected
):
    def count_matched_sentences(relation):
        table = build_table(sentences, relation)
        votes = Patterns(table.schema, table.documents[0].parse.lexicon)(table)
        return len(set(table.locate_rows(votes.row[votes.is_from("surface")])[0]))

    sentences = build_sentences(wording)
    learnt = learn_from_texts(sentences, relation)
    assert [row[:2] for row in learnt] == [(expected, 4)]
    (tmp_path / "fragment.yml").write_text(format_schema_fragment({"label": learnt}), encoding="utf8")
    extended = relation | SchemaFile(tmp_path / "fragment.yml").data["relations"]["label"]
    assert (count_matched_sentences(relation), count_matched_sentences(extended)) == (0, 4)
    assert learn_from_texts(sentences, extended) == []


def test_a_literal_slot_in_the_text_gives_no_invalid_pattern(learn_from_texts):
    sentences = build_sentences("{} re{{head}}ed Microsoft.") | build_sentences("{} established Microsoft.")
    assert [row.pattern for row in learn_from_texts(sentences)] == ["{tail} established {head}"]


@given(st.text("aé7 \"'\\:#-&*!|>%[]{}<“”\t\n\r\0\x85\u2028\ufeff😀", min_size=1))
@example("no")
@example("null")
def test_the_fragment_is_valid_yaml_for_any_words(tmp_path_factory, words):
    path, pattern = tmp_path_factory.mktemp("yaml") / "fragment.yml", f"{{head}} {words} {{tail}}"
    path.write_text(format_schema_fragment({words: [LearntPattern(pattern, 3, 0.9, [])]}), encoding="utf8")
    assert SchemaFile(path).data == {"relations": {words: {"patterns": [pattern]}}}
