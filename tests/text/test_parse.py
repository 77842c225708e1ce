import gc
import weakref
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.lang.en import English
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_rclus import RclusError, get_triples
from spacy_rclus.text.parse import Parse

forests = st.integers(1, 12).flatmap(lambda size: st.tuples(*(st.integers(0, i) for i in range(size))))


@given(forests, st.data())
def test_paths_are_the_shortest_and_join_sentences_at_their_roots(heads, data):
    doc = Doc(Vocab(), ["w"] * len(heads), heads=list(heads), deps=["dep"] * len(heads))
    parse = Parse(doc)
    assert parse.depths == [len(list(token.ancestors)) for token in doc]
    first, second = (data.draw(st.integers(0, len(doc) - 1)) for _ in range(2))
    path, inner_tokens = parse.find_path(first, second)
    assert (path[0], path[-1], inner_tokens) == (first, second, path[1:-1])
    assert len(set(path)) == len(path)
    root_edges = [(a, b) for a, b in pairwise(path) if heads[a] != b and heads[b] != a]
    roots = parse.get_lineage(first)[0], parse.get_lineage(second)[0]
    assert root_edges == ([] if roots[0] == roots[1] else [roots])


@pytest.mark.parametrize("text", ["", "Zoë", " Two  spaces,\n\ta tab and 😀 don't vanish. "])
def test_text_equals_the_docs_text(base, text):
    assert Parse(base.make_doc(text)).text == text


def test_candidate_generation_restores_the_garbage_collector_state(rules):
    with pytest.raises(RclusError):
        get_triples(rules.make_doc("No component saw this."))
    assert gc.isenabled()
    gc.disable()
    try:
        rules("Ann Berg founded Nokia.")
        assert not gc.isenabled()
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("text", "sentence_count"),
    [
        ("Early life\nAda sang", 2),
        ("It rained .\nEarly life\nOrigins\nAda sang", 4),
        ("Ada sang with\nTom", 1),
        ("Ada Berg\nsang", 1),
        ("Ada , who sang for very many years with the soprano\nEva Lund\nJones , left", 1),
    ],
)
def test_a_heading_ends_a_sentence_and_a_wrapped_line_does_not(text, sentence_count):
    words = text.replace("\n", " \n ").split(" ")
    pos = ["ADP" if word == "with" else "NOUN" for word in words]
    doc = Doc(English().vocab, words, pos=pos, heads=[0] * len(words), deps=["dep"] * len(words))
    assert len(set(Parse(doc).sentence_ids)) == sentence_count


def test_a_parse_is_shared_until_an_annotation_changes_and_does_not_keep_its_doc_alive():
    doc = Doc(English().vocab, ["Ada", "and", "ADA"], heads=[0, 0, 0], deps=["ROOT", "cc", "conj"])
    assert Parse(doc).children is Parse(doc).children
    assert Parse(doc).find_words({"ada", "tom"}) == [0, 2]
    doc[1].head = doc[2]
    assert Parse(doc).children == {0: [2], 2: [1]}
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None
