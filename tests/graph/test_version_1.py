"""Records with relations but no facts, as in the output of 0.1.0."""

import pytest

from spacy_rclus.graph import merge_facts

ADA, TOM = "[Ada Berg|PERSON]", "[Tom Berg|PERSON]"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (f"{ADA} is a poet. [Berg|PERSON]", "Ada Berg"),
        (f"{ADA} is a poet. [Ada|PERSON]", "Ada Berg"),
        (f"{ADA} is a poet. [She|PERSON]", "Ada Berg"),
        (f"{ADA} met [Tom Lund|PERSON]. [He|PERSON]", "Tom Lund"),
        (f"{ADA} met [Eva Lund|PERSON]. [She|PERSON]", "Ada Berg"),
        ("[Ada Marie Berg|PERSON] is a poet. [Ada Berg|PERSON]", "Ada Marie Berg"),
        (f"{ADA} is a poet. {TOM} is a cook. [Mr. Berg|PERSON]", "Tom Berg"),
        (f"{ADA} is a poet. {TOM} is a cook. Mrs. [Berg|PERSON]", "Ada Berg"),
        (f"{ADA} is a poet. {TOM} is a cook. [Berg|PERSON]", "Berg"),
        (f"{ADA} is a poet. [She|PERSON] taught {TOM}. [She|PERSON] left. [Berg|PERSON]", "Ada Berg"),
        (f"{TOM} is a cook. [Tom Berg Jr.|PERSON]", "Tom Berg Jr."),
        (f"{TOM} is a cook. [His|PERSON] son [Tom|PERSON]", "Tom"),
        (f"{TOM} is a cook. [Berg|ORG]", "Berg"),
        (f"{TOM} is a cook. [Berg|GPE]", "Berg"),
        ("[Norvik Systems|ORG] makes boats. [Norvik|ORG]", "Norvik Systems"),
        ("[Norvik Systems|ORG] belongs to [Norvik|ORG]", "Norvik"),
        ("[Norvik Systems|ORG] makes boats. [The company|ORG]", "Norvik Systems"),
        ("[Norvik Systems|ORG] makes boats. [It|ORG]", "Norvik Systems"),
        ("[Norvik|ORG] works with [Oslo University|ORG]. [The firm|ORG]", "Norvik"),
        ("[The Bank of Western Norway|ORG] lends. [BWN|ORG]", "The Bank of Western Norway"),
        ("[Royal Norwegian Navy|ORG] ships sail. Then [the Navy|ORG]", "Royal Norwegian Navy"),
        ("[Carl Ernest Berg|PERSON] was born to [Ernest Berg|PERSON]", "Ernest Berg"),
        ("[Ada Marie Eva Berg|PERSON] is a poet. [Ada Marie Berg|PERSON]", "Ada Marie Eva Berg"),
        ("[Olaf II|PERSON] ruled. King [Olaf|PERSON]", "Olaf II"),
        ("[Ada Jones'|PERSON] poems sold. [Jones|PERSON]", "Ada Jones"),
        ("The [WHO|ORG]", "WHO"),
        ("[He|PERSON]", None),
        ("[The company|ORG]", None),
        (f"{ADA} is a poet. [He|PERSON]", None),
        (f"{ADA} is a poet. [I|PERSON]", None),
        (f"{ADA} is a poet. [They|PERSON]", None),
    ],
)
def test_last_mention_resolves_to_its_antecedent(make_record, marked, expected):
    last = marked.count("[") - 1
    facts = merge_facts([make_record(f"{marked} stayed in [Lima|GPE].", (last, "stayed_in", last + 1))])
    assert [fact.head.name for fact in facts] == ([expected] if expected else [])


def test_pronouns_do_not_resolve_across_documents(make_record):
    first = make_record(f"{ADA} left [Oslo|GPE].", (0, "left", 1))
    assert len(merge_facts([first, make_record("[She|PERSON] left [Lima|GPE].", (0, "left", 1))])) == 1


def add_mentions(record, *kinds_and_ids):
    """Return `record` with its spans replaced by "mentions" of the given (kind, entity id)."""
    spans = record.pop("spans")
    pairs = zip(spans, kinds_and_ids, strict=True)
    return record | {"mentions": [span | {"kind": kind, "entity": id_} for span, (kind, id_) in pairs]}


@pytest.mark.parametrize(
    ("mention", "kind", "expected"),
    [
        ("[She|PERSON]", "pronoun", "Eva Berg"),
        ("[Berg|PERSON]", "name", "Eva Berg"),
        ("[The poet|PERSON]", "noun", "Eva Berg"),
        ("[Berg|ORG]", "name", "Berg"),
    ],
)
def test_entity_ids_link_mentions_across_sentences(make_record, mention, kind, expected):
    record = make_record(f"{ADA} met [Eva Berg|PERSON]. {mention} left [Oslo|GPE].", (2, "left", 3))
    (fact,) = merge_facts(add_mentions(record, ("name", 0), ("name", 1), (kind, 1), ("name", 2)))
    assert fact.head.name == expected


def test_entity_id_links_a_pronoun_to_a_later_sentence(make_record):
    record = make_record(f"[She|PERSON] left [Oslo|GPE]. {ADA} was tired.", (0, "left", 1))
    (fact,) = merge_facts(add_mentions(record, ("pronoun", 0), ("name", 1), ("name", 0)))
    assert fact.head.name == "Ada Berg"


def test_word_list_mentions(make_record):
    marked = (
        f"{ADA} grows [rye|CROP], [which|CROP] needs [it|TOOL]. The [farmer|PERSON] says [she|PERSON] sings."
    )
    record = make_record(marked, (2, "needs", 3), (5, "grows", 1))
    mentions = ("name", 0), ("word", 1), ("pronoun", 1), ("word", 2), ("word", 3), ("pronoun", 4)
    facts = merge_facts(add_mentions(record, *mentions))
    assert [(fact.head.name, fact.tail.name) for fact in facts] == [("rye", "it"), ("Ada Berg", "rye")]
