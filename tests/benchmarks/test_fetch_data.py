import hashlib
import json
import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from spacy_rclus.corpus import read_records

CONLL04_DEV = {
    "tokens": ["Nora", "Quill", "left", "Oslo", "for", "Norvik", "Marine", "Ltd", "."],
    "tags": ["B-Peop", "L-Peop", "O", "U-Loc", "O", "B-Org", "I-Org", "L-Org", "O"],
    "relations": [{"head": 0, "tail": 2, "type": "Work_For"}],
    "orig_id": 7,
}
CONLL04_TRAIN = {"tokens": ["Monday", "."], "tags": ["U-Other", "O"], "relations": [], "orig_id": 8}


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("fetch_data")


@pytest.fixture
def publish_set(script, monkeypatch, tmp_path):
    """Write a set's source files to a local mirror, and return the arguments that fetch it from there."""

    def publish_set(name, **contents):
        for split, content in contents.items():
            source = script.SOURCES[name][split]
            path = tmp_path / "mirror" / source.path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())
            md5 = hashlib.md5(content.encode()).hexdigest()
            monkeypatch.setitem(script.SOURCES[name], split, replace(source, md5=md5))
        return [str(tmp_path / "data"), "--sets", name, "--base-url", (tmp_path / "mirror").as_uri()]

    return publish_set


@pytest.fixture
def conll04_arguments(publish_set):
    return publish_set(
        "conll04", train=json.dumps([CONLL04_DEV, CONLL04_TRAIN]), dev=json.dumps([CONLL04_DEV])
    )


def list_spans(record):
    return [(record["text"][span["start"] : span["end"]], span["label"]) for span in record["spans"]]


def list_triples(record):
    text = record["text"]
    return [(text[slice(*r["head"])], r["label"], text[slice(*r["tail"])]) for r in record["relations"]]


def test_conll04(script, conll04_arguments, tmp_path):
    script.main(conll04_arguments)
    [dev] = read_records(tmp_path / "data/conll04/dev.jsonl")
    assert (dev["id"], dev["text"]) == ("7", "Nora Quill left Oslo for Norvik Marine Ltd .")
    assert list_spans(dev) == [("Nora Quill", "PERSON"), ("Oslo", "LOC"), ("Norvik Marine Ltd", "ORG")]
    assert list_triples(dev) == [("Nora Quill", "work_for", "Norvik Marine Ltd")]


def test_training_files_exclude_dev_texts_and_only_gold_has_labels(script, conll04_arguments, tmp_path):
    script.main(conll04_arguments)
    [train] = read_records(tmp_path / "data/conll04/train.jsonl")
    [gold] = read_records(tmp_path / "data/conll04/train.gold.jsonl")
    assert list_spans(train) == list_spans(gold) == [("Monday", "MISC")]
    assert "relations" not in train and gold["relations"] == []


def test_chemprot(script, publish_set, tmp_path):
    abstract = {
        "doc_key": "12",
        "sentences": [["Zorafen", "is", "new", "."], ["Zorafen", "blocks", "kinase", "Q", "."]],
        "ner": [[[0, 0, "CHEMICAL"]], [[6, 7, "GENE-Y"], [4, 4, "CHEMICAL"]]],
        "relations": [[], [[4, 4, 6, 7, "CPR:4"], [4, 4, 6, 7, "CPR:2"]]],
    }
    script.main(publish_set("chemprot", train=json.dumps(abstract), dev=json.dumps(abstract) + "\n"))
    [dev] = read_records(tmp_path / "data/chemprot/dev.jsonl")
    assert dev["id"] == "12:1"
    assert list_spans(dev) == [("Zorafen", "CHEMICAL"), ("kinase Q", "GENE")]
    assert list_triples(dev) == [("Zorafen", "inhibits", "kinase Q")]


def test_semeval_is_partitioned(script, publish_set, tmp_path):
    content = "".join(
        f'{i}\t"<e1>Leak</e1> {i} came from <e2>rust</e2>."\r\nCause-Effect(e2,e1)\r\nComment:\r\n\r\n'
        for i in range(1510)
    )
    script.main(publish_set("semeval", train=content, dev=content))
    dev, train = (list(read_records(tmp_path / f"data/semeval/{name}.jsonl")) for name in ("dev", "train"))
    assert (len(dev), len(train), len({record["id"] for record in dev + train})) == (1500, 10, 1510)
    assert list_triples(dev[0]) == [("rust", "cause_effect", "Leak")]


def test_redocred(script, publish_set, tmp_path):
    document = {
        "sents": [
            ["Tom", "Reed", "(", "born", "1950", ")", "paints", "."],
            ["Reed", "'s", "son", "is", "Al"],
        ],
        "vertexSet": [
            [{"sent_id": 0, "pos": [0, 2]}, {"sent_id": 1, "pos": [0, 1]}],
            [{"sent_id": 0, "pos": [4, 5]}],
            [{"sent_id": 1, "pos": [4, 5]}],
        ],
        "labels": [
            {"h": 0, "t": 1, "r": "P569"},
            {"h": 0, "t": 2, "r": "P40"},
            {"h": 2, "t": 0, "r": "P22"},
            {"h": 2, "t": 0, "r": "P737"},
        ],
    }
    script.main(publish_set("redocred", dev=json.dumps([document])))
    first, second = read_records(tmp_path / "data/redocred/dev.jsonl")
    assert (first["text"], second["text"]) == ("Tom Reed (born 1950) paints.", "Reed's son is Al")
    assert list_triples(first) == [("Tom Reed", "date_of_birth", "1950")]
    assert list_triples(second) == [("Al", "child_of", "Reed")]
    assert len(first["scope"]) == 11
    assert not (tmp_path / "data/redocred/train.jsonl").exists()


def test_wrong_checksum_writes_nothing(script, conll04_arguments, tmp_path):
    (tmp_path / "mirror" / script.SOURCES["conll04"]["train"].path).write_text("[]")
    with pytest.raises(SystemExit, match="conll04_train.json has the MD5"):
        script.main(conll04_arguments)
    assert not (tmp_path / "data").exists()


def test_only_verified_downloads_are_reused(script, conll04_arguments, tmp_path):
    script.main(conll04_arguments)
    shutil.rmtree(tmp_path / "mirror")
    with pytest.raises(SystemExit, match="--overwrite"):
        script.main(conll04_arguments)
    script.main([*conll04_arguments, "--overwrite"])
    (tmp_path / "data/conll04/source/conll04_dev.json").write_text("[]")
    with pytest.raises(SystemExit, match="conll04_dev.json cannot be downloaded"):
        script.main([*conll04_arguments, "--overwrite"])


def test_no_source_is_a_test_split(script):
    paths = [source.path for splits in script.SOURCES.values() for source in splits.values()]
    assert paths and not any("test" in path.lower() for path in paths)
