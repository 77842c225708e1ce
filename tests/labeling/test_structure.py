from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.labeling.structure import label_inverse, label_modality, label_structure


def test_the_inverse_function_votes_none_where_others_abstain(build_table):
    table = build_table("Tom Reed runs Microsoft.")
    matches = LabelMatrix.from_entries(table.label_mask, [(0, table.label_mask[0].argmax(), "other", 1)])
    matrix = label_inverse(table, matches)
    assert set(matrix.row) == {1} and matrix.is_none.all() and not matrix.is_positive.any()
    assert (matrix.mark_entries()[1] == table.label_mask[1]).all()


def test_structure_votes_against_the_farther_person(build_table):
    table = build_table("Tom Reed met Mary Shaw, who was born in Paris.")
    matrix = label_structure(table)
    is_birth = matrix.column == table.labels.index("place_of_birth")
    rows = matrix.row[matrix.is_from("structure:nearer head") & is_birth]
    assert {document.get_text(candidate.head) for document, candidate in table.get_rows(rows)} == {"Tom Reed"}


def test_modality_votes_against_a_negated_statement(build_table):
    table = build_table("Tom Reed was born in Paris.", "Tom Reed was not born in Paris.")
    assert set(table.locate_rows(label_modality(table).row)[0]) == {1}
