import json
from itertools import count

import pytest

from spacy_rclus import RclusError
from spacy_rclus.corpus.documents import conversion
from spacy_rclus.extraction import output as output_module
from spacy_rclus.extraction import pipelines
from spacy_rclus.extraction.run import extract_file
from spacy_rclus.extraction.settings import Settings
from spacy_rclus.files import compute_digest

from ..documents import draw_lines, make_email, make_pdf

ADDED_TEXT = "Sarah Novak was born in Nairobi."


@pytest.fixture
def directory(tmp_path, write_jsonl):
    (directory := tmp_path / "documents").mkdir()
    (directory / "a.pdf").write_bytes(make_pdf(draw_lines("Maria Okafor was born in Lisbon.")))
    (directory / "c.eml").write_bytes(make_email("David Moreau was born in Toronto."))
    (directory / "d.txt").write_text("John Lindqvist was born in Oslo.")
    rows = [
        {"text": f"Ann Berg was born in {year}.", "facts": "own", "url": "ü"} for year in range(1950, 1955)
    ]
    write_jsonl(directory / "e.jsonl", rows)
    return directory


@pytest.fixture
def processed_texts(monkeypatch):
    texts, annotate_records = [], pipelines.annotate_records

    def record_texts(nlp, records, **options):
        texts.extend(record["text"] for record in records if record["id"])
        return annotate_records(nlp, records, **options)

    monkeypatch.setattr(pipelines, "annotate_records", record_texts)
    return texts


@pytest.fixture
def run_extraction(pipeline, directory, tmp_path, processed_texts):
    def run_extraction(name="out.jsonl", source=directory, threshold=None, **options):
        processed_texts.clear()
        summary = extract_file(Settings(pipeline, threshold=threshold), source, tmp_path / name, **options)
        return summary, (tmp_path / name).read_bytes()

    return run_extraction


@pytest.mark.parametrize("suffix", [".jsonl", ".jsonl.gz"])
def test_update_processes_only_changes_and_equals_a_full_run(
    run_extraction, directory, processed_texts, monkeypatch, suffix
):
    run_extraction(f"out{suffix}")
    (directory / "b.txt").write_text(ADDED_TEXT)
    (directory / "d.txt").unlink()
    (directory / "a.pdf").rename(directory / "z.pdf")
    table = directory / "e.jsonl"
    table.write_text('{"text": "First."}\n' + table.read_text().replace("1952", "1962"))
    with monkeypatch.context() as patch:
        patch.setattr(conversion, "_run_converter", None)
        summary, content = run_extraction(f"out{suffix}")
    assert processed_texts == [ADDED_TEXT, "First.", "Ann Berg was born in 1962."]
    assert summary.reused == 6 and summary.facts == 8
    assert run_extraction(f"full{suffix}") == (summary._replace(reused=0), content)


def test_a_changed_date_is_a_changed_record(run_extraction, directory, processed_texts):
    run_extraction()
    (directory / "c.eml").write_bytes((directory / "c.eml").read_bytes().replace(b"2021", b"2027"))
    run_extraction()
    assert processed_texts == ["David Moreau was born in Toronto."]


def test_deletion_loads_no_pipeline_and_keeps_no_copy(run_extraction, directory, tmp_path, monkeypatch):
    run_extraction()
    (directory / "a.pdf").unlink()
    monkeypatch.setattr(pipelines, "load_extractor", None)
    assert run_extraction()[0].written == 7
    assert not any(b"Lisbon" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize("change", ["the pipeline", "--threshold", "--text-key", "--restart"])
def test_other_settings_reuse_nothing(run_extraction, directory, pipeline, processed_texts, change):
    run_extraction()
    (directory / "b.txt").write_text(ADDED_TEXT)
    options = {"--threshold": {"threshold": 1}, "--text-key": {"text_key": "TEXT"}}.get(change, {})
    if change == "--restart":
        summary, _ = run_extraction(restart=True)
    else:
        if change == "the pipeline":
            (pipeline / "weights").write_text("new")
        with pytest.raises(RclusError, match=f"{change} changed .* --overwrite"):
            run_extraction(**options)
        summary, _ = run_extraction(overwrite=True, **options)
    assert (summary.reused, len(processed_texts)) == (0, 9)


def test_another_directory_needs_overwrite(run_extraction, directory):
    run_extraction()
    (directory / "d.txt").unlink()
    moved_directory = directory.rename(directory.with_name("other"))
    with pytest.raises(RclusError, match="the input changed .* --overwrite"):
        run_extraction(source=moved_directory)
    assert run_extraction(source=moved_directory, overwrite=True)[0].reused == 7


def test_update_resumes_from_a_kill_in_any_write(
    run_extraction, directory, tmp_path, processed_texts, monkeypatch
):
    """The directory changes again before each run resumes."""
    _, content = run_extraction()
    append = output_module._append_and_sync
    for failing_call in count():
        calls = count()

        def write_partially(file, data, calls=calls, failing_call=failing_call):
            if next(calls) == failing_call:
                append(file, data[: len(data) // 2])
                raise KeyboardInterrupt
            append(file, data)

        (directory / "b.txt").write_text(f"Version {failing_call}.")
        with monkeypatch.context() as patch:
            patch.setattr(output_module, "_append_and_sync", write_partially)
            try:
                _, content = run_extraction()
                break
            except KeyboardInterrupt:
                assert (tmp_path / "out.jsonl").read_bytes() == content
        (directory / "d.txt").write_text(f"Edit {failing_call}.")
        _, content = run_extraction()
        # The third call saves the checkpoint of the first batch, which has b.txt.
        assert len(processed_texts) == (2 if failing_call <= 2 else 1)
    assert failing_call > 4 and run_extraction("full.jsonl")[1] == content


def test_output_of_the_first_release_is_kept_and_never_reused(run_extraction, directory, tmp_path):
    content = json.dumps(
        {"id": "d.txt", "text": (directory / "d.txt").read_text(), "relations": [], "mentions": []}
    )
    (path := tmp_path / "out.jsonl").write_text(content + "\n")
    state = {
        "version": 1,
        "job": {"the version of spacy-rclus": "0.1.0"},
        "records": 1,
        "digest": compute_digest(path),
    }
    (tmp_path / ".out.jsonl.rclus").mkdir()
    (tmp_path / ".out.jsonl.rclus/state.json").write_text(json.dumps(state))
    with pytest.raises(RclusError, match="and the version of spacy-rclus changed"):
        run_extraction()
    assert path.read_text() == content + "\n"
    assert run_extraction(overwrite=True)[0].reused == 0
