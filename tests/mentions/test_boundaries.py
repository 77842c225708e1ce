import pytest

from spacy_rclus.pipeline.analysis import get_triples


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Berg, Holm & Lund was founded in 1950.", "Berg, Holm & Lund"),
        ("In Boston, Holm & Lund was founded in 1950.", "Holm & Lund"),
        ("Oracle acquired Whitlock & Daughters in 1999.", "Whitlock & Daughters"),
        ("Élodie Châtillon married Tom Berg in 1987.", "Élodie Châtillon"),
        ("Ann Holm's driver died in 1999.", "Ann Holm"),
        ("Oracle's subsidiary Tarn Systems grew.", "Oracle"),
        ("Tom Berg is a Moody's analyst.", "Moody's"),
        ("Tom Berg is the editor-in-chief of Norvik Media.", "editor-in-chief"),
        ("Tom Berg is the deputy prime minister of Norway.", "deputy prime minister"),
        ("Tom Berg is the co-chairman of Oracle.", "co-chairman"),
        ("Tom Berg is Chairman of the Board of Oracle.", "Chairman of the Board"),
        ("Tom Berg is Senior Vice President of Sales at Oracle.", "Senior Vice President of Sales"),
    ],
)
def test_a_candidate_has_the_whole_argument(rules, text, expected):
    doc = rules(text)
    assert expected in {doc[m.start : m.end].text for c in get_triples(doc) for m in (c.head, c.tail)}
