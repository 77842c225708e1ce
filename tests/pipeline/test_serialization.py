"""Saving and loading the components' settings."""

import pytest
import spacy
import srsly

from spacy_rclus import RclusError
from spacy_rclus.label_model.model import LabelModel, Weight

from .helpers import BORN, FOUNDED, TEXT, get_facts


def build_blank(factory="rclus_pattern_labeler", **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("rclus_triples")
    return nlp, nlp.add_pipe(factory, config=config)


@pytest.fixture(params=["disk", "bytes"])
def reload(request, tmp_path):
    def reload_pipeline(nlp):
        if request.param == "bytes":
            config = spacy.util.load_config_from_str(nlp.config.to_str())
            return spacy.util.load_model_from_config(config).from_bytes(nlp.to_bytes())
        nlp.to_disk(tmp_path)
        return spacy.load(tmp_path)

    return reload_pipeline


def test_attributes_that_were_set_are_saved(reload):
    nlp, labeler = build_blank()
    labeler.threshold, labeler.schema, labeler.label_model = 0.97, BORN, LabelModel({"path": Weight(1, 2)})
    labeler.thresholds["born_in"] = 0.2
    nlp.get_pipe("rclus_triples").max_neighbors = 3
    loaded = reload(reload(nlp))
    copy = loaded.get_pipe("rclus_pattern_labeler")
    assert (copy.threshold, copy.thresholds, copy.labels) == (0.97, {"born_in": 0.2}, ("born_in",))
    assert copy.label_model == labeler.label_model and loaded.get_pipe("rclus_triples").max_neighbors == 3


@pytest.mark.parametrize("label", ["per:title", "org.founder", "a=b", "top members/employees", "#1", "[x]"])
def test_any_label_can_have_a_threshold(reload, label):
    relation = {"head": "PERSON", "tail": "MONEY", "phrase": "{head} paid ${tail}"}
    nlp, _ = build_blank(schema={"relations": {label: relation}}, thresholds={label: 0.9})
    copy = reload(nlp).get_pipe("rclus_pattern_labeler")
    assert copy.thresholds == {label: 0.9} and copy.schema.relations[label].phrase == ("{head} paid ${tail}",)


def test_config_overrides_at_load_replace_the_saved_values(tmp_path):
    nlp, labeler = build_blank(schema=FOUNDED)
    nlp.add_pipe("rclus_function_labeler")
    labeler.threshold = 0.97
    nlp.to_disk(tmp_path / "saved")
    srsly.write_yaml(tmp_path / "born.yml", BORN)
    overrides = {"schema": str(tmp_path / "born.yml"), "threshold": 0.6}
    loaded = spacy.load(tmp_path / "saved", config={"components": {"rclus_pattern_labeler": overrides}})
    assert loaded.get_pipe("rclus_pattern_labeler").threshold == 0.6
    assert [component.labels for _, component in loaded.pipeline[1:]] == [("born_in",)] * 2


def test_the_kb_is_saved_and_can_be_overridden(base, tmp_path):
    for name, row in (
        ("first", "Microsoft,founded_by,Bill Gates"),
        ("second", "Tom Reed,place_of_birth,Paris"),
    ):
        (tmp_path / f"{name}.csv").write_text(f"head,relation,tail\n{row}\n")
    build_blank("rclus_kb_labeler", kb=str(tmp_path / "first.csv"))[0].to_disk(tmp_path / "saved")
    (tmp_path / "first.csv").unlink()
    override = {"components.rclus_kb_labeler.kb": str(tmp_path / "second.csv")}
    labels = [get_facts(spacy.load(tmp_path / "saved", config=c)(base(TEXT)))[0][1] for c in ({}, override)]
    assert labels == ["founded_by", "place_of_birth"]


def test_a_trained_component_refuses_a_schema_with_other_relations(tmp_path):
    build_blank("rclus_rehession", schema=FOUNDED)[0].to_disk(tmp_path / "saved")
    srsly.write_yaml(tmp_path / "born.yml", BORN)
    with pytest.raises(RclusError, match="was trained on the relations founded_by"):
        spacy.load(
            tmp_path / "saved", config={"components.rclus_rehession.schema": str(tmp_path / "born.yml")}
        )


@pytest.mark.parametrize("config", [{"threshold": 70}, {"threshold": -1}, {"thresholds": {"ceo": 90}}])
def test_a_threshold_that_is_no_probability_is_refused_at_once(config):
    with pytest.raises(RclusError, match="from 0 to 1"):
        build_blank(**config)
