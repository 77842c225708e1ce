import datetime

import pytest

pyarrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")


def test_columns_become_json_values(tmp_path, load_records):
    spans = [{"start": 0, "end": 3, "label": "PERSON"}]
    columns = {
        "id": [7, 8],
        "text": ["Ada", "Bo"],
        "spans": [spans, None],
        "on": [datetime.date(2020, 1, 2)] * 2,
    }
    parquet.write_table(pyarrow.table(columns), tmp_path / "c.parquet")
    assert load_records(tmp_path / "c.parquet") == [
        {"id": 7, "text": "Ada", "spans": spans, "on": "2020-01-02"},
        {"id": 8, "text": "Bo", "on": "2020-01-02"},
    ]


@pytest.mark.filterwarnings("error")
def test_partition_columns_are_read(tmp_path, load_records):
    columns = {"id": [1, 2], "text": ["A", "B"], "desk": ["Arts/Zoë", None], "year": [2030, 2031]}
    parquet.write_to_dataset(pyarrow.table(columns), tmp_path, partition_cols=["desk", "year"])
    (tmp_path / "_SUCCESS").touch()
    assert load_records(tmp_path) == pyarrow.table(columns).to_pylist()


def test_dates_outside_the_range_of_datetime(tmp_path, load_records):
    dates = pyarrow.array([0, -719_163], pyarrow.date32())
    end_of_9999 = pyarrow.array(
        [None, [253_402_300_799_000]], pyarrow.list_(pyarrow.timestamp("ms", "+09:00"))
    )
    parquet.write_table(
        pyarrow.table({"text": ["A", "B"], "on": dates, "to": end_of_9999}), tmp_path / "c.parquet"
    )
    assert [(record["on"], record["to"]) for record in load_records(tmp_path / "c.parquet")] == [
        ("1970-01-01", None),
        ("0000-12-31", ["9999-12-31 23:59:59.000Z"]),
    ]


def test_int96_timestamps_do_not_overflow(tmp_path, load_records):
    table = pyarrow.table({"text": ["A"], "to": [datetime.datetime(9999, 12, 31)]})
    parquet.write_table(table, tmp_path / "c.parquet", use_deprecated_int96_timestamps=True)
    assert load_records(tmp_path / "c.parquet")[0]["to"] == "9999-12-31 00:00:00"
