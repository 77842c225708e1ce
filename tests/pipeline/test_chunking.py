import pytest

from spacy_rclus.corpus import make_doc, to_record
from spacy_rclus.pipeline.normalization import chunking


@pytest.fixture
def chunk_lengths(monkeypatch, normalizing):
    """Use chunks of 200 characters, and record the length of each text that the encoder receives."""
    monkeypatch.setattr(chunking, "MAX_UNCHUNKED_TOKENS", 50)
    monkeypatch.setattr(chunking, "MAX_CHUNK_LENGTH", 200)
    monkeypatch.setattr("spacy_rclus.corpus.text.MAX_CHUNK_LENGTH", 200)
    encoder, lengths = normalizing.get_pipe("tok2vec"), []
    predict = encoder.predict

    def record_lengths(docs):
        lengths.extend(len(doc.text) for doc in docs)
        return predict(docs)

    monkeypatch.setattr(encoder, "predict", record_lengths)
    return lengths


@pytest.mark.parametrize("unit", ["| Lisbon | 1950 |\n", "word ", "a,", "It isn't so.\n\n"])
def test_long_text_is_encoded_in_chunks(normalizing, chunk_lengths, unit):
    texts = ["Short.", unit * 200, "Also short."]
    docs = list(normalizing.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert [token.norm_ for token in docs[1]] == [token.norm_ for token in normalizing.make_doc(texts[1])]
    assert max(chunk_lengths) <= 201


@pytest.mark.parametrize("has_given_spans", [False, True])
def test_chunked_text_has_the_relations_of_the_whole_text(normalizing, rules, chunk_lengths, has_given_spans):
    paragraph = (
        "Maria Okafor was born in Lisbon." + " The weather was mild and the harvest was good." * 3 + "\n\n"
    )
    record = {"text": paragraph * 5}
    offsets = range(0, len(record["text"]), len(paragraph))
    if has_given_spans:
        record["spans"] = [
            {"start": offset + start, "end": offset + end, "label": label}
            for offset in offsets[1:]
            for start, end, label in [(0, 12, "PERSON"), (25, 31, "GPE")]
        ]
    doc = normalizing(make_doc(normalizing, record))
    assert chunk_lengths.count(len(paragraph)) == 5
    chunked, unchunked = (
        [
            (relation["head"], relation["label"], relation["tail"])
            for relation in to_record(result, record)["relations"]
        ]
        for result in (doc, rules(make_doc(rules, record)))
    )
    assert chunked == unchunked
    assert (
        [offsets[-1], offsets[-1] + 12],
        "place_of_birth",
        [offsets[-1] + 25, offsets[-1] + 31],
    ) in chunked
