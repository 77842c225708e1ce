import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_rclus.corpus import read_facts
from spacy_rclus.errors import RclusError

LABELS = ["founded_by", "spouse"]
FACTS = [("Acme, Inc.", "founded_by", "Zoë"), ("Ada", "spouse", "Bo")]
TSV = "head\trelation\ttail\nAcme, Inc.\tfounded_by\tZoë\nAda\tspouse\tBo\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("kb.tsv", TSV),
        ("kb.tsv.gz", "\ufeffOur facts\n\n" + TSV.replace("\n", "\r\n\t\t\r\n")),
        ("kb.tsv", TSV.partition("\n")[2]),
        ("kb.tsv", "Our facts\n" + TSV.partition("\n")[2]),
        ("kb.csv", 'source,relation,target,weight\n"Acme, Inc.",founded_by,Zoë,1\nAda,spouse,Bo,2\n'),
        ("kb.csv", 'head,relation,tail,source,target\n"Acme, Inc.",founded_by,Zoë,a,b\nAda,spouse,Bo,c,d\n'),
        ("kb.tsv", TSV.replace("founded_by", " Founded By ").replace("ë", "e\u0308")),
        ("kb.csv", TSV.replace("\t", ";").replace(" ", "\xa0")),
        (
            "kb.csv",
            'Object,Predicate,Subject,note\nZoë,founded-by,"Acme, Inc.","two\nlines"\nBo,SPOUSE,Ada\n',
        ),
        ("kb.jsonl", "\n".join(json.dumps(dict(zip(("head", "relation", "tail"), fact))) for fact in FACTS)),
        ("kb.jsonl", "\n".join(map(json.dumps, FACTS))),
    ],
)
def test_file_variants_give_the_same_facts(write_files, name, content):
    assert list(read_facts(write_files(name, content), LABELS)) == FACTS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("kb.tsv", TSV + "A\tfounded\tB", 'line 4: the schema has no relation "founded".*mean "founded_by"'),
        ("kb.tsv", TSV + "A\tspouse", "line 4: 2 cells where there should be 3"),
        ("kb.tsv", TSV + '"A\nB"\tspouse\tC', "line 4: the head .* has a line break"),
        ("kb.csv", "head,relation,tail\nAcme, Inc.,spouse,B", "line 2: 4 cells"),
        ("kb.csv", "a,b,c\nAda,spouse,Bo", "neither a header nor a fact"),
        ("kb.csv", "A,wife\nAda,spouse,Bo", "neither a header nor a fact"),
        ("kb.jsonl", '{"head": "A", "relation": "spouse", "tail": ["B"]}', "line 1: this is not a fact"),
        ("kb.tsv", "head\trelation\ttail\n", "is empty"),
        (
            "kb.csv",
            "firm,relation,person,source,target\nA,spouse,B,web,x",
            "line 1: the columns .* ambiguous",
        ),
        ("kb.csv", "source,relation,target,Subject,value\nweb,spouse,x,A,B", "ambiguous"),
        ("kb.csv", "head,relation,tail,Tail\nA,spouse,B,C", "ambiguous"),
        ("kb.csv", "head,label,tail,subject,predicate,object\nA,spouse,B,C,spouse,D", "ambiguous"),
        ("kb.jsonl", '{"name": "A", "relation": "spouse", "source": "web", "target": "x"}', "ambiguous"),
        ("kb.csv", "head,relation,tail\nA,spouse,#N/A", "every row lacks"),
        ("kb.xlsx", "", "no known format"),
    ],
)
def test_invalid_files_name_the_location_and_cause(write_files, name, content, message):
    with pytest.raises(RclusError, match=f"{name}.*{message}"):
        list(read_facts(write_files(name, content), LABELS))


@pytest.mark.parametrize("value", ["", "#N/A", "#REF!", "NULL", "nan", "NA", r"\N", " - "])
def test_rows_with_a_missing_value_are_skipped_and_counted(write_files, value):
    path = write_files("kb.tsv", TSV + f"Cy\tspouse\t{value}\n{value}\tspouse\tDi\nNan\tspouse\tNull\n")
    with pytest.warns(UserWarning, match="skipped 2 row.* line 4"):
        assert list(read_facts(path, LABELS)) == [*FACTS, ("Nan", "spouse", "Null")]


NAMES = st.sampled_from(["Ada", '"Big Al', 'Vinyl 12"', '"Big Al" Ruiz', 'Al "Big" Ruiz', '"'])


@settings(max_examples=300)
@given(st.lists(st.tuples(NAMES, st.just("spouse"), NAMES), min_size=1), st.sampled_from("\t,"))
def test_stray_quotes_give_every_fact_or_an_error(write_files, facts, delimiter):
    rows = [("head", "relation", "tail"), *facts]
    path = write_files("kb.csv", "".join(delimiter.join(row) + "\n" for row in rows))
    try:
        assert list(read_facts(path, LABELS)) == facts
    except RclusError as error:
        assert "quote" in str(error)
