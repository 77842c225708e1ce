import json
import re

import pytest
import spacy

from spacy_rclus.checking.check import check_schema
from spacy_rclus.corpus import read_records, to_record
from spacy_rclus.extraction.pipelines import annotate_records
from spacy_rclus.schema import PROJECT_TEMPLATE, Schema

SCHEMAS = PROJECT_TEMPLATE / "assets/schemas"
# A TACRED example's subject is in <>, and its object in [], each after its type.
SHARED_EXAMPLES = {
    "per:city_of_birth": "<PERSON Nora Quill> was born in [CITY Dayton] .",
    "per:stateorprovince_of_death": "<PERSON Nora Quill> died in [STATE_OR_PROVINCE Ohio] .",
    "per:countries_of_residence": "<PERSON She> has lived in [COUNTRY Peru] for years .",
    "per:title": "[TITLE Senator] <PERSON Nora Quill> spoke first .",
    "per:religion": "<PERSON Nora Quill> is a [RELIGION Quaker] .",
    "per:charges": "<PERSON He> was convicted of [CRIMINAL_CHARGE perjury] .",
    "per:cause_of_death": "<PERSON He> died of [CAUSE_OF_DEATH pneumonia] .",
    "per:spouse": "<PERSON Nora Quill> married [PERSON Tom Reed] .",
    "per:schools_attended": "<PERSON She> graduated from [ORGANIZATION Alder College] .",
    "org:founded_by": "<ORGANIZATION Norvik> was founded by [PERSON Tom Reed] .",
    "org:number_of_employees/members": "<ORGANIZATION Norvik> employs [NUMBER 300] people .",
    "no_relation": "<PERSON Nora Quill> criticised [ORGANIZATION Norvik] .",
}
DATASET_EXAMPLES = {
    "tacred": {"org:city_of_headquarters": "<ORGANIZATION Norvik> is based in [CITY Oslo] ."},
    "retacred": {"org:city_of_branch": "<ORGANIZATION Norvik> has an office in [CITY Oslo] ."},
}


def make_tacred_row(label, marked):
    row = {"id": label, "relation": label, "token": []}
    for bracket, type_, words, word in re.findall(r"([<\[])(\w+) (.+?)[>\]]|(\S+)", marked):
        start = len(row["token"])
        row["token"] += (words or word).split()
        if bracket:
            role = "subj" if bracket == "<" else "obj"
            row |= {f"{role}_start": start, f"{role}_end": len(row["token"]) - 1, f"{role}_type": type_}
    return row


def extract_relations(rules, name, records):
    labeler = spacy.blank("en").add_pipe(
        "rclus_pattern_labeler", config={"schema": str(SCHEMAS / f"{name}.yml")}
    )
    with rules.select_pipes(disable="rclus_pattern_labeler"):
        annotated = list(annotate_records(rules, records))
    return [to_record(labeler(doc), record)["relations"] for doc, record in annotated]


@pytest.mark.parametrize("name", DATASET_EXAMPLES)
def test_tacred_schemas_label_tacred_files(rules, tmp_path, name):
    path = tmp_path / "dev.json"
    path.write_text(
        json.dumps([make_tacred_row(*item) for item in (SHARED_EXAMPLES | DATASET_EXAMPLES[name]).items()])
    )
    records = list(read_records(path))
    for record, predicted in zip(records, extract_relations(rules, name, records), strict=True):
        assert {r["label"] for r in predicted} == {record["id"]} - {"no_relation"}, record["text"]
        for gold in record["relations"]:
            assert (list(gold["head"]), list(gold["tail"])) in [(r["head"], r["tail"]) for r in predicted]


def test_retacred_differs_only_in_its_branches():
    tacred, retacred = (Schema.load(SCHEMAS / f"{name}.yml") for name in DATASET_EXAMPLES)
    assert tacred.exclusive and retacred.exclusive
    assert len(tacred.labels) == 29
    assert retacred.labels == tuple(label.replace("headquarters", "branch") for label in tacred.labels)
    for label in set(tacred.labels) & set(retacred.labels):
        assert tacred.relations[label] == retacred.relations[label]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Microsoft bought Nokia in 2014.", {("Microsoft", "acquired", "Nokia")}),
        ("Nokia was acquired by Microsoft.", {("Microsoft", "acquired", "Nokia")}),
        ("Toyota bought a stake in Mazda.", {("Toyota", "invested_in", "Mazda")}),
        (
            "Sony teamed up with Honda.",
            {("Sony", "partnered_with", "Honda"), ("Honda", "partnered_with", "Sony")},
        ),
        ("Sony sued Honda.", set()),
    ],
)
def test_company_news(rules, text, expected):
    [predicted] = extract_relations(rules, "company_news", [{"id": "1", "text": text}])
    assert {(r["head_text"], r["label"], r["tail_text"]) for r in predicted} == expected


def test_company_news_passes_the_check(base):
    records = read_records(PROJECT_TEMPLATE / "assets/corpus.jsonl")
    deals = [r for r in records if re.search("acquired|stake in|partnership", r["text"])]
    findings = check_schema(base, Schema.load(SCHEMAS / "company_news.yml"), deals)
    assert (findings.errors, findings.warnings) == ([], [])
    assert all(result.match_count for result in findings.relations.values())


def extract_acquisitions(rules, text):
    triples = {(r.head.text, r.label, r.tail.text) for r in rules(text)._.relations}
    return {triple for triple in triples if triple[1] in ("acquired", "subsidiary_of")}


@pytest.mark.parametrize(
    "text",
    [
        "Microsoft bought Nokia.",
        "Microsoft buys Nokia.",
        "Microsoft purchased Nokia in 2014.",
        "Microsoft bought Nokia from Sony.",
        "Nokia was bought by Microsoft.",
        "Nokia was taken over by Microsoft.",
        "Microsoft's purchase of Nokia closed in May.",
        "Nokia's acquisition by Microsoft closed in May.",
        "Microsoft completed the acquisition of Nokia.",
    ],
)
def test_default_schema_gives_an_acquisition_both_relations(rules, text):
    expected = {("Microsoft", "acquired", "Nokia"), ("Nokia", "subsidiary_of", "Microsoft")}
    assert extract_acquisitions(rules, text) == expected


@pytest.mark.parametrize("text", ["Microsoft buys chips from Nokia.", "Microsoft did not buy Nokia."])
def test_default_schema_finds_no_acquisition(rules, text):
    assert extract_acquisitions(rules, text) == set()
