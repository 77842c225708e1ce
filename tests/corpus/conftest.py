import gzip

import pytest

from spacy_rclus.corpus import read_records


@pytest.fixture(scope="session")
def write_files(tmp_path_factory):
    """Writes files byte for byte into a new directory, and returns the first one's path."""

    def write_files(name, content, **other_files):
        directory = tmp_path_factory.mktemp("files")
        for file_name, data in {name: content, **other_files}.items():
            data = data.encode() if isinstance(data, str) else data
            (directory / file_name).parent.mkdir(parents=True, exist_ok=True)
            (directory / file_name).write_bytes(gzip.compress(data) if file_name.endswith(".gz") else data)
        return directory / name

    return write_files


@pytest.fixture(scope="session")
def load_records():
    """Returns the records of a path as a list, without "source_file", which has its own tests."""

    def load_records(path, **options):
        records = read_records(path, **options)
        return [{key: value for key, value in record.items() if key != "source_file"} for record in records]

    return load_records
