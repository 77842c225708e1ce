import pytest
import spacy

from spacy_rclus import RclusError
from spacy_rclus.labeling.kb import KnowledgeBase
from spacy_rclus.schema import Schema
from spacy_rclus.text.lexicon import get_lexicon

FACTS = """head\trelation\ttail
MICROSOFT CORP.\tfounded_by\tWilliam Henry Gates
Tom Reed\tspouse\tMary Shaw
Tom Reed\tplace_of_birth\tAustin, Texas
Tom Reed\tdate_of_birth\t1962-07-05 00:00:00
Mary Shaw\tplace_of_birth\tMalmo
"""


@pytest.fixture
def labeler(tmp_path):
    (tmp_path / "kb.tsv").write_text(FACTS)
    nlp = spacy.blank("en")
    nlp.add_pipe("rclus_kb_labeler", config={"kb": str(tmp_path / "kb.tsv")})
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "kb.tsv").unlink()
    return spacy.load(tmp_path / "saved").get_pipe("rclus_kb_labeler")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Microsoft praised William Gates.", {("Microsoft", "founded_by", "William Gates")}),
        ("Gates visited Microsoft.", {("Microsoft", "founded_by", "Gates")}),
        (
            "Mary Shaw saw Tom Reed.",
            {("Mary Shaw", "spouse", "Tom Reed"), ("Tom Reed", "spouse", "Mary Shaw")},
        ),
        ("Tom Reed left Austin.", {("Tom Reed", "place_of_birth", "Austin")}),
        ("Tom Reed left Austin, Texas.", {("Tom Reed", "place_of_birth", "Austin")}),
        ("Tom Reed left Austin, Minnesota.", set()),
        ("Tom Reed sang on 5 July 1962.", {("Tom Reed", "date_of_birth", "5 July 1962")}),
        ("Tom Reed sang on 7 May 1962.", set()),
        ("Mary Shaw left Malmö.", {("Mary Shaw", "place_of_birth", "Malmö")}),
        ("Reed saw Shaw.", set()),
        ("Melinda Gates visited Microsoft.", set()),
    ],
)
def test_saved_facts_match_short_names_in_any_case(rules, labeler, text, expected):
    assert {(r.head.text, r.label, r.tail.text) for r in labeler(rules(text))._.relations} == expected


def test_no_facts_is_an_error(rules):
    with pytest.raises(RclusError, match="needs facts"):
        spacy.blank("en").add_pipe("rclus_kb_labeler")(rules("Tom Reed sang."))


def test_ambiguous_dates_are_reported():
    with pytest.warns(UserWarning, match='"05/07/1962" can be 1962-05-07 or 1962-07-05'):
        KnowledgeBase([("Tom Reed", "date_of_birth", "05/07/1962")], Schema.load(), get_lexicon("en"))
