from contextlib import suppress

import pytest
import spacy
import yaml
from hypothesis import given
from hypothesis import strategies as st

from spacy_rclus.errors import RclusError
from spacy_rclus.schema import Schema, parse_example

PHRASE = '"{head} was founded by {tail}"'
BASE = f"relations:\n  founded_by:\n    head: ORG\n    tail: PERSON\n    phrase: {PHRASE}\n"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(30))


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "schema.yml"

    def load(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Schema.load(path)

    return load


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff---\n" + BASE.replace("\n", "\r\n"),
        BASE.replace(": ", ":\xa0").replace("was ", "was\xa0"),
        "version:\nexclusive:\nentities:\n" + BASE + "    triggers:\n    #  - found\n    symmetric:\n",
        BASE + "    symmetric: no\n",
        BASE.replace(PHRASE, "“{head} was founded by {tail}”").replace("ORG", "[‘ORG’]"),
        BASE.replace("founded_by", "„founded_by“").replace("PERSON", "\n      - «PERSON»"),
        BASE.replace("head: ORG", "<<: {head: [ORG], tail: GPE}"),
    ],
)
def test_formatting_variants_give_the_same_schema(load, content):
    assert load(content).to_dict() == load(BASE).to_dict()


def test_numbers_are_words_as_typed(load):
    relation = load(BASE + "    triggers: [007, 1.10, 2020-01-02]\n    max_path: 3\n").relations["founded_by"]
    assert (relation.triggers, relation.max_path) == (("007", "1.10", "2020-01-02"), 3)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[“own”, ‘set up’]", ("own", "set up")),
        ('["own, hold", "“x”", "-based"]', ("own, hold", "“x”", "-based")),
        ("\n      - 1,000\n      - 2,4-D\n      - and/or", ("1,000", "2,4-D", "and/or")),
        ("[own, set\n      up]", ("own", "set up")),
        ("[owners’, ’s]", ("owners’", "’s")),
    ],
)
def test_triggers_with_punctuation(load, typed, expected):
    assert load(f"{BASE}    triggers: {typed}").relations["founded_by"].triggers == expected


def test_a_type_may_list_a_word_list_or_an_extended_label(load):
    schema = load(BASE + "entities:\n  ORG: [ORG, NORP]\n  CROP: {words: [tea]}\n  TOPIC: [ORG, CROP]")
    assert schema.entities["TOPIC"].labels == ("ORG", "CROP")


def test_default_schema_and_its_functional_relations():
    schema = Schema.load("default")
    assert schema == Schema.load()
    assert schema.relations["date_of_birth"].functional and not schema.relations["spouse"].functional


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BASE.replace("phrase", "Phrases"), 'line 5, relation "founded_by": unknown key.*mean "phrase"'),
        (BASE + "entites:\n", 'line 6: unknown key "entites". Did you mean "entities"'),
        (BASE + "entities:\n  X: {word: [a]}", 'line 7, entity type "X": unknown key.*mean "words"'),
        (BASE + "    head: GPE\n", 'line 6: "head" is already on line 3'),
        (BASE + "  founded_by:\n", 'line 6: "founded_by" is already on line 2'),
        (BASE + "    triggers:\n      - found\n      - no\n", 'line 8.*bare no .*quotes: "no"'),
        (BASE.replace("ORG", "NO"), 'line 3.*quotes: "NO"'),
        (BASE.replace("founded_by", "on"), 'line 2.*quotes: "on"'),
        (BASE + "entities:\n  X: no", 'line 7.*quotes: "no"'),
        (BASE.replace('"', ""), "line 5.*double quotes"),
        (BASE + "    examples:\n      - {tail: Ada} founded {head: Acme}.", "line 7.*double quotes"),
        (BASE + "    examples:\n      - {tail: Ada}", "line 7.*double quotes"),
        (BASE + "    examples: Ada founded Acme.", "line 6.*must mark both arguments"),
        (BASE.replace("{tail}", "them"), "line 5.*needs {head} and {tail}"),
        (BASE + "    triggers: found, start", r"line 6.*\[found, start\]"),
        (BASE + "    triggers:\n      - buy\n      - own, hold", r"line 8.*\[own, hold\]"),
        (BASE + "    triggers: [own; hold]", r"line 6.*\[own, hold\]"),
        (BASE + "    triggers:\n      - own,\n      - hold", r"line 7.*\[own\]"),
        (BASE.replace("PERSON", "PERSON|ORG"), r"line 4.*\[PERSON, ORG\]"),
        (BASE + "entities:\n  X:\n    words:\n      - tea,rice", r"line 9.*\[tea, rice\]"),
        (BASE + "    triggers:\n      own\n      hold", 'line 7: "own hold" spans several lines'),
        (BASE + "    triggers:\n      - own\n        hold", "line 7.*several lines"),
        (BASE + "    triggers: [own\n      hold]", "line 6.*several lines"),
        (BASE + "    triggers: |\n      own\n      hold\n", "line 6.*several lines"),
        (BASE + "entities:\n  X:\n    GPE\n    LOC", "line 8.*several lines"),
        (BASE + "    triggers:\n      -own", 'line 7: "-own" starts with'),
        (BASE + "    triggers: [“own, hold”]", "line 6.*curly quote"),
        (BASE + "    patterns: [“{tail} owns {head}”]", "line 6.*straight double quotes"),
        (BASE + "entities:\n  A: [GPE, LOC]\n  B: {labels: [A, FAC]}", 'line 8.*"B".*not nest.*GPE, LOC'),
        (BASE + "    max_path: 0", "line 6.*greater than or equal to 1"),
        (BASE + "    symmetric: maybe", "line 6.*true or false"),
        (BASE.replace("PERSON", ""), 'line 4.*"tail" is missing'),
        (BASE.replace("  founded_by", "- founded_by"), 'line 1: "relations" is .*names indented'),
        (BASE.replace("    tail", "\ttail"), "line 4.*spaces, not tabs"),
        ("version: 2\nrules: []", "format 2.*Upgrade"),
        ("# Nothing yet\n", "is empty"),
        ("founded_by", "line 1.*should have keys"),
        ((BASE + "# é").encode("cp1252"), "line 6: this is not UTF-8"),
        ("relations: !!python/name:os.getcwd", "line 1: not valid YAML"),
        ("#" * 5_000_001, "over 5,000,000 bytes"),
        ("[" * 100_000, "nested over 20"),
        (CHAIN, "nested over 20"),
        (ALIASES, "over 500,000 values"),
        ("a: &a [*a]", "over 500,000 values"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_errors_name_the_file_line_and_fix(load, content, message):
    with pytest.raises(RclusError, match=f"schema.yml.*{message}"):
        load(content)


def test_errors_without_a_file(tmp_path):
    with pytest.raises(RclusError, match='The schema, relation "x": "head" is missing'):
        Schema.load({"relations": {"x": {}}})
    with pytest.raises(RclusError, match="none.yml cannot be read"):
        Schema.load(tmp_path / "none.yml")


WORDS = st.sampled_from(["no", "On", "null", "007", "1e3", "é", "x: y", "#", "~", "<<"])


@given(st.dictionaries(WORDS, st.lists(WORDS), min_size=1))
def test_round_trip(load, triggers):
    relation = {"head": "A", "tail": ["B"], "phrase": "{head} of {tail}"}
    schema = Schema.load({"relations": {name: relation | {"triggers": triggers[name]} for name in triggers}})
    assert load(yaml.safe_dump(schema.to_dict())) == schema


@given(st.integers(0, len(BASE)), st.text(" \n\t:-[]{}&*!?\"'#a\0", max_size=4))
def test_random_edits_never_crash(load, position, insertion):
    with suppress(RclusError):
        assert load(BASE[:position] + insertion + BASE[position + 1 :]).labels


def test_parse_example():
    assert parse_example("In May {tail: Ada} founded {head:Acme }.") == (
        "In May Ada founded Acme.",
        {"tail": (7, 10), "head": (19, 23)},
    )


SUPPLIES = {"head": "ORG", "tail": "ORG", "phrase": "{head} supplies {tail}"}


@pytest.mark.parametrize("extends", ["default", "Default", "“default”"])
def test_extends_alone_gives_the_default_schema_without_its_threshold(load, extends):
    assert load(f"extends: {extends}\nrelations:\n") == Schema.load().model_copy(update={"threshold": None})


def test_empty_extends_is_absent(load):
    assert load("extends:\n" + BASE).labels == ("founded_by",)


def test_extends_appends_relations_and_resolves_them_in_to_dict():
    schema = Schema.load({"extends": "default", "relations": {"supplies": SUPPLIES}})
    assert schema.labels == (*Schema.load().labels, "supplies")
    assert schema.entities == Schema.load().entities
    assert "extends" not in schema.to_dict()
    assert Schema.load(schema.to_dict()).relations == schema.relations


def test_redefinition_replaces_a_relation_and_adds_to_a_type(load):
    schema = load("extends: default\nentities:\n  PLACE: [FAC, GPE]\n  TITLE: {words: [sommelier]}\n" + BASE)
    assert schema.labels == Schema.load().labels
    assert schema.relations["founded_by"] == load(BASE).relations["founded_by"]
    assert schema.entities["PLACE"].labels == ("GPE", "LOC", "FAC")
    assert schema.entities["TITLE"].words == (*Schema.load().entities["TITLE"].words, "sommelier")


@pytest.mark.parametrize(("line", "expected"), [("", True), ("exclusive:", True), ("exclusive: no", False)])
def test_extends_is_relative_to_each_file_and_inherits_exclusive(tmp_path, line, expected):
    (tmp_path / "common").mkdir()
    (tmp_path / "common/root.yml").write_text("exclusive: true\n" + BASE)
    (tmp_path / "common/parent.yml").write_text("extends: root.yml\n" + BASE.replace("founded_by", "second"))
    (tmp_path / "child.yml").write_text(f"extends: common/parent.yml\n{line}")
    schema = Schema.load(tmp_path / "child.yml")
    assert (schema.labels, schema.exclusive) == (("founded_by", "second"), expected)


@pytest.mark.parametrize(
    ("child", "parent", "expected"),
    [
        ("\nextends: child.yml", "", r"child.yml, line 2: .*cycle"),
        ("extends: parent.yml", "\n\nextends: ./child.yml", r"parent.yml, line 3: .*cycle"),
        ("\nextends: defualt", "", r'child.yml, line 2: .*defualt, which is not a file. Write "default"'),
        ("\nextends: [default, parent.yml]", "", r'child.yml, line 2: "extends" is .*single'),
        ("\nextend: default", "", r'child.yml, line 2: unknown key "extend".*"extends"'),
        ("extends: parent.yml", BASE.replace("tail:", "tale:"), r'parent.yml, line 4, relation "founded_by"'),
        (
            "extends: default\nrelations:\n  ceo: {triggers: boss}",
            "",
            r'child.yml, line 3, .*"head" is missing',
        ),
        ("extends: default\nentities:\n  SITE: [PLACE, FAC]", "", r"child.yml, line 3, .*do not nest"),
    ],
)
def test_extends_errors_name_the_file_and_line(tmp_path, child, parent, expected):
    (tmp_path / "child.yml").write_text(child)
    (tmp_path / "parent.yml").write_text(parent)
    with pytest.raises(RclusError, match=expected):
        Schema.load(tmp_path / "child.yml")


def test_saved_pipeline_does_not_need_the_parent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parent.yml").write_text(BASE)
    nlp = spacy.blank("en")
    schema = {"extends": "parent.yml", "relations": {"supplies": SUPPLIES}}
    nlp.add_pipe("rclus_pattern_labeler", config={"schema": schema})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "parent.yml").unlink()
    labeler = spacy.load(tmp_path / "pipeline").get_pipe("rclus_pattern_labeler")
    assert labeler.schema.labels == ("founded_by", "supplies")


def load_word_file(tmp_path, name, content, key="words_file"):
    (tmp_path / name).write_bytes(content)
    relation = "{head: GPE, tail: CROP, phrase: '{head} grows {tail}'}"
    (tmp_path / "schema.yml").write_text(
        f"entities:\n  CROP: {{{key}: {name}}}\nrelations:\n  grows: {relation}"
    )
    return Schema.load(tmp_path / "schema.yml")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crops.txt", "maté\nsugar cane".encode()),
        ("crops.txt", "\ufeffmate\u0301 \r\n\r\nsugar\xa0cane\r\nmaté\r\n".encode()),
        ("crops.txt", "maté\t\r\nsugar cane\t\r\n".encode("utf-16")),
        ("crops.csv", '"maté",\rsugar cane,'.encode()),
    ],
)
def test_a_word_file_is_read_into_the_schema(tmp_path, name, content):
    assert load_word_file(tmp_path, name, content).to_dict()["entities"] == {
        "CROP": {"words": ["maté", "sugar cane"]}
    }


@pytest.mark.parametrize(
    ("name", "content", "key", "expected"),
    [
        ("crops.txt", "maté".encode("latin-1"), "words_file", "is not UTF-8"),
        ("crops.txt", b"\n", "words_file", "is empty"),
        ("crops.csv", b"rice\nrye;4", "words_file", "several columns on line 2"),
        ("crops.txt", b"rice", "words", 'Write "words_file: crops.txt"'),
        ("crops.txt", b"rice", "examples", 'examples need a "description"'),
        (
            "crops.txt",
            b"rice",
            "description: a crop, fruit or nut, words_file",
            "description that has a comma in quotes",
        ),
    ],
)
def test_a_faulty_entity_type_is_located(tmp_path, name, content, key, expected):
    with pytest.raises(RclusError, match=f'line 2, entity type "CROP": .*{expected}'):
        load_word_file(tmp_path, name, content, key)


def test_a_qualifier_cannot_shadow_a_facts_attribute():
    relation = {
        "head": "ORG",
        "tail": "ORG",
        "phrase": "{head} owns {tail}",
        "qualifiers": {"end_date": "DATE"},
    }
    with pytest.raises(RclusError, match='every fact has the attribute "end_date"'):
        Schema.load({"relations": {"owns": relation}})
