from hypothesis import given
from hypothesis import strategies as st

from spacy_rclus.text.offsets import OffsetMap
from spacy_rclus.text.sampling import MIN_PASSAGE_COUNT, MIN_PASSAGE_LENGTH, sample_passages


def get_texts(texts, max_characters, seed=0):
    return [p["text"] for p in sample_passages(({"text": text} for text in texts), max_characters, seed=seed)]


def test_documents_stay_whole_and_lose_their_gold_labels():
    record = {"id": "a", "text": "One sentence.\n\nAnother one. " * 200, "relations": [], "scope": []}
    assert sample_passages([record], 600_000) == [{"id": "a", "text": record["text"]}]


def test_passages_keep_the_author_and_date():
    record = {"id": "a", "text": "I agree.", "Author": " Ada Lee", "date": 2021, "url": "x"}
    assert sample_passages([record], 100) == [
        {"id": "a", "text": "I agree.", "author": "Ada Lee", "date": "2021"}
    ]


def test_a_long_document_is_split_at_paragraphs():
    paragraphs = [f"Paragraph {i} starts. " + "It goes on. " * 120 + "It ends." for i in range(5)]
    assert sorted(get_texts(["\n\n".join(paragraphs)], MIN_PASSAGE_COUNT * MIN_PASSAGE_LENGTH)) == paragraphs


@given(st.lists(st.sampled_from(["word", " ", ".", "\n", "x" * 1500, "。"]), max_size=12).map("".join))
def test_splitting_loses_only_white_space(text):
    passages = get_texts([text], 100_000)
    assert all(len(passage) <= MIN_PASSAGE_LENGTH and passage in text for passage in passages)
    assert set("".join(text.split())) == set("".join("".join(passages).split()))


def test_the_sample_is_bounded_distinct_and_stable_when_documents_are_added():
    texts = [f"Document number {i:04}." for i in range(1000)]
    sample = get_texts(texts * 2, 100 * len(texts[0]))
    assert len(set(sample)) == len(sample) == 100 and sample != get_texts(texts, 100 * len(texts[0]), seed=1)
    assert len(set(sample) & set(get_texts(texts[:950], 100 * len(texts[0])))) >= 85


def test_an_offset_map_expands_characters_to_whole_tokens():
    offset_map = OffsetMap([0, 4, 9], [3, 8, 12])
    assert offset_map.to_characters(1, 3) == (4, 12)
    assert offset_map.to_tokens(4, 12) == offset_map.to_tokens(5, 10) == (1, 3)
