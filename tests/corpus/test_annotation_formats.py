import json

import pytest

from spacy_rclus.corpus import read_records
from spacy_rclus.errors import RclusError

TEXT = "Ada Lee founded Acme"
ADA, ACME = {"start": 0, "end": 7, "label": "PERSON"}, {"start": 16, "end": 20, "label": "ORG"}
FOUNDED = {"head": [16, 20], "tail": [0, 7], "label": "founded_by"}
REVERSED = {"head": [0, 7], "tail": [16, 20], "label": "founded_by"}
ANN = (
    "R1\tfounded_by Arg1:T2 Arg2:T1\t\nT1\tPERSON 0 3;4 7\tAda Lee\nT2\tORG 16 20\tAcme\n#1\tNotes T1\tsure\n"
)


@pytest.fixture
def read_rows(write_files, load_records):
    return lambda *rows, **options: load_records(write_files("gold.json", json.dumps(rows)), **options)


def test_tacred(read_rows):
    row = {"id": "e1", "token": [*TEXT.split(), "-LRB-"], "relation": "founded_by", "stanford_pos": []}
    row |= {"subj_start": 3, "subj_end": 3, "subj_type": "ORG"}
    row |= {"obj_start": 0, "obj_end": 1, "obj_type": "PERSON"}
    positive, negative = read_rows(row, row | {"id": "e2", "relation": "no_relation"})
    assert positive == {
        "id": "e1",
        "text": TEXT + " (",
        "spans": [ADA, ACME | {"role": "head"}],
        "relations": [FOUNDED],
    }
    assert negative["relations"] == []
    with pytest.raises(RclusError, match="line 1: obj_start and obj_end are 0 and 5"):
        read_rows(row | {"obj_end": 5})


def test_semeval(write_files):
    content = (
        '1\t"The <e1>smoke</e1> came from a "small" <e2>fire</e2>."\r\n'
        "Cause-Effect(e2,e1)\r\nComment:\r\n\r\n"
        '2\t"A <e1>cat</e1> saw a <e2>hat</e2>."\r\nOther\r\nComment: none\r\n\r\n'
        '3\t"A <e1>cat</e1> saw a hat."\r\n4\t"A <e1>dog</e1> saw a <e2>log</e2>."\r\n'
    )
    errors = []
    caused, other, unlabelled = read_records(write_files("TRAIN.TXT", content), on_error=errors.append)
    assert caused["text"] == 'The smoke came from a "small" fire.'
    assert caused["relations"] == [{"head": [30, 34], "tail": [4, 9], "label": "cause_effect"}]
    assert other["relations"] == [] and "relations" not in unlabelled
    assert "line 9: the sentence must" in str(*errors)


def test_prodigy(read_rows):
    relation = {"head": 3, "child": 1, "head_span": ACME, "child_span": ADA, "label": "founded_by"}
    spans = [ADA | {"token_start": 0, "token_end": 1}, ACME | {"token_start": 3, "token_end": 3}]
    task = {"text": TEXT, "tokens": [], "spans": spans, "relations": [relation]}
    with pytest.warns(UserWarning, match="skipped 2 Prodigy relation task"):
        records = read_rows(*(task | {"answer": answer} for answer in ("reject", "ignore", "accept")))
    assert records == [
        {"id": "gold.json:3", "text": TEXT, "answer": "accept", "spans": [ADA, ACME], "relations": [FOUNDED]}
    ]


@pytest.mark.parametrize("keys", [{"answer": "ignore"}, {"answer": "reject", "spans": [ADA]}, {"spans": []}])
def test_other_prodigy_tasks_are_raw_text(read_rows, keys):
    (record,) = read_rows({"text": TEXT, "_input_hash": 8} | keys)
    assert record["text"] == TEXT and not {"spans", "relations"} & record.keys()


def test_a_record_that_came_from_prodigy_stays_a_record(read_rows):
    record = {"id": 1, "text": TEXT, "answer": "accept", "_input_hash": 5, "relations": [FOUNDED]}
    assert read_rows(record) == [record]


def test_an_answer_column_is_not_prodigy(read_rows):
    assert read_rows({"text": "Go on?", "answer": "reject"})[0]["answer"] == "reject"


def make_annotation(**relation):
    regions = [
        {
            "id": "a",
            "type": "labels",
            "value": {"start": 0, "end": 8, "text": "Ada Lee ", "labels": ["PERSON"]},
        },
        {"id": "b", "type": "labels", "value": {"start": 16, "end": 20, "text": "Acme", "labels": ["ORG"]}},
    ]
    relation_result = {"type": "relation", "from_id": "b", "to_id": "a", "labels": ["founded_by"]}
    return {"result": [relation_result | relation, *regions]}


@pytest.mark.parametrize(
    ("direction", "relations"), [("right", [FOUNDED]), ("left", [REVERSED]), ("bi", [FOUNDED, REVERSED])]
)
def test_label_studio(read_rows, direction, relations):
    annotations = [make_annotation(direction=direction), {"was_cancelled": True, "result": []}]
    assert read_rows({"id": 9, "data": {"text": TEXT}, "annotations": annotations}) == [
        {"id": 9, "text": TEXT, "spans": [ADA, ACME], "relations": relations}
    ]


@pytest.mark.parametrize("keys", [{}, {"annotations": []}])
def test_label_studio_predictions_are_read_only_on_request(read_rows, keys):
    task = {"id": 9, "data": {"text": TEXT}, "predictions": [make_annotation()]} | keys
    assert read_rows(task) == [{"id": 9, "text": TEXT}]
    assert read_rows(task, read_predictions=True)[0]["relations"] == [FOUNDED]


@pytest.mark.parametrize(("result", "keys"), [([{"type": "rating"}], {}), ([], {"relations": []})])
def test_label_studio_task_without_regions_has_no_spans(read_rows, result, keys):
    task = {"id": 9, "data": {"text": TEXT}, "annotations": [{"result": result}]}
    assert read_rows(task) == [{"id": 9, "text": TEXT} | keys]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"data": {"text": TEXT}, "annotations": [make_annotation(labels=[])]}, "has no label"),
        (
            {"data": {"text": TEXT}, "annotations": [make_annotation(to_id="z")]},
            "region that the annotation lacks",
        ),
        ({"data": {"text": "x" + TEXT}, "annotations": [make_annotation()]}, "covers 'xAda Lee', not"),
        ({"text": TEXT, "annotation_id": 1, "annotator": 1, "lead_time": 2.5}, "JSON-MIN"),
    ],
)
def test_label_studio_errors(read_rows, task, message):
    with pytest.raises(RclusError, match=message):
        read_rows(task)


def test_brat_by_either_file_or_the_directory(write_files, load_records):
    path = write_files("a.ann", ANN, **{"a.txt": TEXT, "annotation.conf": ""})
    expected = [{"id": "a.txt", "text": TEXT, "spans": [ADA, ACME], "relations": [FOUNDED]}]
    for source in (path, path.with_suffix(".txt"), path.parent):
        assert load_records(source) == expected


def test_brat_counts_the_byte_order_mark(write_files):
    (record,) = read_records(write_files("a.ann", "\ufeffT1\tX 5 8\tZoë\n", **{"a.txt": "\ufeffHey Zoë"}))
    assert record["spans"] == [{"start": 5, "end": 8, "label": "X"}] and record["text"][5:8] == "Zoë"


def test_brat_counts_windows_line_ends(write_files):
    ann = "T1\tX 4 7\tAda\r\nT2\tX 0 2\tHi\r\n*\tSame T1 T2\r\nN1\tReference T1 Wiki:Q1\tAda\r\n"
    (record,) = read_records(write_files("a.ann", ann, **{"a.txt": "Hi\r\nAda"}))
    assert record["spans"][0] == {"start": 4, "end": 7, "label": "X", "kb_id": "Wiki:Q1"}
    assert [relation["head"] for relation in record["relations"]] == [[4, 7], [0, 2]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("16 20", "15 19", "line 3: T2 runs from 15"),
        ("Arg2:T1", "Arg2:T7", 'line 1: no entity has the id "T7"'),
    ],
)
def test_brat_errors(write_files, old, new, message):
    with pytest.raises(RclusError, match=f"a.ann, {message}"):
        list(read_records(write_files("a.ann", ANN.replace(old, new), **{"a.txt": TEXT})))
