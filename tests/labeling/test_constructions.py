import pytest

from spacy_rclus import get_relations
from spacy_rclus.label_model.model import UNFITTED_WEIGHTS
from spacy_rclus.labeling.structure import CONSTRUCTIONS, label_structure

# Each case has a function, a text, an entry that the function votes against, and one on which it abstains.
CASES = [
    ("respectively", "Ann Holm and Tom Berg joined Intel and Nokia, respectively.",
     "Holm employee_or_member_of Nokia", "Berg employee_or_member_of Nokia"),
    ("respectively", "Ann Holm, Eva Lund and Tom Berg died in 1990, 1994 and 2001 respectively.",
     "Holm date_of_death 1994", "Lund date_of_death 1994"),
    ("other conjunct", "Ann Holm founded Intel in 1999 and Nokia in 2005.",
     "Intel date_founded 2005", "Nokia date_founded 2005"),
    ("distributive subject", "Ann Holm and Tom Berg are both married.",
     "Holm spouse Berg", "Holm child_of Berg"),
    ("noun modifier", "Nokia bought Intel shares.",
     "Nokia acquired Intel", "Intel shareholder Nokia"),
    ("noun modifier", "Tom Berg, arrested on fraud charges, died at a cancer clinic.",
     "Berg cause_of_death cancer", "Berg charged_with fraud"),
    ("other event", "Bill Gates, who was born in Seattle, founded Microsoft with Paul Allen in 1975.",
     "Gates date_of_birth 1975", "Microsoft date_founded 1975"),
    ("other event", "Ann Holm was born and raised in Oslo, and died in Paris.",
     "Holm place_of_birth Paris", "Holm place_of_birth Oslo"),
    ("event location", "Ann Holm, who lives in Paris, sued Nokia in Oslo.",
     "Nokia headquarters Oslo", "Holm place_of_residence Paris"),
    ("no subject", "Tom Berg was born in Oslo to Eva Lund.",
     "Lund place_of_birth Oslo", "Berg place_of_birth Oslo"),
    ("outside relative clause", "Nokia, which was founded in Finland, hired Tom Berg.",
     "which founded_by Berg", "Berg employee_or_member_of which"),
    ("outside subject", "Nokia's acquisition of Intel worried Oracle.",
     "Nokia acquired Oracle", "Nokia acquired Intel"),
    ("superseded negation", "Ann Holm did not join Intel then, but she was later hired by Intel.",
     "Holm employee_or_member_of Intel", "Holm founded_by Intel"),
    ("about an associate", "Ann Holm was born in Oslo, and her mother died in 1990.",
     "Holm date_of_death 1990", "Holm place_of_birth Oslo"),
    ("about an associate", "Tom Berg said that Nokia was founded by a friend of Ann Holm.",
     "Nokia founded_by Holm", "Nokia founded_by Berg"),
    ("indirect relative", "Ann Holm's son-in-law, Tom Berg, married Eva Lund.",
     "Berg child_of Holm", "Berg spouse Lund"),
]  # fmt: skip


def get_voted_entries(table, function):
    matrix = label_structure(table)
    is_own = matrix.is_from(f"structure:{function}")
    return {
        f"{document.parse.doc[c.head.root]} {table.labels[column]} {document.parse.doc[c.tail.root]}"
        for (document, c), column in zip(table.get_rows(matrix.row[is_own]), matrix.column[is_own])
    }


@pytest.mark.parametrize(("function", "text", "false_entry", "other_entry"), CASES)
def test_a_function_votes_only_against_its_construction(
    build_table, function, text, false_entry, other_entry
):
    entries = get_voted_entries(build_table(text), function)
    assert false_entry in entries and other_entry not in entries


def test_every_function_has_a_weight_and_a_case():
    assert set(CONSTRUCTIONS) == {f"structure:{case[0]}" for case in CASES} <= set(UNFITTED_WEIGHTS)


def test_a_relation_that_uses_the_term_is_exempt(build_table):
    relation = {"head": "PERSON", "tail": "PERSON", "phrase": "{head} is the son-in-law of {tail}"}
    table = build_table("Tom Berg is the son-in-law of Ann Holm.", schema={"relations": {"in_law": relation}})
    assert len(table) and not get_voted_entries(table, "indirect relative")


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("Ann Holm and Tom Berg divorced in 1990.", "spouse", {"Ann Holm", "Tom Berg"}),
        ("Ann Holm and Tom Berg married each other.", "spouse", {"Ann Holm", "Tom Berg"}),
        ("Ann Holm and Tom Berg are married to other people.", "spouse", set()),
        ("Ann Holm and Eva Lund are sisters.", "sibling", {"Ann Holm", "Eva Lund"}),
        ("Born in Oslo to Eva Lund, Tom Berg became a cook.", "child_of", {"Tom Berg"}),
        ("Born in Oslo to Eva Lund, Tom Berg became a cook.", "place_of_birth", {"Tom Berg"}),
        ("Ann Holm was born in the same town as Tom Berg.", "child_of", set()),
        ("Tom Berg has a son named Peter Berg.", "child_of", {"Peter Berg"}),
        ("Norvik Systems founder and CEO Ann Holm opened the store.", "ceo", {"Norvik Systems"}),
        ("Tom Berg was born in Oslo, not Paris.", "place_of_birth", {"Tom Berg"}),
        ("Ann Holm, not Tom Berg, works for Intel.", "employee_or_member_of", {"Ann Holm"}),
    ],
)
def test_the_heads_of_a_construction_are_extracted(rules, text, label, expected):
    assert {r.head.text for r in get_relations(rules(text)) if r.label == label} == expected
