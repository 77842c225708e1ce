from typing import get_args

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_rclus.corpus import make_doc, read_records, to_record, write_records
from spacy_rclus.corpus.prodigy import to_prodigy
from spacy_rclus.data.storage import SPANS_KEY
from spacy_rclus.data.types import Modality
from spacy_rclus.errors import RclusError

BLANK = spacy.blank("en")
FILES = {"records": "out.jsonl.gz", "prodigy": "out.jsonl", "label-studio": "out.json"}


@st.composite
def generate_records(draw, *, trimmed=False):
    text = "A" + "".join(draw(st.lists(st.sampled_from([*"bé😀 \n-.", "don't", "  "]), max_size=12)))
    ends = range(len(text) + 1)
    valid_offsets = [
        (a, b)
        for a in ends
        for b in ends
        if (word := text[a:b].strip()) and (not trimmed or word == text[a:b])
    ]
    offsets = sorted(draw(st.sets(st.sampled_from(valid_offsets), min_size=1, max_size=4)))
    ends = st.sampled_from(offsets)
    relations = sorted(draw(st.sets(st.tuples(ends, ends, st.sampled_from("xy")), max_size=4)))
    modality = draw(st.sampled_from([{}, *({"modality": name} for name in get_args(Modality)[1:])]))
    return {
        "id": draw(st.sampled_from([0, "a"])),
        "text": text,
        "source_file": "news.csv",
        "mentions": "@ada",
        "spans": [{"start": start, "end": end, "label": "ORG"} for start, end in offsets],
        "relations": [
            {"head": list(h), "tail": list(t), "label": label} | modality for h, t, label in relations
        ],
    }


@given(generate_records())
def test_given_offsets_are_exact(record):
    doc = make_doc(BLANK, record)
    assert doc.text == record["text"]
    spans = [{"start": s.start_char, "end": s.end_char, "label": s.label_} for s in doc.spans[SPANS_KEY]]
    assert spans == record["spans"]


@pytest.mark.parametrize("to", FILES)
@given(
    st.lists(generate_records(trimmed=True), min_size=1, max_size=2, unique_by=lambda record: record["id"])
)
def test_written_records_are_read_back(tmp_path_factory, to, originals):
    path = tmp_path_factory.mktemp("out") / FILES[to]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spacy, "blank", lambda _: BLANK)
        assert write_records(originals, path, to=to) == len(originals)
    expected = originals
    if to != "records":
        expected = [{"other_mentions" if k == "mentions" else k: v for k, v in r.items()} for r in originals]
    assert list(read_records(path, read_predictions=True)) == expected


@given(generate_records())
def test_prodigy_tokens_agree_with_offsets(record):
    task = to_prodigy(BLANK, record)
    tokens = task["tokens"]
    for span in task["spans"]:
        assert (tokens[span["token_start"]]["start"], tokens[span["token_end"]]["end"]) == (
            span["start"],
            span["end"],
        )
    assert [tokens[r["child"]]["end"] for r in task["relations"]] == [
        r["tail"][1] for r in record["relations"]
    ]


def test_make_doc():
    assert SPANS_KEY not in make_doc(BLANK, {"text": "Hi"}).spans
    assert len(make_doc(BLANK, {"text": "Hi", "spans": []}).spans[SPANS_KEY]) == 0
    doc = make_doc(BLANK, {"text": "Acmes don't", "spans": [{"start": 0, "end": 4, "label": "ORG"}]})
    assert [token.norm_ for token in doc] == ["acme", "s", "do", "not"]
    with pytest.raises(RclusError, match='Text "big" has 1,000,001 characters'):
        make_doc(BLANK, {"id": "big", "text": "a" * 1_000_001})


def test_to_record(rules):
    spans = [
        {"start": 0, "end": 3, "label": "PERSON", "kb_id": "Q1"},
        {"start": 12, "end": 16, "label": "ORG"},
    ]
    record = {"id": 1, "text": "Ada founded Acme.", "spans": spans, "relations": ["old"], "by": "web"}
    output = to_record(rules(make_doc(rules, record)), record)
    (relation,) = output["relations"]
    assert relation.pop("score") > 0.5
    assert relation == {
        **{"head": [12, 16], "head_text": "Acme", "head_type": "ORG"},
        **{"tail": [0, 3], "tail_text": "Ada", "tail_type": "PERSON", "tail_id": "Q1"},
        **{"label": "founded_by", "sentence": [0, 17], "path": "Acme founded Ada"},
        **{"head_name": "Acme", "tail_name": "Ada"},
    }
    assert [(m["start"], m["label"], m["kind"]) for m in output["mentions"]] == [
        (0, "PERSON", "given"),
        (12, "ORG", "given"),
    ]
    assert output["by"] == "web" and record["relations"] == ["old"]


def test_to_record_keeps_user_values_and_replaces_earlier_output(rules):
    doc = rules("Ada Lee founded Acme Corp.")
    record = {"id": 1, "text": doc.text, "mentions": ["@ada"], "other_mentions": 2, "truncated": False}
    output = to_record(doc, record)
    assert (output["other_mentions"], output["other_other_mentions"]) == (2, ["@ada"])
    assert output["other_truncated"] is False and output["mentions"][0]["start"] == 0
    assert to_record(doc, output) == output
