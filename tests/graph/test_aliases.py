"""Stable node ids, with and without an alias table."""

from unittest.mock import patch

import pytest

from spacy_rclus import RclusError
from spacy_rclus.graph import merge_facts
from spacy_rclus.graph.nodes import NodeIndex

HEADER = "id,name,type,kb_id\n"


@pytest.fixture
def table_path(tmp_path):
    return tmp_path / "aliases.csv"


@pytest.fixture
def get_nodes(make_fact_record):
    """Return the node of each name, which is the head of one fact in its own document."""

    def link_names(*heads, **options):
        records = [make_fact_record(head, f"Town {i}", id=f"d{i}") for i, head in enumerate(heads)]
        facts = sorted(merge_facts(records, **options), key=lambda fact: fact.tail.name)
        return [fact.head for fact in facts]

    return link_names


LONG_NAME = {"name": "Norvik Boat Systems", "aliases": ["NBS"]}


@pytest.mark.parametrize(
    ("first", "added"),
    [
        ("NBS", LONG_NAME),
        ("Norvik", "Norvik AG"),
        ("Norvik AG", "Norvik"),
        ("Lund", {"name": "Lund", "type": "GPE"}),
    ],
)
def test_an_appended_document_changes_no_id(get_nodes, first, added):
    (before,), (after, other) = get_nodes(first), get_nodes(first, added)
    assert before.id == after.id and (other is after or other.id == "lund (PLACE)")


@pytest.mark.parametrize(
    ("added", "is_merged"),
    [
        (LONG_NAME, True),
        ("NBS Ltd", True),
        ({"name": "NBS", "id": "Q1"}, True),
        ({"name": "NBS", "type": "GPE"}, False),
    ],
)
def test_the_table_keeps_ids_in_any_input_order(get_nodes, table_path, added, is_merged):
    get_nodes("NBS", aliases=table_path)
    contents = set()
    for _ in range(2):
        other, node = get_nodes(added, "NBS", aliases=table_path)
        assert (node.id, node.name, other is node) == ("nbs", "NBS", is_merged)
        contents.add(table_path.read_bytes())
    assert len(contents) == 1


def test_a_new_alias_does_not_remove_an_id(get_nodes, table_path):
    before = get_nodes("NBS", "Norvik Boat Systems", aliases=table_path)
    after = get_nodes("NBS", "Norvik Boat Systems", LONG_NAME, aliases=table_path)
    assert [node.id for node in after[:2]] == [node.id for node in before]


def test_a_shared_alias_merges_no_nodes(get_nodes, table_path):
    get_nodes(LONG_NAME, aliases=table_path)
    first, second = get_nodes(
        LONG_NAME, {"name": "Nordic Bus Service", "aliases": ["NBS"]}, aliases=table_path
    )
    assert first is not second


def test_users_merge_split_and_rename_nodes(get_nodes, table_path):
    rows = "ID;Name;Type;Note\nN1;Norvik Group;ORG;mine\nN1;Boatco;ORG\nN2;Boatco AG;ORG;\nP1;Cher;PERSON;\n"
    table_path.write_text(rows)
    singer = {"name": "Cher", "type": "PERSON"}
    nodes = get_nodes("Boatco", "Boatco AG", singer, singer, "=Sum", aliases=table_path)
    assert [node.id for node in nodes] == ["N1", "N2", "P1", "P1", "=sum"]
    assert (nodes[0].name, nodes[0].aliases) == ("Norvik Group", ("Boatco",))
    lines = table_path.read_text("utf-8-sig").splitlines()
    assert lines[1] == "N1,Norvik Group,ORG,mine," and "'=sum,'=Sum,ORG,," in lines
    assert get_nodes("=Sum", aliases=table_path)[0].id == "=sum"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("head,relation,tail\n", "is not an alias table"),
        (f"{HEADER},Norvik,ORG,\n", 'line 2: the "id" or "name" is empty'),
        (
            f"{HEADER}a,Norvik,ORG,\nb,NORVIK,ORG,\n",
            'line 3: "NORVIK" has the id "b", but line 2 gives it "a"',
        ),
        (f"{HEADER}a,Norvik, Inc.,ORG,Q1\n", "5 cells where there should be 4"),
    ],
)
def test_an_invalid_table_is_reported_and_kept(get_nodes, table_path, content, message):
    table_path.write_text(content)
    with pytest.raises(RclusError, match=message):
        get_nodes("Lund", aliases=table_path)
    assert table_path.read_text() == content


def test_the_owners_of_a_shared_alias_are_searched_once(get_nodes, table_path):
    heads = [{"name": f"Firm {i}", "aliases": ["NBS"]} for i in range(20)]
    with patch.object(NodeIndex, "_find_nodes", autospec=True, side_effect=NodeIndex._find_nodes) as search:
        assert len(set(get_nodes(*heads, aliases=table_path))) == 20
    assert search.call_count == 1 and "NBS" not in table_path.read_text("utf-8")
