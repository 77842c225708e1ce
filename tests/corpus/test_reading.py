import csv
import gzip
import io
import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_rclus.corpus import read_records, streams, text
from spacy_rclus.errors import RclusError

RECORDS = [
    {"id": "a", "text": 'Zoë said "no", twice.', "by": "web"},
    {"id": "b", "text": "Fine.", "by": "tv"},
]
CSV = 'id,text,by\na,"Zoë said ""no"", twice.",web\nb,Fine.,tv\n'
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl", LINES),
        ("c.JSONL.gz", "\ufeff\n" + LINES.replace("\n", "\r\n \r\n")),
        ("c.json", LINES),
        ("c.json", json.dumps(RECORDS, indent=2)),
        ("c.jsonl", json.dumps(RECORDS)),
        ("c.csv", CSV),
        ("c.csv", f"```csv\n{CSV}```\n"),
        ("c.csv.gz", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("c.csv", "Clippings,,\n\n" + CSV + ",,\n"),
        ("c.csv", CSV.replace("\n", ",\n")),
        ("c.csv", CSV.replace("\n", "\r")),
        ("c.csv", CSV.replace("Fine.", "Fine.\0\0")),
        ("c.csv", "Exported,by,Ada\n" + CSV),
        ("c.csv", 'sep=;\nID ;Text ;by\na;"Zoë said ""no"", twice."; web \n\nb;Fine.;tv'),
        ("c.csv", 'id, text, by\na, "Zoë said ""no"", twice.", web\nb, Fine., tv\n'),
        ("c.tsv", 'by\ttext\tid\nweb\tZoë said "no", twice.\ta\ntv\tFine.\tb\n'),
    ],
)
def test_file_variants_give_the_same_records(write_files, load_records, name, content):
    assert load_records(write_files(name, content)) == RECORDS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.jsonl", LINES + '{"text": "cut', "line 3: not valid JSON"),
        ("c.jsonl", '\n{"txt": "Hi"}', 'line 2: no "text" key.*Did you mean "txt"'),
        ("c.jsonl", '{"text": null}', 'line 1: "text" is null'),
        ("c.jsonl", '"Hi"', "line 1: 'Hi' is not a record"),
        ("c.jsonl", r'{"text": "\ud83d"}', "half of a character"),
        ("c.jsonl", '{"text": "Hi", "x": ' + "[" * 201 + "]" * 201 + "}", "nested over 200"),
        ("c.jsonl", '{"x": ' + "[" * 9000 + "]" * 9000 + "}", "nested over 200"),
        (
            "c.jsonl",
            '{"text": "Hi", "spans": [{"start": 0, "end": 3, "label": "X"}]}',
            "0 to 3.* 2 characters",
        ),
        ("c.jsonl", '{"text": "Hi", "spans": [{"start": 0, "end": 2}]}', r'"spans\[0\].label" is missing'),
        (
            "c.jsonl",
            '{"text": "Hi", "relations": [{"head": [0, 1], "tail": [1, 1], "label": "x"}]}',
            "no word",
        ),
        ("c.json", '[\n{"text": "Hi"},\n{"text": 1}\n]', 'line 3: "text" is 1'),
        ("c.json", '[\n{"text": "Hi"},\n', 'no closing "]"'),
        ("c.csv", "id,body\n1,Hi\n", 'no "text" column.*body, id'),
        ("c.csv", "1,image,a\n2,text,b\n3,text,c\n", 'no "text" column'),
        ("c.csv", 'id,text\n1,"two\nlines"\n2,one, two\n', "line 4: 3 cells where there should be 2"),
        ("c.csv", "key,body,kind\na,Hello,\nb,Bye,text\nc,Hi,video\n", 'no "text" column'),
        ("c.csv", ",body,kind\n0,Hello,text\n1,Bye,video\n", 'no "text" column'),
        ("c.csv", "key,tags\na,photo|text|audio\nb,x\n", 'no "text" column'),
        ("c.csv", 'key,body\na,"One\ntext\nthree"\n', 'no "text" column'),
        ("c.csv", "kind\nimage\ntext\nvideo\n", 'no "text" column'),
        (
            "c.csv",
            'id,text\nk1,"Go on.\nk2,A pipe of 3"\n',
            "line 2: a stray double quote joins lines 2 to 3",
        ),
        ("c.tsv", 'text\tby\n"Go on.\tweb\nNo.\ttv\nOf 3"\tweb\n', "quote joins lines 2 to 4"),
        ("c.csv", 'id,text\n1,"Go on.\n2,No.\n', "line 2: a stray double quote joins lines 2 to 3"),
        ("c.csv", 'id,text\n"1","Say "no" now"\n', "line 2: a stray double quote splits a cell"),
        ("c.txt", "Привет мир".encode("utf-16-be"), "line 1: .*UTF-16"),
        ("c.csv", "id,text\n1,Hi\n".encode("utf-16-le"), "line 1: .*UTF-16"),
        ("c.jsonl", '{"text": "Hi"}'.encode("utf-16-le"), "line 1: .*UTF-16"),
        ("c.csv", 'text,relations\nHi,"[{""head"": "\n', '"relations" is'),
        ("c.csv", "text,text\na,b\n", 'two columns are named "text"'),
        ("c.csv", "text,scope\nHi,global\n", "rename it"),
        ("c.csv", CSV.encode("utf-16"), "line 1: this is not UTF-8"),
        ("c.txt", "Hi\nZoë".encode("cp1252"), "line 2: this is not UTF-8"),
        ("c.csv", "id,text\n", "is empty"),
        ("c.txt", " \n", "is empty"),
        ("c.jsonl", "", "is empty"),
        ("c.xlsx", "Hi", "no known format"),
        ("c.parquet", "Hi", "cannot be read as Parquet"),
        ("c.spacy", "Hi", "cannot be read as a DocBin"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_files_name_the_location_and_cause(write_files, name, content, message):
    with pytest.raises(RclusError, match=f"{name}.*{message}"):
        list(read_records(write_files(name, content)))


def test_missing_and_truncated_files(tmp_path):
    path = tmp_path / "c.jsonl.gz"
    with pytest.raises(RclusError, match="does not exist"):
        list(read_records(path))
    path.write_bytes(gzip.compress(LINES.encode())[:-9])
    with pytest.raises(RclusError, match="not a whole gzip file"):
        list(read_records(path))


def test_size_limits(write_files, monkeypatch):
    monkeypatch.setattr(streams, "MAX_ROW_LENGTH", 30)
    monkeypatch.setattr(streams, "MAX_FILE_LENGTH", 30)
    for name, content in [("c.jsonl", LINES), ("c.json", json.dumps(RECORDS))]:
        with pytest.raises(RclusError, match="over 30 characters"):
            list(read_records(write_files(name, content)))


def test_on_error_skips_only_the_invalid_records(write_files, load_records):
    errors = []
    path = write_files("c.jsonl", b'{"text": "One"}\n{oops\n{"text": "Zo\xeb"}\n{"text": "Four", "n": NaN}\n')
    records = load_records(path, on_error=errors.append)
    assert records == [{"id": "c.jsonl:1", "text": "One"}, {"id": "c.jsonl:4", "text": "Four", "n": None}]
    assert [str(error).split(": ")[0] for error in errors] == [f"{path}, line 2", f"{path}, line 3"]


def test_text_key_loses_no_column(write_files, load_records):
    path = write_files("c.csv", "text,body,\nshort,long,note\n")
    expected = {"id": "c.csv:1", "text": "long", "other_text": "short", "column_3": "note"}
    assert load_records(path, text_key="body") == [expected]


def test_one_column_needs_no_quotes(write_files):
    path = write_files("c.csv", 'text\nYes, it is.\n"No, it\nis not."\n')
    assert [record["text"] for record in read_records(path)] == ["Yes, it is.", "No, it\nis not."]


def test_stray_quotes_in_a_tsv_are_text(write_files):
    texts = ['"Come in, she said.', "Plain.", '"Hi," he said.']
    path = write_files("c.tsv", "id\ttext\n" + "".join(f"{i}\t{text}\n" for i, text in enumerate(texts)))
    assert [record["text"] for record in read_records(path)] == texts


def test_directory(write_files):
    other_files = {
        "sub/b.txt.gz": "Two.",
        "sub/c.jsonl": '{"text": "Three."}',
        ".DS_Store": "x",
        "d.png": "x",
    }
    directory = write_files("a.txt", "One.\r\nMore.\r\n", **other_files, **{"bad.csv": "id\n1"}).parent
    errors = []
    with pytest.warns(UserWarning, match=r"skipped 1 file.*d\.png"):
        texts = {record["id"]: record["text"] for record in read_records(directory, on_error=errors.append)}
    assert texts == {"a.txt": "One.\r\nMore.", "sub/b.txt.gz": "Two.", "sub/c.jsonl:1": "Three."}
    assert len(errors) == 1 and "bad.csv" in str(errors[0])


@pytest.mark.parametrize(
    "title",
    ["Weekly clippings,2031-05-06\n", "Owner,Ada\n\n", "Clippings, May\n", "Exported:,today\nRows,1\n"],
)
def test_title_rows_are_skipped(write_files, load_records, title):
    path = write_files("c.csv", title + "by,text\nweb,Hello.\n")
    assert load_records(path) == [{"id": "c.csv:1", "text": "Hello.", "by": "web"}]


@pytest.mark.parametrize(
    ("delimiter", "cell"),
    [("\t", "Prices\nTea\tcheap\nRice\tdear"), (",", "Dear Bo,\nthanks, and bye"), (",", "Sold\n3, not 4")],
)
def test_multi_line_cells_may_contain_the_delimiter(write_files, load_records, delimiter, cell):
    path = write_files("c.csv", f'id{delimiter}text\n7{delimiter}"{cell}"\n8{delimiter}End.\n')
    assert load_records(path) == [{"id": "7", "text": cell}, {"id": "8", "text": "End."}]


def test_user_keys_are_never_overwritten(write_files):
    row = {"body": "Hi", "text": "a", "other_text": "b", "relations": "family", "source_file": 3}
    assert list(read_records(write_files("c.jsonl", json.dumps(row)), text_key="body")) == [
        {
            "id": "c.jsonl:1",
            "text": "Hi",
            "other_text": "b",
            "other_other_text": "a",
            "source_file": "c.jsonl",
        }
        | {"other_relations": "family", "other_source_file": 3}
    ]


def test_ids_are_distinct_and_records_name_their_file(write_files):
    rows = [{"text": "A"}, {"id": 1, "text": "B"}, {"id": "1", "text": "C"}, {"id": "1#2", "text": "D"}]
    extracted = json.dumps({"id": 1, "text": "E", "source_file": "news.csv"})
    path = write_files("a.json", json.dumps(rows), **{"b/out.jsonl": extracted})
    with pytest.warns(UserWarning, match='3 record.* repeat an earlier id, such as "1"'):
        records = list(read_records(path.parent))
    assert [(r["id"], r.get("original_id"), r["source_file"]) for r in records] == [
        ("a.json:1", None, "a.json"),
        (1, None, "a.json"),
        ("1#2", "1", "a.json"),
        ("1#2#2", "1#2", "a.json"),
        ("1#3", 1, "news.csv"),
    ]


def test_empty_spans_are_reported(write_files, load_records):
    with pytest.warns(UserWarning, match='1 record.* empty "spans" list, such as c.csv:2'):
        records = load_records(write_files("c.csv", "text,spans\nOne,\nTwo,[]\n"))
    assert [record.get("spans") for record in records] == [None, []]


def test_symlinked_directories_are_read_once(write_files):
    root = write_files("corpus/a.txt", "A", **{"archive/b.txt": "B", "private.txt": "C"}).parent
    for name, target in [
        ("linked", "../archive"),
        ("linked_again", "../archive"),
        ("loop", "."),
        ("up", ".."),
    ]:
        (root / name).symlink_to(target)
    assert [record["id"] for record in read_records(root)] == ["a.txt", "linked/b.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other file systems require Unicode names.")
def test_file_names_that_are_not_utf8_are_escaped(write_files):
    path = write_files(os.fsdecode(b"caf\xe9.txt"), "Hi")
    expected = [{"id": r"caf\xe9.txt", "text": "Hi", "source_file": r"caf\xe9.txt"}]
    assert list(read_records(path)) == list(read_records(path.parent)) == expected


def test_reading_does_not_import_spacy(write_files):
    code = "import sys, spacy_rclus.corpus as c; list(c.read_records(sys.argv[1]))"
    code += "; print('spacy' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code, write_files("c.csv", CSV)]).strip() == b"False"
    )


@given(st.text("ab .\n", min_size=41, max_size=200).filter(str.strip))
def test_chunks_of_a_long_text_concatenate_to_it(write_files, content):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "MAX_TEXT_LENGTH", 40)
        patch.setattr(text, "MAX_CHUNK_LENGTH", 15)
        chunks = list(read_records(write_files("long.txt", content)))
    assert "".join(chunk["text"] for chunk in chunks) == content
    assert all(len(p["text"]) <= 15 and content.startswith(p["text"], p["offset"]) for p in chunks)


@given(
    st.lists(st.text('aé ,;"\r\n\u2028').filter(str.strip), min_size=1),
    st.sampled_from(",;\t"),
    st.booleans(),
)
def test_csv_writer_output_round_trips(write_files, texts, delimiter, quote_all):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([("id", "text"), *enumerate(texts)])
    assert [record["text"] for record in read_records(write_files("c.csv", file.getvalue()))] == texts


KEYS = (
    "text id spans relations scope start end label head tail data annotations result type value answer token"
)
VALUES = st.recursive(
    st.none() | st.integers(-1, 3) | st.sampled_from(["", "Ada", "labels", "relation", "accept"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=10,
)


@given(st.lists(st.dictionaries(st.sampled_from(KEYS.split()), VALUES), min_size=1, max_size=8))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_each_json_line_is_a_record_or_an_error(write_files, rows):
    errors = []
    path = write_files("c.jsonl", "\n".join(json.dumps({"text": "Ada"} | row) for row in [{}, *rows]))
    assert len(list(read_records(path, on_error=errors.append))) + len(errors) == len(rows) + 1


@given(
    st.sampled_from(["c.csv", "c.tsv", "c.json", "c.jsonl", "c.txt"]),
    st.integers(0, 99),
    st.binary(max_size=4),
)
def test_corrupted_files_never_crash(write_files, name, position, replacement):
    content = (json.dumps(RECORDS) if "json" in name else CSV).encode()
    with suppress(RclusError):
        for record in read_records(
            write_files(name, content[:position] + replacement + content[position + 1 :])
        ):
            assert json.loads(json.dumps(record, ensure_ascii=False).encode()) == record
