import pytest

from spacy_rclus.labeling.kinship import find_kinship_entries

WIDOWED = {"head": "PERSON", "tail": "DATE", "phrase": "{head}'s husband died in {tail}"}


def is_about_relative(table, head, label, tail):
    doc = table.documents[0].parse.doc
    pairs = [(doc[c.head.root].text, doc[c.tail.root].text) for c in table.candidates]
    return find_kinship_entries(table)[pairs.index((head, tail)), table.labels.index(label)]


@pytest.mark.parametrize(
    ("text", "entry", "expected"),
    [
        ("Her mother died in 1924.", "Her date_of_death 1924", True),
        ("Her mother, Eva Lund, died in 1924.", "Lund date_of_death 1924", False),
        ("Her mother, Eva Lund, died in 1924.", "Her child_of Lund", False),
        ("The son of Peter Holm was born in Oslo.", "Holm place_of_birth Oslo", True),
        ("She lived with her father's brother, Peter Holm.", "her sibling Holm", True),
        ("She lived with her brother, Peter Holm.", "her sibling Holm", False),
        ("His brother Peter Holm married Eva Lund.", "Holm spouse Lund", False),
    ],
)
def test_a_statement_about_a_relative_is_detected(build_table, text, entry, expected):
    assert is_about_relative(build_table(text), *entry.split()) == expected


def test_a_relation_may_be_about_the_relative(build_table):
    schema = {"relations": {"widowed": WIDOWED}}
    entry = "Her", "widowed", "1924"
    assert not is_about_relative(build_table("Her husband died in 1924.", schema=schema), *entry)
    assert is_about_relative(build_table("Her mother died in 1924.", schema=schema), *entry)
