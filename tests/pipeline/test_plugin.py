import json
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

from spacy_rclus import RclusError, get_relations

CODE = """
import sys, spacy
from spacy.tokens import Doc
nlp = spacy.blank("en")
print(sorted(name for name in sys.modules if name.startswith("spacy_rclus")), Doc.has_extension("relations"))
nlp = spacy.load("en_core_web_md")
nlp.add_pipe("rclus_triples")
nlp.add_pipe("rclus_pattern_labeler")
print(nlp("Bill Gates founded Microsoft.")._.relations, "spacy_rclus.models" in sys.modules)
"""


def test_entry_points_cost_other_users_nothing_and_rules_load_no_model():
    lines = subprocess.run(
        [sys.executable, "-c", CODE], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert lines[0] == "['spacy_rclus', 'spacy_rclus.pipeline', 'spacy_rclus.pipeline.factories'] False"
    assert "'Microsoft', founded_by, 'Bill Gates'" in lines[1] and lines[1].endswith("False")


def test_another_plugins_extension_is_left_alone(rules):
    Doc.set_extension("relations", default="theirs", force=True)
    try:
        doc = rules("Bill Gates founded Microsoft.")
        assert doc._.relations == "theirs" and get_relations(doc)[0].label == "founded_by"
    finally:
        Doc.set_extension("relations", getter=get_relations, force=True)


def test_the_schema_is_saved_with_the_pipeline_and_newer_formats_are_refused(tmp_path):
    schema = tmp_path / "schema.yml"
    schema.write_text('relations: {sued: {head: ORG, tail: ORG, phrase: "{head} sued {tail}"}}')
    nlp = spacy.blank("en")
    nlp.add_pipe("rclus_pattern_labeler", config={"schema": str(schema)})
    nlp.to_disk(tmp_path / "saved")
    schema.unlink()
    assert spacy.load(tmp_path / "saved").get_pipe("rclus_pattern_labeler").labels == ("sued",)
    settings = tmp_path / "saved/rclus_pattern_labeler/cfg"
    settings.write_text(json.dumps({"version": 99}))
    with pytest.raises(RclusError, match="Upgrade spacy-rclus"):
        spacy.load(tmp_path / "saved")
