import pytest

from spacy_rclus.text.disjunctions import expand_phrases


def add_slots(predicate):
    return f"{{head}} {predicate} {{tail}}"


@pytest.mark.parametrize(
    ("predicate", "expected"),
    [
        ("repairs or replaces", ["repairs", "replaces"]),
        ("sails to or returns from", ["sails to", "returns from"]),
        ("owns or is a tenant of", ["owns", "is a tenant of"]),
        ("has bought or will buy", ["has bought", "will buy"]),
        ("was built or repaired in", ["was built in", "was repaired in"]),
        ("is based in or operates from", ["is based in", "operates from"]),
        ("is an uncle or niece of", ["is an uncle of", "is a niece of"]),
        ("is a cause or a sign of", ["is a cause of", "is a sign of"]),
        ("raises the price or cost of", ["raises the price of", "raises the cost of"]),
        ("is used to treat or prevent", ["is used to treat", "is used to prevent"]),
        ("works at or for", ["works at", "works for"]),
        ("founded, owns, or runs", ["founded", "owns", "runs"]),
        (
            "is the author, editor or printer of",
            ["is the author of", "is the editor of", "is the printer of"],
        ),
        ("causes and/or worsens", ["causes", "worsens"]),
        ("imports/exports", ["imports", "exports"]),
    ],
)
def test_a_disjunction_is_expanded(predicate, expected):
    assert expand_phrases([add_slots(predicate)], "en") == list(map(add_slots, expected))


@pytest.mark.parametrize(
    "predicate",
    ["owns or invests in", "does not buy or sell", "or", ", or", ", a maker of", "moves at 5 km/h to"],
)
def test_an_ambiguous_or_plain_phrase_is_unchanged(predicate):
    assert expand_phrases([add_slots(predicate)], "en") == [add_slots(predicate)]


def test_a_disjunction_outside_the_slots_is_expanded():
    assert expand_phrases(["The author or editor of {head} is {tail}"], "en") == [
        "The author of {head} is {tail}",
        "The editor of {head} is {tail}",
    ]


def test_other_languages_are_unchanged():
    assert expand_phrases(["{head} achète l' or de {tail}"], "fr") == ["{head} achète l' or de {tail}"]
