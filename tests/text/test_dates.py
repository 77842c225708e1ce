import pytest

from spacy_rclus.text.dates import are_dates_compatible, find_possible_dates, parse_date


@pytest.mark.parametrize(
    "text",
    [
        *("1962-07-05", "1962/07/05", "1962.7.5", "19620705", "05-Jul-1962", "5 July 1962", "JULY 5, 1962"),
        *("the 5th of July, 1962", "Thursday, July 5th 1962", "Jul. 5, 1962", " 1962-07-05 00:00:00"),
        *("1962-07-05T00:00:00Z", "+1962-07-05T00:00:00Z", "1962-07-05T23:30:00-08:00"),
    ],
)
def test_formats_of_one_date(text):
    assert parse_date(text) == "1962-07-05"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1962", "1962"),
        ("February 1962", "1962-02"),
        ("1962-03", "1962-03"),
        ("1 January 2000", "2000-01-01"),
        ("15 March 2004", "2004-03-15"),
        ("25/07/1962", "1962-07-25"),
        ("07/25/1962", "1962-07-25"),
        ("07/07/1962", "1962-07-07"),
    ],
)
def test_stated_precision_is_kept(text, expected):
    assert parse_date(text) == expected


@pytest.mark.parametrize(
    "text",
    ["", "May", "5 July", "1960s", "1962-1965", "Expo 1967", "30 February 1962", "12345", "$1962", "9" * 60],
)
def test_non_dates(text):
    assert find_possible_dates(text) == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("01/02/2024", ("2024-01-02", "2024-02-01")),
        ("5.7.1962 10:00", ("1962-05-07", "1962-07-05")),
        ("05-Jul-62", ("1962-07-05", "2062-07-05")),
    ],
)
def test_ambiguous_dates_are_not_parsed(text, expected):
    assert find_possible_dates(text) == expected
    assert parse_date(text) is None


def test_compatibility_uses_the_coarser_precision():
    assert are_dates_compatible("1962", "1962-07-05") and are_dates_compatible("1962-07-05", "1962-07")
    assert not are_dates_compatible("1962-08", "1962-07-05")
