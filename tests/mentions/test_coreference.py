from functools import partial
from types import SimpleNamespace

import pytest
from spacy.tokens import Doc, Span

from spacy_rclus.data.metadata import set_metadata
from spacy_rclus.data.naming import describe_entity
from spacy_rclus.data.storage import get_mentions
from spacy_rclus.text.parse import Parse


def describe_mentions(doc):
    """Return each mention's text and its entity's description, in text order."""
    parse = Parse(doc)
    mentions = get_mentions(parse)
    return [
        (
            parse.get_text(m.start, m.end),
            describe_entity(parse, [o for o in mentions if o.entity == m.entity]),
        )
        for m in mentions
    ]


def get_referent(doc, text):
    """Return the name of the entity of the last mention with this text."""
    description = dict(describe_mentions(doc)).get(text)
    return description and description.name


@pytest.mark.parametrize(
    ("text", "mention", "expected"),
    [
        ("Maria Lund was born in Oslo. She later studied in Rome.", "She", "Maria Lund"),
        ("Maria Lund married Peter Holm. He was born in Leeds.", "He", "Peter Holm"),
        ("Peter Holm met Paul Berg in Rome. He returned in May.", "He", "Peter Holm"),
        ("Peter Holm sang. He met Paul Berg. The winter was long. His voice failed.", "His", "Peter Holm"),
        ("He met Paul Berg in Rome. Then he left.", "he", None),
        ("Maria Lund is a painter. Critics admire Lund.", "Lund", "Maria Lund"),
        ("Maria Lund married Peter Lund. Mr. Lund is a sailor.", "Lund", "Peter Lund"),
        ("Peter Anton Holm is a sailor. Nobody knows P. A. Holm.", "P. A. Holm", "Peter Anton Holm"),
        ("Peter Holm is a sailor. He taught his son Peter to row.", "Peter", "Peter"),
        ("Tolvane Systems Inc. makes pumps. Tolvane hired Maria Lund.", "Tolvane", "Tolvane Systems Inc."),
        ("Tolvane Records is owned by Tolvane.", "Tolvane", "Tolvane"),
        ("Tolvane Ltd makes pumps. Tolvane AG makes valves.", "Tolvane AG", "Tolvane AG"),
        ("Maria Lund led the Nordic Pump Council. She left NPC in May.", "NPC", "Nordic Pump Council"),
        ("Tolvane Inc. (Nasdaq: TLVX) makes pumps. TLVX rose.", "TLVX", "Tolvane Inc."),
        ("Tolvane Inc. makes pumps. It was founded in 1950.", "It", "Tolvane Inc."),
        ("Tolvane Inc. makes pumps. The weather changed. It rained.", "It", None),
        ("Maria Lund founded Tolvane Inc. in 1950. The company makes pumps.", "The company", "Tolvane Inc."),
        ("Tolvane Inc. makes pumps. The parent company is in debt.", "The parent company", None),
        ("Paper Heron is a rock band. The Swedish band toured.", "band", "Paper Heron"),
        ("Paper Heron is a rock band. They toured in 1990.", "They", "Paper Heron"),
        ("Tolvane Inc. hired many welders. They earn well.", "They", None),
        (
            'Tolvane Inc. (the "Lender") sued Dalby Ltd. (the "Borrower"). The Lender won.',
            "The Lender",
            "Tolvane Inc.",
        ),
        (
            "Tolvane Inc., a company based in Oslo (“Licensor”), agrees. Licensor pays.",
            "Licensor",
            "Tolvane Inc.",
        ),
        ('"Supplier" means Dalby Ltd. Under this contract, the Supplier pays.', "the Supplier", "Dalby Ltd."),
        ('Tolvane Inc. ("we" or "us") makes pumps. Our plant is in Oslo.', "Our", "Tolvane Inc."),
        ('Tolvane Inc. (the "Company") makes pumps. We are based in Oslo.', "We", "Tolvane Inc."),
        ("Tolvane Inc. makes pumps. We are based in Oslo.", "We", None),
        ("Tolvane Inc. is a unit of the Company. The Company makes pumps.", "The Company", None),
    ],
)
def test_a_mention_refers_to_its_antecedent(rules, text, mention, expected):
    assert get_referent(rules(text), mention) == expected


def test_the_term_for_a_transaction_does_not_refer_to_its_party(rules):
    doc = rules('Dalby will buy Tolvane Inc. (the "Merger"). The Merger closes in May.')
    assert [text for text, entity in describe_mentions(doc) if entity.name == "Tolvane Inc."] == [
        "Tolvane Inc."
    ]


@pytest.mark.parametrize(
    ("author", "text", "mention", "expected"),
    [
        ("Tolvane Corp.", "We make pumps.", "We", "Tolvane Corp."),
        ("Tolvane Corp.", "Dalby Ltd. is a supplier. The Company pays it.", "The Company", "Tolvane Corp."),
        ("Tolvane Corp.", "Last year Tolvane hired Maria Lund.", "Tolvane", "Tolvane Corp."),
        ("Tolvane Corp.", 'A rival said, "We make valves."', "We", None),
        ("Tolvane Corp.", "I make pumps.", "I", None),
        ("Tolvane Corp.", 'Dalby Ltd. ("we") makes valves. We grew.', "We", "Dalby Ltd."),
        ("Maria Lund", "I was born in Oslo.", "I", "Maria Lund"),
        ("Maria Lund", "We moved to Oslo.", "We", None),
        ("Orvar Tegn", "I think that we should move.", "we", None),
        ("Orvar Tegn", "We make pumps.", "We", "Orvar Tegn"),
    ],
)
def test_the_first_person_is_the_author(rules, author, text, mention, expected):
    assert get_referent(rules(set_metadata(rules.make_doc(text), author=author)), mention) == expected


def test_an_entity_has_its_fullest_name_and_distinctive_aliases(rules):
    doc = rules("Maria Lund, known as Mia Storm, sang. Lund toured. In 1990 Maria Elisabeth Lund retired.")
    assert describe_mentions(doc)[0][1] == ("Maria Elisabeth Lund", "PERSON", ("Maria Lund", "Mia Storm"))


def find_mentions(base, rules, text, entities, prepare=None):
    """Parse `text`, set `entities` (text, label and Span keywords, in text order) and find the mentions."""
    doc, spans, offset = base(text), [], 0
    for words, label, keywords in entities:
        offset = text.index(words, offset) + len(words)
        spans.append(doc.char_span(offset - len(words), offset, label, **keywords))
    doc.ents = spans
    if prepare:
        prepare(doc)
    return rules.get_pipe("rclus_triples")(doc)


def test_a_mistyped_and_a_missed_name_are_repaired_from_other_mentions(base, rules):
    text = "Peter Brook baked bread. Brook became mayor. Brook's son sailed."
    doc = find_mentions(base, rules, text, [("Peter Brook", "PERSON", {}), ("Brook", "ORG", {})])
    names = [m for m in get_mentions(Parse(doc)) if m.kind == "name"]
    assert [(m.labels[0], m.entity) for m in names] == [("PERSON", names[0].entity)] * 3


@pytest.mark.parametrize("key", ["kb_id", "span_id"])
def test_ids_of_entities_override_their_names(base, rules, key):
    text = "Tolvane makes pumps. Big Teal makes valves. Tolvane is a bakery."
    entities = [
        ("Tolvane", "ORG", {key: "Q1"}),
        ("Big Teal", "ORG", {key: "Q1"}),
        ("Tolvane", "ORG", {key: "Q2"}),
    ]
    first, second, third = get_mentions(Parse(find_mentions(base, rules, text, entities)))
    assert first.entity == second.entity != third.entity


def set_span_cluster(doc, spans):
    doc.spans["coref_clusters_1"] = spans


def set_extension_cluster(doc, spans):
    doc._.coref_clusters = [[(span.start_char, span.end_char) for span in spans]]


def set_chain(doc, spans):
    doc._.coref_chains = [[SimpleNamespace(root_index=s.root.i, token_indexes=[s.root.i]) for s in spans]]


@pytest.mark.parametrize("set_cluster", [set_span_cluster, set_extension_cluster, set_chain])
def test_a_coreference_component_overrides_the_rules(base, rules, set_cluster, request):
    for name in ("coref_clusters", "coref_chains"):
        Doc.set_extension(name, default=None)
        request.addfinalizer(partial(Doc.remove_extension, name))
    doc = find_mentions(
        base,
        rules,
        "Peter Holm met Paul Berg. He smiled. The stranger left.",
        [("Peter Holm", "PERSON", {}), ("Paul Berg", "PERSON", {})],
        lambda doc: set_cluster(doc, [doc[3:5], doc[6:7], doc[9:11]]),
    )
    assert [entity.name for _, entity in describe_mentions(doc)] == ["Peter Holm", *["Paul Berg"] * 3]


def test_a_noun_refers_to_a_name_of_a_custom_label(base, rules):
    doc = find_mentions(base, rules, "Zorvex lowers fever. The drug causes a rash.", [("Zorvex", "DRUG", {})])
    assert get_referent(doc, "The drug") == "Zorvex"


def test_given_spans_keep_their_labels_and_are_linked_across_sentences(rules):
    doc = rules.make_doc("Ann Berg praised Ann Berg. Eva Holm sang. She left.")
    doc.spans["rclus"] = [Span(doc, *offsets, "P") for offsets in ((0, 2), (3, 5), (6, 8), (10, 11))]
    first, second, name, pronoun = mentions = get_mentions(Parse(rules(doc)))
    assert first.entity != second.entity and name.entity == pronoun.entity
    assert {(m.labels, m.kind) for m in mentions} == {(("P",), "given")}
