import pytest

from spacy_rclus.data.details import Details, group_by_details, merge_details


def make_price(text):
    return Details(qualifiers={"price": text})


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (Details(), Details("2019"), Details("2019")),
        (Details("2019"), Details("2019-03"), Details("2019-03")),
        (Details("2019"), Details("2021"), None),
        (Details("2019-03"), Details("2019-04"), None),
        (Details("2009", None, "current"), Details(None, "2015", "ended"), Details("2009", "2015", "ended")),
        (Details("2015-03"), Details(None, "2015", "ended"), Details("2015-03", "2015", "ended")),
        (Details("2018", None, "current"), Details(None, "2015", "ended"), None),
        (Details("2019"), make_price("$4 million"), Details("2019", qualifiers={"price": "$4 million"})),
    ],
)
def test_details_merge_unless_they_conflict(first, second, expected):
    assert merge_details(first, second) == merge_details(second, first) == expected


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("$40m", True),
        ("about $40 million", True),
        ("$40 billion", False),
        ("$400 million", False),
        ("$40.5 million", False),
        ("€40 million", False),
    ],
)
def test_qualifiers_are_compared_by_their_words(other, is_same):
    assert (merge_details(make_price("$40 million"), make_price(other)) is not None) == is_same


def test_an_undated_item_joins_the_first_group():
    dates = ["2019", "2021", None, "2021-05"]
    assert group_by_details(dates, Details) == [
        (Details("2019"), ["2019", None]),
        (Details("2021-05"), ["2021", "2021-05"]),
    ]
