import pytest

from spacy_rclus.text.names import normalize_name, split_legal_form, strip_possessive


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("the  NORVIK, Inc.", "Norvik"),
        ("Łódź", "Lodz"),
        ("Tromsø", "TROMSO"),
        ("Sa\u0303o\xa0Paulo", "São Paulo"),
        ("U.S.", "US"),
        ("Jean-Luc O’Hara", "Jean Luc O'Hara"),
        ("Berg & Lund", "Berg and Lund"),
        ("Berg & Co.", "Berg"),
        ("12,000", "12000"),
        ("5 July 1962", "1962-07-05T00:00:00Z"),
    ],
)
def test_variants_have_equal_keys(first, second):
    assert normalize_name(first) == normalize_name(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("C++", "C#"),
        ("3.5", "35"),
        ("-5", "5"),
        ("$5", "€5"),
        ("St. Mary's", "St. Mary"),
        ("Leamington Spa", "Leamington"),
        ("5 kg", "5"),
        ("ガス", "カス"),
        ("?", "!"),
        ("01/02/2024", "2 January 2024"),
    ],
)
def test_different_names_have_different_keys(first, second):
    assert normalize_name(first) != normalize_name(second)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Norvik Limited", (("norvik",), "ltd")),
        ("Norvik Co., Ltd.", (("norvik",), "co ltd")),
        ("Norvik S.p.A.", (("norvik",), "spa")),
        ("The Limited", (("limited",), "")),
    ],
)
def test_legal_form(name, expected):
    assert split_legal_form(name) == expected


@pytest.mark.parametrize(
    ("name", "suffix", "is_person", "expected"),
    [
        ("Ada Berg's", ".", True, "Ada Berg"),
        ("Ada Jones’", " poems", True, "Ada Jones"),
        ("Norvik's", " founder", False, "Norvik"),
        ("Lund's", " was founded", False, "Lund's"),
        ("Lund's", " acquired Norvik", False, "Lund's"),
        ("Lund's", ", a shop", False, "Lund's"),
        ("St. Mary's", " harbour", False, "St. Mary's"),
    ],
)
def test_possessive_ending(name, suffix, is_person, expected):
    assert strip_possessive(f"See {name}{suffix}", 4, 4 + len(name), is_person=is_person) == expected
